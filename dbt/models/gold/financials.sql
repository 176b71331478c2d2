select
    company_key, ticker, measure, period_start, period_end, value, lower_bound, locator, claim_class, terms,
    valid_from as published_at
from {{ visible('quarters') }} inner join {{ ref('companies') }} using (company_key)
where unit = 'USD'
