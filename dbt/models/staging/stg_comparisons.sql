-- For each report that has a predecessor, the texts to read: its own, the previous report's and the last annual one's.
with reports as (from {{ ref('stg_reports') }}),

compared as (
    select later.doc_id, later.previous_id, arg_max(annual.doc_id, annual.period_end) as annual_id
    from reports as later
    left join reports as annual
        on annual.company_key = later.company_key and annual.annual
        and later.period_end - annual.period_end between 1 and 400 and annual.valid_from <= later.valid_from
    where later.previous_id is not null and {{ in_scope('later.doc_id') }}
    group by all
),

members as (
    select doc_id, unnest(list_distinct([doc_id, previous_id, annual_id])) as report_id from compared
),

sources as (
    select doc_id as report_id, doc_id as source_id, text_id from reports
    union all
    -- An old 10-K keeps its MD&A in an exhibit.
    select reports.doc_id, exhibits.doc_id, exhibits.text_id
    from reports inner join {{ ref('stg_texts') }} as exhibits using (accession)
    where starts_with(exhibits.form, 'EX-13') and exhibits.valid_from <= reports.valid_from
)

select
    members.doc_id, report_id, source_id, sources.text_id, company_key, form, annual, period_end, valid_from, claim_class
from members
inner join sources using (report_id)
inner join reports on reports.doc_id = members.report_id
