-- Joined to the text files and not to gold.pages, so that a filter on the document spares the others' files.
select
    doc_id, ticker, form, period_end, accession, item, spans.title, page_no, printed_page, position, length,
    doc_id || '#' || part as locator, substring(text, position + 1, length) as text
from {{ ref('documents') }} as documents
inner join {{ known('item_spans') }} as spans using (doc_id)
inner join {{ texts() }} as texts using (doc_id, text_id)
where part = 'p' || page_no
