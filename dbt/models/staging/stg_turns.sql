with turns as (
    select * from {{ standing('turns') }} as turns inner join {{ ref('stg_transcripts') }} using (doc_id)
)

select
    doc_id, company_key, call_id, fiscal_period, quarter_no, held_on, valid_from, claim_class, text_id,
    page_no, speaker, role, affiliation, part, question_page_no,
    speaker is not null and doc_id = first(doc_id) over (
        partition by call_id, part, speaker is null order by valid_from, flaw is not null, official is null, doc_id
    ) as preferred
from turns
