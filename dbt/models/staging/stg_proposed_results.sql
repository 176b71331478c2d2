select
    reading ->> 'nct_id' as nct_id, row_id as evidence_id, doc_id, reading, locator, quote, claim_class, valid_from
from {{ standing('judged_proposals') }}
where status = 'admitted' and kind in ('results', 'figures')
