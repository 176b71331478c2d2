select
    doc_id, ticker, form, period_end, accession, item, spans.title, page_no, printed_page, position, length,
    doc_id || '#' || part as locator, substring(text, position + 1, length) as text
from {{ with_pages(ref('documents')) }} as documents
inner join {{ known('item_spans') }} as spans using (doc_id, page_no)
