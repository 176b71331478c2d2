with subjects as (
    select alias as subject, min(company_key) as company_key
    from {{ ref('aliases') }}
    group by alias
    having count(*) = 1
)

select
    documents.doc_id,
    sha256,
    kind,
    companies.company_key,
    ticker,
    company,
    case
        when kind in ('filing', 'exhibit', '13f') and coalesce(company, ticker) is not null
            then concat_ws(' ', coalesce(company, ticker), form, case
                when date_basis = 'imported' then documents.fiscal_period
                when form like '8-K%' or documents.fiscal_period is null then 'of ' || valid_from else documents.fiscal_period
            end)
        when kind in ('companyfacts', 'submissions') then concat_ws(' ', coalesce(company, ticker), kind)
        when kind = 'call' and coalesce(company, ticker) is not null and (date_basis <> 'imported' or calls.fiscal_period is not null)
            then concat_ws(' ', coalesce(company, ticker), 'call', coalesce(calls.fiscal_period, 'of ' || held_on))
        when kind = 'label' then coalesce(brand, generic, set_id) || ' label v' || version
        when kind = 'document' and coalesce(company, ticker) is not null and form <> 'LABEL' and documents.fiscal_period is not null
            then concat_ws(' ', coalesce(company, ticker), if(form = 'EARNINGS', 'earnings release', lower(form)), documents.fiscal_period)
        else coalesce(own_title, name)
    end as title,
    form,
    period_end,
    coalesce(documents.fiscal_period, calls.fiscal_period) as fiscal_period,
    case when kind <> 'decision' then valid_from end as published_at,
    date_basis,
    accession,
    documents.source_url,
    page_count,
    synthetic,
    name,
    parser,
    parser_version,
    text_id,
    set_id,
    version,
    grade
from {{ known('documents') }} as documents
inner join {{ known('files') }} as files on files.doc_id = split_part(documents.doc_id, '-', 1)
left join (select doc_id, set_id, version, brand, generic from {{ known('label_documents') }}) as labels
    on labels.doc_id = documents.doc_id
left join (select set_id, version, company_key from {{ known('label_versions') }}) as versions using (set_id, version)
left join (select doc_id, company_key, fiscal_period, held_on, grade from {{ visible('call_sources') }}) as calls
    on calls.doc_id = documents.doc_id
left join subjects using (subject)
left join {{ ref('companies') }} as companies
    on companies.company_key = coalesce(subjects.company_key, versions.company_key, calls.company_key)
-- A decision changes what the store believes, not what the world knew, so it has no such date and is cited on any.
where valid_from <= {{ as_of() }} or kind = 'decision'
