{{ config(meta={"description": "The metrics, on every day on which one could change, are what SQL makes of the same inputs."}) }}

-- This shares no code with `assay.signals`. Only the choice between a stated cap and a priced one is taken on trust.
with quarters as materialized (
    select quarters.* from {{ checked('quarters') }} as quarters, {{ settings() }}
    where measure in (
        'operating_cash_flow', case {{ setting('liquidity_basis', 'text') }} when 'cash' then 'cash' else 'liquidity' end
    )
),

metrics as materialized (from {{ checked('metrics') }}),

quotes as materialized (from {{ ref('stg_quotes') }}),

turns as (
    select distinct company_key, day from quarters, unnest([valid_from, valid_to]) as turn (day) where day is not null
),

valid as materialized (
    from turns inner join quarters using (company_key) where valid_from <= day and day < coalesce(valid_to, 'infinity')
),

sheets as (
    select company_key, day, unit, period_end as sheet_date, value as liquidity, lower_bound
    from valid where measure <> 'operating_cash_flow'
    qualify row_number() over (partition by company_key, day order by period_end desc, unit = 'USD' desc, unit desc) = 1
),

flows as (
    select
        company_key, day,
        -4 * arg_max(value, period_end) filter (sheet_date - period_end <= 7) as quarter_rate,
        case when count(*) = 4 and max(period_end) - min(period_start) between 355 and 375 then -sum(value) end as year_rate
    from sheets inner join valid using (company_key, day, unit)
    where measure = 'operating_cash_flow' and sheet_date - period_end between -7 and 300
    group by all
),

reports as (
    from turns left join sheets using (company_key, day) left join flows using (company_key, day)
),

positions as materialized (from {{ ref('stg_positions') }}),

holders as (
    select company_key, day, count(distinct manager_cik) filter (valid_from <= day and day < coalesce(valid_to, 'infinity')) as holders
    from (select distinct company_key, unnest([valid_from, valid_to]) as day from positions)
    inner join positions using (company_key)
    where day is not null
    group by all
),

counts as (
    select company_key, valid_from as day, max(max(period_end)) over (partition by company_key order by day) as counted_on
    from {{ checked('facts') }} where measure = 'shares_outstanding' and value > 0 and valid_to is null
    group by company_key, day
),

amounts as (
    select terms, product(value) as product, sum(value) as total
    from (select terms, unnest(string_split(terms, ' ')) as term from (select distinct unnest([quote_terms, share_terms]) as terms from metrics))
    inner join {{ cited() }} as cited on cited.figure_id = term[2:]
    group by all
),

days as (
    select company_key, day
    from (
        select company_key, valid_from as day from metrics
        union select company_key, day from turns
        union select company_key, day from holders
        union select company_key, valid_from from quotes
        union select company_key, sheet_date + {{ setting('balance_sheet_max_age_days', 'int') }} + 1
        from sheets, {{ settings() }}
    )
    inner join (
        select company_key, min(day) as first_day
        from (select company_key, day from sheets union all select company_key, day from holders)
        group by all
    ) using (company_key)
    where day >= first_day
),

inputs as (
    select
        days.company_key, days.day, metrics as stored, lower_bound, settings,
        reports.unit = 'USD' and days.day - sheet_date <= {{ setting('balance_sheet_max_age_days', 'int') }} as usable,
        case when usable then reports.liquidity end as cash,
        case when usable then (quarter_rate + abs(quarter_rate)) / 2 end as quarter_burn,
        case when usable then (year_rate + abs(year_rate)) / 2 end as year_burn,
        case {{ setting('burn_basis', 'text') }} when 'ttm' then year_burn else quarter_burn end as burn,
        case market_cap_basis when 'stated' then caps.valid_from when 'price' then closes.valid_from end as quoted_on,
        case when days.day - quoted_on <= {{ setting('quote_max_age_days', 'int') }} then
            case market_cap_basis when 'stated' then caps.value else priced.product * shares.total end
        end as cap,
        coalesce(
            days.day - caps.valid_from <= {{ setting('quote_max_age_days', 'int') }}
                and {{ setting('market_cap_basis', 'text') }} <> 'price'
            or days.day - closes.valid_from <= {{ setting('quote_max_age_days', 'int') }}
                and days.day - counted_on <= {{ setting('balance_sheet_max_age_days', 'int') }}
                and {{ setting('market_cap_basis', 'text') }} <> 'stated',
            false
        ) and not coalesce(contains(metrics.reason, 'a split?'), false) as needs_cap,
        case when days.day >= (select min(valid_from) from {{ standing('portfolios') }}) then coalesce(holders, 0) end as held
    from days cross join {{ settings() }}
    asof left join metrics on metrics.company_key = days.company_key and metrics.valid_from <= days.day
    asof left join reports on reports.company_key = days.company_key and reports.day <= days.day
    asof left join counts on counts.company_key = days.company_key and counts.day <= days.day
    asof left join holders on holders.company_key = days.company_key and holders.day <= days.day
    asof left join (from quotes where measure = 'market_cap') as caps
        on caps.company_key = days.company_key and caps.valid_from <= days.day
    asof left join (from quotes where measure = 'close') as closes
        on closes.company_key = days.company_key and closes.valid_from <= days.day
    left join amounts as priced on priced.terms = quote_terms
    left join amounts as shares on shares.terms = share_terms
),

recomputed as (
    select
        company_key, day, stored, needs_cap,
        cash as liquidity,
        burn as annual_burn,
        year_burn as ttm_burn,
        cap as market_cap,
        day - quoted_on as quote_age,
        cash / nullif(burn, 0) as cash_runway_years,
        cash / nullif(year_burn, 0) as ttm_runway_years,
        burn / cap as burn_to_cap_ratio,
        -- At a threshold, the order in which numbers are multiplied decides.
        case
            when burn = 0 then 'generates cash'
            when burn_to_cap_ratio is null then 'unknown'
            when not {{ differ('cash_runway_years', setting('runway_years', 'double')) }} then stored.verdict
            when not {{ differ('burn_to_cap_ratio', setting('burn_to_cap', 'double')) }} then stored.verdict
            when cash_runway_years >= {{ setting('runway_years', 'double') }} then 'clear'
            when burn_to_cap_ratio <= {{ setting('burn_to_cap', 'double') }} then 'clear'
            when lower_bound then 'possible'
            else 'danger'
        end as verdict,
        case when verdict not in ('unknown', 'possible') then verdict = 'danger' end as danger_zone,
        case
            when cap is null or cash is null then null
            when not {{ differ('cap', 'cash') }} then stored.below_cash
            when cap < cash or not lower_bound then cap < cash
        end as below_cash,
        held as specialist_count,
        (held > 0)::int + (held >= {{ setting('core_plus_holders', 'int') }})::int as ownership_tier
    from inputs
),

compared as (
    select company_key, day, unnest([
        {%- for name in [
            'liquidity', 'annual_burn', 'ttm_burn', 'market_cap', 'cash_runway_years', 'ttm_runway_years',
            'burn_to_cap_ratio', 'danger_zone', 'below_cash', 'specialist_count', 'ownership_tier'
        ] %}
        {'metric': '{{ name }}', 'sql': {{ name }}::double, 'stored': stored.{{ name }}::double},
        {%- endfor %}
        {'metric': 'days since the quote', 'sql': quote_age, 'stored': day - stored.quote_date},
        {'metric': 'verdicts of ' || verdict, 'sql': 1, 'stored': (stored.verdict = verdict)::int},
        {'metric': 'market caps', 'sql': needs_cap::int, 'stored': (needs_cap and stored.market_cap is not null)::int},
        {'metric': 'rows', 'sql': 1, 'stored': (stored.valid_from is not null and day < coalesce(stored.valid_to, 'infinity'))::int}
    ], recursive := true)
    from recomputed
)

select
    company_key, metric || ' on ' || day as place, {{ shown('sql') }} as expected, {{ shown('stored') }} as observed,
    null::text as locator
from compared
where {{ differ('sql', 'stored') }}
qualify row_number() over (partition by company_key, metric order by day desc) = 1
