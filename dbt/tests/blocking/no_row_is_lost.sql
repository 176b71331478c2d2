{{ config(meta={"description": "Each step from figures to scores has a row for all that the step before gave it."}) }}

with reported as (
    select distinct company_key, subject, item as measure, unit, period_start, period_end
    from {{ standing('figures') }} as figures
    left join {{ standing('aliases') }} as aliases on alias = subject
    -- Other balances may stand on a date that has no balance sheet, or be only a part of liquidity.
    where item is not null and (period_start is not null or on_balance_sheet and item not like '%securities')
        and (company_key is null or {{ in_scope('company_key') }})
        and subject not in {{ shared_aliases() }}
),

facts as (from {{ checked('facts') }}),

steady as (
    select facts.* from facts
    inner join {{ standing('figures') }} as figures on figure_id = terms[2:]
    where measure = 'operating_cash_flow' and coalesce(form, '') not similar to '(DEF|PRE).*'
        and company_key not in (select company_key from facts where measure = 'operating_cash_flow' and valid_to is not null)
),

lost as (
    select company_key, concat_ws(' ', 'facts', case when company_key is null then subject end, measure, period_end) as place
    from reported anti join facts
        on (facts.company_key, facts.measure, facts.unit, facts.period_start, facts.period_end)
        is not distinct from (reported.company_key, reported.measure, reported.unit, reported.period_start, reported.period_end)

    union

    select company_key, concat_ws(' ', 'quarters', measure, period_end)
    from facts anti join {{ checked('quarters') }} using (company_key, measure, unit, period_end)
    where measure <> 'shares_outstanding' and coalesce(
        period_end - period_start + 1 between {{ var('shortest_quarter_days') }} and {{ var('longest_quarter_days') }}, true
    )

    union

    select company_key, 'metrics'
    from facts anti join (from {{ checked('metrics') }} where valid_to is null) using (company_key)
    where measure = (select if({{ setting('liquidity_basis', 'text') }} = 'cash', 'cash', 'liquidity') from {{ settings() }})

    union

    -- Every row of securities on a balance sheet is a term of its liquidity.
    select company_key, concat_ws(' ', 'liquidity', period_end, 'for', listed.locator)
    from facts inner join (
        from {{ standing('figures') }} where item = 'listed_securities' and on_balance_sheet and dimensions = ''
    ) as listed using (unit, period_end)
    where measure = 'liquidity' and listed.doc_id = split_part(terms[2:], ':', 1)
        and not list_contains(string_split(terms, ' '), '+' || figure_id)

    union

    -- Where nothing was ever restated, no recast can keep two totals from giving a quarter.
    select a.company_key, 'quarters operating_cash_flow ' || a.period_end
    from steady as a inner join steady as b using (company_key, unit, period_start)
    anti join (from {{ checked('quarters') }} where measure = 'operating_cash_flow') as quarters
        on (quarters.company_key, quarters.unit, quarters.period_end) = (a.company_key, a.unit, a.period_end)
    where a.period_end - b.period_end between {{ var('shortest_quarter_days') }} and {{ var('longest_quarter_days') }}

    union

    select metrics.company_key, 'scores of ' || min(metrics.valid_from)
    from (from {{ checked('metrics') }}, (values ('financing'), ('acquisition')) as models (model)) as metrics
    asof left join {{ checked('scores') }} as scores
        on scores.company_key = metrics.company_key and scores.model = metrics.model
            and scores.valid_from <= metrics.valid_from
    where burn_to_cap_ratio is not null
        and (metrics.model = 'financing' or below_cash is not null and specialist_count is not null)
        and (scores.valid_from is null or scores.valid_to <= metrics.valid_from)
    group by metrics.company_key
)

select company_key, place, 'a row' as expected, 'none' as observed, null::text as locator from lost
