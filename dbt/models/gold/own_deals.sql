select company_key, ticker, announced_on, closed_on, valid_from as published_at, locator
from {{ visible('own_deals') }} as deals
inner join {{ ref('aliases') }} as aliases on aliases.alias = deals.subject
inner join {{ ref('companies') }} using (company_key)
