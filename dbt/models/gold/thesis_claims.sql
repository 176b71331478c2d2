{# `documents` applies both time axes. Materialized, so that no other text is read as JSON. #}
with works as materialized (
    select doc_id, part, text, published_at
    from {{ with_texts(ref('documents')) }}
    where kind = 'work' and part = 'r1' and starts_with(title, 'thesis ')
),

standing as (
    select *, text ->> 'name' as thesis, (text ->> 'made_at')::timestamptz as kept_at
    from works
    -- A back-dated version replaces all that were kept before it.
    qualify row_number() over (partition by thesis order by kept_at desc) = 1
),

claims as (
    select *, unnest(json_extract(text, '$.body.claims[*]')) as claim from standing
)

select
    thesis,
    text ->> '$.body.company' as about,
    try_cast(text ->> '$.body.retired' as boolean) as retired,
    claim ->> 'id' as claim_id,
    claim ->> 'text' as statement,
    try_cast(claim ->> 'confidence' as double) as confidence,
    json_extract_string(claim, '$.conditions[*]') as conditions,
    json_array_length(claim, 'for')::bigint as evidence_for,
    json_array_length(claim, 'against')::bigint as evidence_against,
    claim ->> 'author' as author,
    try_cast(claim ->> 'made_on' as date) as made_on,
    claim ->> 'origin' as origin,
    try_cast(claim ->> 'reviewed_on' as date) as reviewed_on,
    'assumption' as claim_class,
    published_at,
    kept_at,
    doc_id,
    doc_id || '#' || part as locator
from claims
