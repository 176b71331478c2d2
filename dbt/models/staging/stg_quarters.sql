with facts as materialized (
    from {{ standing('facts') }}
    where measure <> 'shares_outstanding' and {{ in_scope('company_key') }}
),

statements as (
    -- The days on which a report stated each flow. A value is known to be on the basis of those days.
    select company_key, measure, unit, period_start, period_end, value, list(distinct valid_from) as stated_on
    from {{ ref('stg_reported') }}
    where period_start is not null and not from_proxy
    group by all
),

versions as (
    select
        *,
        lag(value) over period is null as is_first,
        abs(value - lag(value) over period) > {{ var('recast_tolerance') }} * abs(value) as is_revision
    from facts inner join statements using (company_key, measure, unit, period_start, period_end, value)
    window period as (partition by company_key, measure, unit, period_start, period_end order by valid_from)
),

recasts as (
    -- A report that revises earlier periods also states its new period on the new basis.
    select *, is_revision or (is_first and bool_or(is_revision) over report) as is_recast
    from versions
    window report as (partition by company_key, measure, unit, valid_from)
),

flows as materialized (
    select
        *,
        max(valid_from) filter (is_recast) over (
            partition by company_key, measure, unit, period_start, period_end order by valid_from
        ) as recast_on
    from recasts
),

pairs as (
    select
        a.company_key, a.measure, a.unit, b.period_end + 1 as period_start, a.period_end,
        a.value - b.value as value,
        false as lower_bound,
        a.terms || ' ' || replace(b.terms, '+', '-') as terms,
        a.locator,
        {{ combined_class('[a.claim_class, b.claim_class]') }} as claim_class,
        -- One recast takes a year to roll through the comparatives, so two within a year are taken for the same one.
        -- Otherwise each operand must have been stated again since the other was recast.
        case
            when abs(a.recast_on - b.recast_on) < 350 then greatest(a.valid_from, b.valid_from)
            else greatest(
                a.valid_from,
                b.valid_from,
                {{ first_stated_since('a.stated_on', 'b.recast_on') }},
                {{ first_stated_since('b.stated_on', 'a.recast_on') }}
            )
        end as valid_from,
        least(a.valid_to, b.valid_to) as valid_to
    from flows as a
    inner join flows as b using (company_key, measure, unit)
    -- Filers with 52/53-week years are loose about the first day.
    where abs(a.period_start - b.period_start) <= 3
        and a.period_end - b.period_end between {{ var('shortest_quarter_days') }} and {{ var('longest_quarter_days') }}
        -- An expense that shrinks within its year betrays a recast that no report on hand shows.
        and not (a.measure = 'research_and_development' and a.value < b.value)
),

candidates as (
    select *, false as is_difference
    from facts
    where period_start is null
        or period_end - period_start + 1 between {{ var('shortest_quarter_days') }} and {{ var('longest_quarter_days') }}
    union all by name
    select *, true as is_difference from pairs where valid_from < coalesce(valid_to, 'infinity')
)

from (
    {{ timeline(
        'candidates', key='company_key, measure, unit, period_end', best_first='is_difference, valid_from desc, terms'
    ) }}
)
