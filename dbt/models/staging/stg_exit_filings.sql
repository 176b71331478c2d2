with filings as (
    select subject, valid_from, form, items, null::date as announced_on, locator, doc_id
    from {{ standing('filing_index') }}
    union all
    select subject, valid_from, form, null, null, doc_id || '#p1', doc_id
    from {{ standing('documents') }}
    -- A file with no date counts as published on its import, which tells nothing of a deal's course.
    where kind = 'filing' and page_count > 0 and date_basis <> 'imported'
),

events as (
    from filings
    -- Insiders' trades are most of a list, and tell nothing of an exit.
    where form not in ('3', '4', '5', '144')
    union all
    select subject, valid_from, null, null, announced_on, locator, doc_id
    from {{ standing('own_deals') }}
    where closed_on is not null
)

select
    company_key, events.valid_from, events.form, items, announced_on, locator,
    case when synthetic then 'synthetic' when contains(locator, '#p') then 'verified' else 'background' end as claim_class
from events
inner join {{ standing('documents') }} as documents using (doc_id)
inner join {{ sole_aliases() }} as aliases on aliases.alias = events.subject
where {{ in_scope('company_key') }}
-- Each copy of EDGAR's list repeats the last.
qualify row_number() over (partition by company_key, events.valid_from, events.form, items order by locator) = 1
