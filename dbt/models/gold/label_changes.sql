select changes.* exclude (valid_from), brand, labeler, role, company_key, ticker, published_at
from {{ visible('label_changes') }} as changes
inner join {{ ref('labels') }} as labels on labels.doc_id = changes.new_doc_id
