select company_key, ticker, scores.* exclude (company_key)
from {{ visible('scores') }} as scores inner join {{ ref('companies') }} using (company_key)
