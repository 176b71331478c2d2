select phrases.* exclude (valid_from), ticker, valid_from as published_at
from {{ visible('call_phrases') }} as phrases left join {{ ref('companies') }} using (company_key)
