-- Joined to the text files and not to gold.pages, so that a filter on the document spares the others' files.
select
    doc_id, ticker, form, period_end, note_no, topic, number, spans.title, parent,
    min(page_no) as first_page, max(page_no) as last_page, doc_id || '#p' || min(page_no) as locator,
    string_agg(substring(text, position + 1, length), chr(10) order by page_no) as text
from {{ ref('documents') }} as documents
inner join {{ known('note_spans') }} as spans using (doc_id)
inner join {{ texts() }} as texts using (doc_id, text_id)
where part = 'p' || page_no
group by doc_id, ticker, form, period_end, note_no, topic, number, spans.title, parent
