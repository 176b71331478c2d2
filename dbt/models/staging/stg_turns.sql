select
    turns.doc_id, company_key, turns.call_id, fiscal_period, quarter_no, held_on, turns.valid_from, claim_class, text_id,
    page_no, speaker, role, affiliation, part, question_page_no,
    speaker is not null and not if(part = 'remarks', remarks_repeat, questions_repeat) as preferred
from {{ turns_with_shared_roles(standing('turns'), ref('stg_transcripts')) }} as turns
inner join {{ ref('stg_transcripts') }} as transcripts using (doc_id)
inner join (
    select doc_id, remarks_repeat, questions_repeat from {{ standing('call_sources') }} where valid_to is null
) as sources using (doc_id)
