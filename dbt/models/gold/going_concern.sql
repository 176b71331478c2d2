select said.* exclude (valid_from), ticker, valid_from as published_at
from {{ visible('going_concern') }} as said left join {{ ref('companies') }} using (company_key)
