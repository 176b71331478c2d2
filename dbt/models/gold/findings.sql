select findings.* exclude (valid_from), ticker, company, valid_from as published_at
from {{ visible('findings') }} as findings left join {{ ref('companies') }} using (company_key)
