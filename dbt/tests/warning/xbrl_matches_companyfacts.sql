{{ config(meta={"description": "What EDGAR's companyfacts has from a filing is what that filing's inline XBRL says."}) }}

with stated as (
    select
        company_key, accession, concept, unit, period_start, period_end,
        list(value order by figure_no) filter (source = 'filing') as inline,
        list(value order by value) filter (source = 'companyfacts') as edgars,
        arg_min(locator, figure_no) filter (source = 'filing') as locator
    from {{ ref('stg_figures') }}
    where dimensions = '' and accession is not null
    group by all
)

select
    company_key,
    concat_ws(' ', concept, period_end, 'in', accession) as place,
    {{ shown('edgars[1]') }} || ', as in companyfacts' as expected,
    {{ shown('inline[1]') }} as observed,
    locator
from stated
where not list_has_any(inline, edgars)
