select call_id, doc_id, page_no, turns.part, text
from {{ with_pages(ref('stg_transcripts')) }} as pages
inner join {{ standing('turns') }} as turns using (doc_id, page_no)
-- Sources differ on who is the host. Where nobody is named, all that is said counts.
where {{ in_scope('call_id') }} and (role in ('executive', 'host') or flaw = 'it names no speakers')
