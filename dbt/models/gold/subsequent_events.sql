select said.* exclude (valid_from), ticker, valid_from as published_at
from {{ visible('subsequent_events') }} as said left join {{ ref('companies') }} using (company_key)
