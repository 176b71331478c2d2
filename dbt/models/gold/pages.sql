with pages as (
    select doc_id, page_no, printed_page, text, doc_id || '#' || part as locator
    from {{ with_pages(ref('documents')) }}
)

select pages.*, coalesce(ocr, false) as ocr, gap
from pages left join {{ ref('page_conditions') }} using (doc_id, page_no)
