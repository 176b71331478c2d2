{{ config(meta={"description": "Each fact and quarter is the sum of the figures that it cites, in value and in days."}) }}

with measured as (
    select row_number() over () as row_no, *
    from (select 'facts' as stage, * from {{ checked('facts') }} union all select 'quarters', * from {{ checked('quarters') }})
),

terms as (
    select *, case when term[1] = '-' then -1 else 1 end as sign
    from (select *, unnest(string_split(terms, ' ')) as term from measured)
),

sums as (
    select
        row_no, company_key, terms.locator, terms.value,
        concat_ws(' ', stage, measure, period_end) as place,
        period_end - period_start + 1 as own_days,
        sum(sign * cited.value) as cited_value,
        sum(sign * cited.days) as cited_days,
        list(cited.locator) as cited_at
    from terms left join {{ cited() }} as cited on cited.figure_id = term[2:]
    group by all
)

select company_key, place, {{ shown('cited_value') }} as expected, {{ shown('value') }} as observed, locator
from sums where {{ differ('cited_value', 'value') }}
union all
-- Filers with 52/53-week years are loose about the first day.
select company_key, place, 'figures for ' || own_days || ' days', 'figures for ' || cited_days || ' days', locator
from sums where abs(own_days - cited_days) > 3
union all
select company_key, place, 'a citation of ' || cited_at[1], locator, locator from sums where not list_contains(cited_at, locator)
