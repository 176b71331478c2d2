-- Contracts, tender offers and amendments speak of other parties or of the past.
select texts.doc_id, texts.company_key, texts.period_end, texts.text_id, texts.valid_from, texts.claim_class, report_id
from {{ ref('stg_texts') }} as texts
left join {{ ref('stg_note_texts') }} as notes using (doc_id)
where texts.company_key is not null
    and (report_id is not null or regexp_full_match(coalesce(form, ''), '|[86]-K|EX-99[.\d]*|[SF]-[13](ASR|/A)?|424B\d'))
