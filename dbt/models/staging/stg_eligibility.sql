select nct_id, doc_id, text
from {{ texts() }} as texts
inner join {{ standing('documents') }} as documents using (doc_id, text_id)
inner join (select doc_id, nct_id from {{ standing('studies') }}) as studies using (doc_id)
where printed_page = 'Eligibility' and {{ in_scope('nct_id') }}
