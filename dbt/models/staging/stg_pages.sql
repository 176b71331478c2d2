select doc_id, try_cast(part[2:] as integer) as page_no, printed_page, text
from {{ texts() }} as texts inner join {{ ref('stg_texts') }} as documents using (doc_id, text_id)
where starts_with(part, 'p') and {{ in_scope('doc_id') }}
