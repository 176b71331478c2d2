select parts.doc_id, part_id, try_cast(part[2:] as integer) as page_no, printed_page, text
from {{ texts() }} as texts
inner join {{ ref('stg_deal_parts') }} as parts on parts.part_id = texts.doc_id and parts.text_id = texts.text_id
where starts_with(part, 'p') and {{ in_scope('parts.doc_id') }}
