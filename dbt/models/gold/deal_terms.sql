select terms.* exclude (valid_from), ticker, valid_from as published_at
from {{ visible('deal_terms') }} as terms left join {{ ref('companies') }} using (company_key)
