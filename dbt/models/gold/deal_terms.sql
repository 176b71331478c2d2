with proposed as (
    select
        reading ->> 'doc_id' as doc_id, reading ->> 'term' as term, reading ->> 'words' as words,
        (reading ->> 'holds')::boolean as holds, (reading ->> 'value')::double as value, reading ->> 'currency' as currency,
        reading ->> 'company_key' as company_key, locator, quote, claim_class, published_at as valid_from, proposed_by
    from {{ ref('proposals') }}
    where kind = 'deals'
),

terms as (
    from (from {{ visible('deal_terms') }} union all by name from proposed)
    -- The rules stand before any model, and a file's parts in their order.
    qualify row_number() over (partition by doc_id, term order by proposed_by is not null, len(locator), locator) = 1
)

select terms.* exclude (valid_from, proposed_by), ticker, valid_from as published_at, proposed_by
from terms left join {{ ref('companies') }} using (company_key)
