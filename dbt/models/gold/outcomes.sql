select company_key, ticker, outcomes.* exclude (company_key, valid_from), valid_from as published_at
from {{ visible('outcomes') }} as outcomes inner join {{ ref('companies') }} using (company_key)
