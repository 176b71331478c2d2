select
    md5('trial|' || nct_id)[:16] as trial_key,
    nct_id, title, acronym, sponsor, company_key, ticker,
    trials.* exclude (nct_id, title, acronym, sponsor),
    documents.source_url, retrieved_at
from {{ visible('trials') }} as trials
left join {{ known('organisations') }} as organisations on organisations.name = sponsor
left join {{ ref('companies') }} using (company_key)
left join (select doc_id, source_url from {{ known('documents') }}) as documents using (doc_id)
left join (select doc_id as file_id, retrieved_at from {{ known('files') }}) on file_id = split_part(doc_id, '-', 1)
