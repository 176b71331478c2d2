{{ config(meta={"description": "No balance is hundreds of times its last, as it is when thousands are taken for dollars."}) }}

with steps as (
    select *, lag(value) over series as before, lag(period_end) over series as before_end
    from {{ checked('facts') }}
    where measure in ('liquidity', 'total_assets', 'shares_outstanding') and valid_to is null and value > 0
    window series as (partition by company_key, measure, unit order by period_end)
)

select
    company_key,
    measure || ' ' || period_end as place,
    'the order of ' || {{ shown('before') }} || ', as on ' || before_end as expected,
    {{ shown('value') }} as observed,
    locator
from steps
where period_end - before_end <= {{ var('longest_quarter_days') }} and greatest(value / before, before / value) > 300
