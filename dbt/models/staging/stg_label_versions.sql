with known_as as (
    from {{ sole_aliases() }}
),

stated as (
    select labels.*, text_id, page_count, synthetic, known_as.company_key as catalogued
    from {{ standing('label_documents') }} as labels
    inner join {{ standing('documents') }} as documents using (doc_id)
    left join known_as on known_as.alias = documents.subject
),

-- The XML keeps paragraphs and headings that openFDA's copy of the same version has lost.
versions as (
    select
        stated.*,
        coalesce(
            catalogued,
            arg_max(catalogued, (version, doc_id)) over (partition by set_id, labeler),
            organisations.company_key
        ) as company_key
    from stated left join {{ standing('organisations') }} as organisations on organisations.name = stated.labeler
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
