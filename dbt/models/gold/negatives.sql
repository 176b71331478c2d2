{# `documents` applies both time axes. Materialized, so that no other text is read as JSON. #}
with searches as materialized (
    select doc_id, part, text, published_at
    from {{ with_texts(ref('documents')) }}
    where kind = 'negative' and part = 'r1'
)

select
    doc_id,
    text ->> 'status' as status,
    text ->> 'query' as query,
    text ->> 'filters' as filters,
    (text ->> 'as_of')::date as as_of,
    (text ->> 'known_at')::timestamptz as known_at,
    (text ->> 'searched_at')::timestamptz as searched_at,
    text ->> 'stage' as stage,
    json_array_length(text, 'doc_ids')::bigint as documents,
    (text ->> 'pages')::bigint as pages,
    (text -> 'doc_ids')::varchar[] as doc_ids,
    published_at,
    doc_id || '#' || part as locator
from searches
