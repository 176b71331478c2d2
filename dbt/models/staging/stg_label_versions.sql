with known_as as (
    from {{ sole_aliases() }}
),

stated as (
    select labels.*, text_id, page_count, synthetic, known_as.company_key as catalogued
    from {{ standing('label_documents') }} as labels
    inner join {{ standing('documents') }} as documents using (doc_id)
    left join known_as on known_as.alias = documents.subject
),

by_labeler as (
    select doc_id, arg_min(company_key, list_position(string_split(labeler_aliases, ' '), alias)) as company_key
    from (select doc_id, labeler_aliases, unnest(string_split(labeler_aliases, ' ')) as alias from stated)
    inner join known_as using (alias)
    group by doc_id
),

-- The XML keeps paragraphs and headings that openFDA's copy of the same version has lost.
versions as (
    select
        stated.*,
        coalesce(
            catalogued,
            arg_max(catalogued, (version, doc_id)) over (partition by set_id, labeler),
            by_labeler.company_key
        ) as company_key
    from stated left join by_labeler using (doc_id)
    qualify row_number() over (partition by set_id, version order by read_from <> 'spl', valid_from, doc_id) = 1
),

-- Labelers reuse and backdate effective times, but no version was public before an earlier one.
dated as (
    select * replace (max(valid_from) over (partition by set_id order by version) as valid_from) from versions
)

select
    * exclude (valid_to, labeler_aliases, catalogued, synthetic),
    lead(valid_from) over (partition by set_id order by version) as valid_to,
    case when synthetic then 'synthetic' else 'verified' end as claim_class
from dated
