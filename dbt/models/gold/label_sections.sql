select
    labels.set_id, version, brand, current, doc_id, page_no, loinc, top_loinc, printed_page as section,
    heading, depth, position, length, clinical, locator, substring(text, position + 1, length) as text
from {{ ref('labels') }} as labels
inner join {{ known('label_sections') }} as sections using (doc_id)
inner join {{ ref('pages') }} as pages using (doc_id, page_no)
