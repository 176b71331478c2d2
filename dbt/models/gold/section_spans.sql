select doc_id, item, title, page_no, printed_page, position, length, locator, substring(text, position + 1, length) as text
from {{ known('item_spans') }} as spans
inner join {{ ref('pages') }} as pages using (doc_id, page_no)
