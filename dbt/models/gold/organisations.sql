select name, company_key, ticker, company, method, candidate_key
from {{ known('organisations') }} left join {{ ref('companies') }} using (company_key)
