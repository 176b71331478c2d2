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
    where form similar to '(10-[KQ]T?|[24]0-F|25|25-NSE|15F?(-1.*[^A])?|SC ?(1[34][DE][39]C?|TO-T)|(PRE|DEF)M14[AC])'
        or form = '8-K' and regexp_matches(items, '1\.0[23]|5\.01')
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
