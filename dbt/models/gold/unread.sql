select unread.*, company_key, ticker, title
from {{ known('unread') }} as unread inner join {{ ref('documents') }} as documents using (doc_id)
