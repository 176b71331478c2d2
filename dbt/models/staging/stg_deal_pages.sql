select doc_id, part_id, page_no, printed_page, text
from {{ with_pages(ref('stg_deal_parts'), 'part_id') }}
where {{ in_scope('doc_id') }}
