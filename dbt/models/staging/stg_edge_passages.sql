select locator, part, if(is_quoted, text, '') as text
from {{ with_texts(ref('stg_edge_places')) }}
where locator = doc_id || '#' || part
