select
    set_id, version, brand, generic, labeler, role, application, company_key, ticker, effective_on,
    valid_from as published_at,
    version = max(version) over (partition by set_id) as current,
    doc_id, read_from, claim_class
from {{ known('label_versions') }} as versions left join {{ ref('companies') }} using (company_key)
where valid_from <= {{ as_of() }}
