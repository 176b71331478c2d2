with pages as (
    select doc_id, try_cast(part[2:] as integer) as page_no, printed_page, text, doc_id || '#' || part as locator
    from {{ texts() }} as texts inner join {{ ref('documents') }} as documents using (doc_id, text_id)
    where starts_with(part, 'p')
)

select pages.*, coalesce(ocr, false) as ocr, gap
from pages left join {{ ref('page_conditions') }} using (doc_id, page_no)
