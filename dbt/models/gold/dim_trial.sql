select
    md5('trial|' || nct_id)[:16] as trial_key,
    nct_id, title, acronym, sponsor, company_key, ticker,
    trials.* exclude (nct_id, title, acronym, sponsor),
    source_url, retrieved_at
from {{ visible('trials') }} as trials
left join {{ known('organisations') }} as organisations on organisations.name = sponsor
left join {{ ref('companies') }} using (company_key)
left join (select doc_id, source_url, retrieved_at from {{ ref('documents') }}) using (doc_id)
