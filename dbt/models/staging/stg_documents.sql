with subjects as (
    select alias as subject, company_key from {{ sole_aliases() }}
),

events as (
    select accession, max(items) as items from {{ standing('filing_index') }} group by accession
),

tables_13f as (
    select doc_id, arg_min(locator, split_part(figure_id, ':', 2)::int) as locator from {{ standing('holdings') }} group by doc_id
),

filings as (
    select
        doc_id, company_key, form, fiscal_period, accession, items, synthetic, date_basis, valid_from,
        coalesce(tables_13f.locator, doc_id || '#p1') as locator
    from {{ standing('documents') }}
    left join subjects using (subject)
    left join events using (accession)
    left join tables_13f using (doc_id)
    where kind in ('filing', 'exhibit') or tables_13f.locator is not null
    -- A filing and its exhibits are one piece of news, whether they came in one file or in several.
    qualify row_number() over (
        partition by company_key, coalesce(accession, split_part(doc_id, '-', 1)) order by kind = 'exhibit', doc_id
    ) = 1
)

select * from filings
union all
-- So are the halves of a call, and all of its sources.
select
    doc_id, company_key, 'CALL' as form, transcripts.fiscal_period, null as accession, null as items, synthetic, date_basis,
    transcripts.valid_from, doc_id || '#p1' as locator
from {{ ref('stg_transcripts') }} as transcripts
inner join {{ standing('documents') }} as documents using (doc_id)
qualify row_number() over (
    partition by call_id order by transcripts.valid_from, flaw is not null, own_title is null, doc_id
) = 1
