-- Only a company's latest list: what has left it was sold or wound up.
with latest as (
    from {{ ref('stg_texts') }}
    where regexp_matches(form, '^EX-21\b') and company_key is not null
    qualify rank() over (partition by company_key order by valid_from desc) = 1
)

select company_key, valid_from, text from {{ with_texts('latest') }}
