{{ config(meta={"description": "Each figure is booked to the company that its document is about, and cited for no other."}) }}

select uses.company_key, place, 'a figure of its own' as expected, coalesce('one of ' || subject, 'none') as observed, locator
from {{ uses() }} as uses
left join {{ cited() }} as cited using (figure_id)
anti join {{ sole_aliases() }} as aliases on alias = subject and aliases.company_key = uses.company_key

union all

select null, 'document ' || doc_id, 'figures of ' || documents.subject, 'figures of ' || figures.subject, min(locator)
from {{ standing('figures') }} as figures inner join {{ standing('documents') }} as documents using (doc_id)
where source <> 'table' and figures.subject <> documents.subject
group by all

union all

-- A company that has a CIK is keyed by it, and has only the tickers that a document gives with that CIK.
select company_key, 'aliases', 'a document that gives it ' || alias, 'none', null
from {{ checked('aliases') }} as aliases
anti join (
    select coalesce(cik, 'ticker:' || ticker) as company_key, unnest(['cik:' || cik, 'ticker:' || ticker]) as alias
    from {{ standing('identities') }}
) as stated using (company_key, alias)
where alias similar to '(cik|ticker):.*'
