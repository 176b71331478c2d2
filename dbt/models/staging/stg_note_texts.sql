-- An old annual report keeps its statements in Exhibit 13.
select
    texts.doc_id, reports.doc_id as report_id, reports.company_key, reports.period_end, texts.text_id,
    greatest(texts.valid_from, reports.valid_from) as valid_from, texts.claim_class
from {{ ref('stg_reports') }} as reports
inner join {{ ref('stg_texts') }} as texts
    on coalesce(texts.accession, split_part(texts.doc_id, '-', 1)) = coalesce(reports.accession, reports.doc_id)
    and (texts.doc_id = reports.doc_id or regexp_matches(texts.form, '^EX-13\b'))
qualify row_number() over (partition by texts.doc_id order by reports.doc_id) = 1
