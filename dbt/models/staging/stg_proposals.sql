with last_words as (
    select target as proposal_id, action, locator as decision_locator, said as settled, quote as settled_quote
    from {{ standing('decisions') }} as decisions
    left join {{ standing('settled_figures') }} as settled using (doc_id)
    qualify row_number() over (partition by target order by decided_at desc, doc_id desc) = 1
)

select
    source_id as doc_id, proposal_id, proposals.kind, page_no, said, proposed_by, proposed_at,
    proposals.doc_id as extraction_id, action, decision_locator,
    if(proposals.kind = 'figures', settled, null) as settled, settled_quote,
    md5(to_json(sources)::varchar) as source_state
from {{ standing('proposals') }} as proposals
inner join {{ ref('stg_proposal_sources') }} as sources on sources.doc_id = source_id
left join last_words using (proposal_id)
qualify row_number() over (partition by proposal_id order by proposed_at, proposals.doc_id) = 1
