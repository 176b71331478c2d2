-- One grouping, so that a filter on the document passes through it, and a count reads no text.
select
    doc_id, ticker, form, period_end, accession, item, title,
    min(page_no) as first_page, max(page_no) as last_page, arg_min(locator, page_no) as locator,
    string_agg(text, chr(10) order by page_no, position) as text
from {{ ref('section_spans') }}
group by doc_id, ticker, form, period_end, accession, item, title
