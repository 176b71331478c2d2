select call_id, doc_id, page_no, turns.part, text
from {{ ref('stg_transcripts') }} as transcripts
inner join {{ standing('turns') }} as turns using (doc_id)
inner join (select * exclude (part), try_cast(part[2:] as integer) as page_no from {{ texts() }} where starts_with(part, 'p'))
    as texts using (doc_id, text_id, page_no)
-- Sources differ on who is the host. Where nobody is named, all that is said counts.
where {{ in_scope('call_id') }} and (role in ('executive', 'host') or flaw = 'it names no speakers')
