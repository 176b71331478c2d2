with reported as (
    select
        *,
        dense_rank() over (
            partition by company_key, measure, unit, period_start, period_end, from_proxy, stand_in, lower_bound
            order by valid_from
        ) as report_no
    from {{ ref('stg_reported') }}
),

news as (
    -- A dataset that repeats its value from the last report tells nothing new, and must not displace the filing's reading.
    select *, null::date as valid_to
    from reported
    window in_time as (
        partition by company_key, measure, unit, period_start, period_end, source, from_proxy, stand_in, lower_bound
        order by valid_from, accession, report_id
    )
    qualify source = 'filing'
        or value is distinct from lag(value) over in_time
        or report_no > lag(report_no) over in_time + 1
)

from (
    {{ timeline(
        'news',
        key='company_key, measure, unit, period_start, period_end',
        best_first='from_proxy, lower_bound, stand_in, valid_from desc, source_rank, accession desc, report_id desc',
    ) }}
)
