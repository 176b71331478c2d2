with extents as (
    select doc_id, item, title, min(page_no) as first_page, max(page_no) as last_page
    from {{ known('item_spans') }}
    group by all
),

-- One row for each key, so the engine drops the join, and opens no text, for a query that asks for none.
wording as (
    select doc_id, item, string_agg(text, chr(10) order by page_no, position) as text
    from {{ ref('section_spans') }}
    group by doc_id, item
)

select
    doc_id, ticker, form, period_end, accession, item, extents.title, first_page, last_page,
    doc_id || '#p' || first_page as locator, text
from extents
inner join {{ ref('documents') }} as documents using (doc_id)
left join wording using (doc_id, item)
