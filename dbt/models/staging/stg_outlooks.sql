-- What is dated only by its import has no place in a sequence.
select
    texts.doc_id, texts.company_key, texts.valid_from, texts.claim_class, report_id,
    stance, concern.locator as stance_locator, concern.quote as stance_quote,
    runways.* exclude (doc_id, company_key, valid_from, valid_to, claim_class)
from {{ ref('stg_outlook_texts') }} as texts
left join {{ standing('going_concern') }} as concern using (doc_id)
left join {{ beside_runway(standing('runway_guidance'), standing('metrics')) }} as runways
    on runways.doc_id = texts.doc_id and statement_no = 1
where texts.doc_id in (select doc_id from {{ standing('documents') }} where date_basis <> 'imported')
    and {{ in_scope('texts.company_key') }}
