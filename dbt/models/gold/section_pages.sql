select distinct doc_id, item, title, page_no
from {{ known('item_spans') }}
where doc_id in (select doc_id from {{ ref('documents') }})
