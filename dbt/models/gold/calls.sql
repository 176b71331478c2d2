select
    call_id, doc_id, sources.company_key, ticker, title, sources.fiscal_period, sources.held_on, published_at, occasion,
    publisher, sources.grade, reason, compared_with, agreement, coverage
from {{ visible('call_sources') }} as sources
inner join {{ known('transcripts') }} as transcripts using (doc_id)
inner join {{ ref('documents') }} as documents using (doc_id)
