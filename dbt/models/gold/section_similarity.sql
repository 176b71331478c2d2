select
    ticker, compared.doc_id as new_doc_id, compared.* exclude (doc_id, valid_from), form, period_end, published_at
from {{ visible('section_similarity') }} as compared inner join {{ ref('documents') }} using (doc_id)
