with news as (
    -- A dataset that repeats its own earlier value tells nothing new, and must not displace the filing's reading of it.
    select *, null::date as valid_to
    from {{ ref('stg_reported') }}
    window in_time as (
        partition by company_key, measure, unit, period_start, period_end, source, from_proxy, stand_in, lower_bound
        order by valid_from, accession, report_id
    )
    qualify source = 'filing' or value is distinct from lag(value) over in_time
)

from (
    {{ timeline(
        'news',
        key='company_key, measure, unit, period_start, period_end',
        best_first='from_proxy, lower_bound, stand_in, valid_from desc, source_rank, accession desc, report_id desc',
    ) }}
)
