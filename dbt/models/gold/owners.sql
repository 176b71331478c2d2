select
    aliases.company_key,
    issuer.ticker,
    manager_cik,
    manager.company as manager,
    period_end,
    sum(value) as shares,
    sum(market_value) as market_value,
    min(locator) as locator,
    string_agg('+' || figure_id, ' ' order by figure_id) as terms
from {{ visible('portfolios') }} as portfolios
inner join {{ known('holdings') }} as holdings using (doc_id)
inner join {{ ref('aliases') }} as aliases on aliases.alias = 'cusip:' || holdings.cusip
inner join {{ ref('companies') }} as issuer on issuer.company_key = aliases.company_key
left join {{ ref('companies') }} as manager on manager.company_key = manager_cik
where {{ is_common_holding() }}
group by all
