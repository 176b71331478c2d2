select company_key, ticker, subject, announced_on, closed_on, valid_from as published_at, locator
from {{ visible('own_deals') }} as deals
left join {{ ref('aliases') }} as aliases on aliases.alias = deals.subject
left join {{ ref('companies') }} using (company_key)
