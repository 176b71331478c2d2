select
    company_key,
    ticker,
    company,
    metrics.* exclude (company_key),
    ['Peripheral', 'Core', 'Core+'][ownership_tier + 1] as ownership
from {{ visible('metrics') }} as metrics inner join {{ ref('companies') }} using (company_key)
