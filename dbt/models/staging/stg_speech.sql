with turns as (
    from {{ ref('stg_turns') }} where preferred and {{ in_scope('company_key') }}
)

select turns.*, texts.text
from turns inner join {{ texts() }} as texts
    on texts.text_id = turns.text_id and texts.doc_id = turns.doc_id and texts.part = 'p' || turns.page_no
