-- One grouping, so that a filter on any column of the document reaches the text files, and a count reads no text.
select
    doc_id, ticker, form, period_end, accession, item, spans.title,
    min(page_no) as first_page, max(page_no) as last_page, doc_id || '#p' || min(page_no) as locator,
    string_agg(text, chr(10) order by page_no, position) as text
from {{ ref('section_spans') }} as spans
inner join {{ ref('documents') }} as documents using (doc_id)
group by doc_id, ticker, form, period_end, accession, item, spans.title
