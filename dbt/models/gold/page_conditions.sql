select doc_id, page_no, condition = 'ocr' as ocr, nullif(condition, 'ocr') as gap
from {{ known('page_conditions') }}
where valid_from <= {{ as_of() }}
