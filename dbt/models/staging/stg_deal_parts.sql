with mains as (
    select doc_id, valid_from
    from {{ ref('stg_texts') }}
    where not contains(doc_id, '-')
        and (form is null or regexp_matches(form, '^([68]-K|SC ?(14D|TO-[TC]|13E)|(DEF|PRE)M14|425|EX-(2|10|99)\b|PRESS|MERGER)'))
)

select
    coalesce(mains.doc_id, parts.doc_id) as doc_id,
    parts.doc_id as part_id,
    form, company_key, text_id, claim_class,
    greatest(parts.valid_from, mains.valid_from) as valid_from
from {{ ref('stg_texts') }} as parts
left join mains on mains.doc_id = split_part(parts.doc_id, '-', 1)
-- An agreement that is filed with a periodic report is a deal document by itself.
where mains.doc_id is not null or regexp_matches(form, '^EX-2\b')
