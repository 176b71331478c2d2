{{ config(post_hook="{{ quarantined_proposals() }}") }}

select
    * exclude (status, reason, page_no, valid_from),
    doc_id || '#p' || page_no as page_locator,
    valid_from as published_at
from {{ visible('judged_proposals') }}
where status = 'admitted'
