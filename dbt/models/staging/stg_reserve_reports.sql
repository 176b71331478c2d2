select
    texts.doc_id, reports.doc_id as report_id, reports.company_key, reports.period_end, reports.fiscal_period,
    reports.annual, texts.text_id, texts.claim_class, greatest(texts.valid_from, reports.valid_from) as valid_from
from {{ ref('stg_reports') }} as reports
inner join {{ ref('stg_texts') }} as texts
    on texts.company_key = reports.company_key
    and (texts.doc_id = reports.doc_id or (texts.accession = reports.accession and texts.form like 'EX-13%'))
qualify row_number() over (partition by texts.doc_id order by reports.doc_id) = 1
