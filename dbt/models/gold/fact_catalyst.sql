with catalysts as (from {{ visible('catalysts') }}),

-- Joined to what is visible, so that every key has its row in a dimension on the same date.
drugs as (
    select catalyst_id, program_key, mechanism_key
    from (
        select catalyst_id, company_key, drug_keys, unnest(string_split(drug_keys, ' ')) as drug_key from catalysts
    )
    left join {{ visible('programs') }} using (company_key, drug_key)
    left join {{ visible('drug_mechanisms') }} using (drug_key)
    -- Of several drugs, only the company's own is known to be the one that matters.
    where program_key is not null or drug_key = drug_keys
    qualify row_number() over (partition by catalyst_id order by strpos(drug_keys, drug_key)) = 1
)

select
    catalyst_id,
    company_key,
    trial_key,
    program_key,
    mechanism_key,
    event_type,
    latest_date as expected_date,
    confidence,
    coalesce(source_url, 'urn:sha256:' || sha256) as source_url,
    retrieved_at,
    sha256 as content_hash,
    earliest_date,
    latest_date,
    date_precision,
    date_words,
    description,
    basis,
    locator,
    quote,
    claim_class,
    valid_from as published_at
from catalysts
left join drugs using (catalyst_id)
left join (select nct_id, trial_key from {{ ref('dim_trial') }}) using (nct_id)
left join (select doc_id, source_url from {{ known('documents') }}) on doc_id = split_part(locator, '#', 1)
left join (select doc_id as file_id, sha256, retrieved_at from {{ known('files') }})
    on file_id = split_part(split_part(locator, '#', 1), '-', 1)
