with stated as (
    select company_key, name, other, valid_from from {{ standing('drug_aliases') }}
    union all
    -- An unapproved product can be called Constipation, and a combination is none of its ingredients.
    select company_key, brand, regexp_extract(generic, '^[^ -]+'), valid_from
    from {{ standing('label_versions') }}
    where regexp_matches(application, '^(NDA|BLA)') and brand is not null and not regexp_matches(generic, '(?i),| and ')
),

calls as (
    select company_key, max(valid_from) as latest from {{ ref('stg_transcripts') }} group by company_key
)

-- A name learnt after the latest call changes nothing yet, so a new filing does not have the calls read again.
select company_key, name, other, min(valid_from) as valid_from
from stated inner join calls using (company_key)
where valid_from <= latest
group by all
