{{ config(meta={"description": "A reported quarter is the difference of the reported totals for the year to date."}) }}

with flows as materialized (
    select *, count(*) over (partition by company_key, measure, unit, period_start, period_end) > 1 as restated
    from {{ checked('facts') }}
    where period_start is not null
    qualify valid_to is null
)

select
    quarter.company_key,
    concat_ws(' ', quarter.measure, quarter.period_start, 'to', quarter.period_end) as place,
    {{ shown('(total.value - earlier.value)') }} || ', by the year to date' as expected,
    {{ shown('quarter.value') }} as observed,
    quarter.locator
from flows as quarter
inner join flows as total using (company_key, measure, unit, period_end)
inner join flows as earlier using (company_key, measure, unit)
where quarter.period_end - quarter.period_start < {{ var('longest_quarter_days') }}
    and earlier.period_start = total.period_start and earlier.period_end + 1 = quarter.period_start
    -- A restatement takes a year to reach all three, and is a finding of its own.
    and not (quarter.restated or total.restated or earlier.restated)
    and abs(total.value - earlier.value - quarter.value)
        > {{ var('recast_tolerance') }} * greatest(abs(total.value), abs(earlier.value), abs(quarter.value))
