select sections.*, case when depth = 0 then texts.text end as text
from {{ standing('label_versions') }} as versions
inner join {{ standing('label_sections') }} as sections using (doc_id)
inner join {{ texts() }} as texts
    on texts.doc_id = versions.doc_id and texts.text_id = versions.text_id and texts.part = 'p' || page_no
