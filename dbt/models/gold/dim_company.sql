with rules as (
    select
        {{ setting('quote_max_age_days', 'integer') }} as max_age, {{ setting('market_cap_basis', 'text') }} as basis
    from (
        select arg_max(settings, published_at)::json as settings from store.snapshots
        where published_at <= coalesce(getvariable('known_at')::timestamptz, now())
    )
),

-- The same choice of quote as the screen's, for the companies that it leaves out.
stated as (
    select
        company_key, value, '+' || figure_id as terms, claim_class, valid_from as quote_date,
        valid_from + max_age + 1 as stale_on
    from {{ visible('quotes') }} as quotes
    inner join {{ ref('aliases') }} as aliases on aliases.alias = quotes.subject
    inner join {{ ref('companies') }} using (company_key)
    inner join rules on basis is distinct from 'price'
    anti join {{ visible('metrics') }} as metrics using (company_key)
    where measure = 'market_cap' and unit = 'USD' and not secondary
    qualify row_number() over (
        partition by company_key order by valid_from desc, subject = 'ticker:' || ticker desc, figure_id
    ) = 1
),

caps as (
    select
        company_key, market_cap, quote_date as market_cap_date, market_cap_basis, quote_terms, share_terms,
        liquidity, cash_runway_years, below_cash, danger_zone, ownership_tier, ownership, claim_class, valid_from
    from {{ ref('semper_maior_metrics') }}
    union all by name
    select
        company_key, value as market_cap, quote_date as market_cap_date, 'stated' as market_cap_basis,
        terms as quote_terms, claim_class, quote_date as valid_from
    from stated where {{ as_of() }} < stale_on
    union all by name
    select company_key, stale_on as valid_from from stated where stale_on <= {{ as_of() }}
)

select company_key, cik, ticker, company, sic, caps.* exclude (company_key)
from {{ ref('companies') }} left join caps using (company_key)
