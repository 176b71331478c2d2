select passages.* exclude (valid_from), ticker, valid_from as published_at
from {{ visible('policy_passages') }} as passages left join {{ ref('companies') }} using (company_key)
