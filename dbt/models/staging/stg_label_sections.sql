select sections.*, case when depth = 0 then pages.text end as text
from {{ standing('label_sections') }} as sections
inner join {{ with_pages(standing('label_versions')) }} as pages using (doc_id, page_no)
