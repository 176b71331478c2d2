select company_key, ticker, years.* exclude (company_key)
from {{ visible('past_years') }} as years inner join {{ ref('companies') }} using (company_key)
