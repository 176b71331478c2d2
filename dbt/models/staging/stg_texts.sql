select
    doc_id, company_key, kind, form, period_end, fiscal_period, accession, text_id, valid_from,
    if(synthetic, 'synthetic', 'verified') as claim_class
from {{ standing('documents') }} as documents
left join {{ sole_aliases() }} as aliases on aliases.alias = documents.subject
where page_count > 0 and kind <> 'label'
