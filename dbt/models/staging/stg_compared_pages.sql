-- Keyed by `source_id`, so that a report which serves several comparisons is read once.
with sources as (select distinct source_id as doc_id, text_id from {{ ref('stg_comparisons') }}),

spans as (
    select doc_id, page_no, to_json(list(json_array(item, position, length) order by position, item)) as spans
    from {{ standing('item_spans') }} semi join sources using (doc_id)
    group by all
),

headings as (
    select doc_id, page_no, to_json(list(position order by position)) as headings
    from {{ standing('headings') }} semi join sources using (doc_id)
    group by all
)

select
    doc_id as source_id, page_no, printed_page, text,
    coalesce(spans::text, '[]') as spans,
    coalesce(headings::text, '[]') as headings
from {{ with_pages('sources') }} as pages
left join spans using (doc_id, page_no)
left join headings using (doc_id, page_no)
