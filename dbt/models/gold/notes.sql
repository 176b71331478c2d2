select
    doc_id, ticker, form, period_end, note_no, topic, number, spans.title, parent,
    min(page_no) as first_page, max(page_no) as last_page, doc_id || '#p' || min(page_no) as locator,
    string_agg(substring(text, position + 1, length), chr(10) order by page_no) as text
from {{ with_pages(ref('documents')) }} as documents
inner join {{ known('note_spans') }} as spans using (doc_id, page_no)
group by doc_id, ticker, form, period_end, note_no, topic, number, spans.title, parent
