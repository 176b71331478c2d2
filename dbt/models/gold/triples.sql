{{ config(post_hook="{{ quarantined_triples() }}") }}

{# An edge is a model's if its best source is a proposal: the edge itself, or the result that it leaves. #}
with proposed as (
    select
        if(kind = 'triples', row_id, 'evidence:' || row_id) as proposed_id, locator, quote, claim_class,
        min(proposed_by) as proposed_by
    from {{ ref('proposals') }}
    group by all
)

select triples.* exclude (rule, reason, valid_from), valid_from as published_at, proposed_by
from {{ visible('triples') }} as triples
left join proposed
    on proposed_id = if(subject_kind = 'evidence', subject_id, triple_id)
    and (proposed.locator, proposed.quote) = (triples.locator, triples.quote)
    and (subject_kind = 'evidence' or proposed.claim_class = triples.claim_class)
where rule is null
