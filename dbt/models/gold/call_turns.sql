select
    turns.call_id, doc_id, calls.company_key, ticker, fiscal_period, page_no, speaker, role, affiliation, part,
    question_page_no, text, doc_id || '#p' || page_no as locator, grade
from {{ turns_with_shared_roles(known('turns'), '(select doc_id, call_id, published_at as valid_from from ' ~ ref('calls') ~ ')') }} as turns
inner join {{ ref('calls') }} as calls using (doc_id)
inner join (select doc_id, page_no, text from {{ ref('pages') }}) as pages using (doc_id, page_no)
