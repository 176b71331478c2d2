with managers as (
    select company_key as manager_cik, company as manager from {{ standing('companies') }}
),

first_tables as (
    select manager_cik, valid_from as valid_to, min(doc_id) as next_doc_id from {{ standing('portfolios') }} group by all
)

select
    company_key, manager_cik, coalesce(manager, 'CIK ' || manager_cik) as manager,
    doc_id, next_doc_id, '+' || figure_id as terms, locator, claim_class, portfolios.valid_from, portfolios.valid_to
from {{ standing('portfolios') }} as portfolios
left join first_tables using (manager_cik, valid_to)
left join managers using (manager_cik)
inner join {{ standing('holdings') }} as holdings using (doc_id)
inner join {{ standing('aliases') }} as aliases on aliases.alias = 'cusip:' || holdings.cusip
where {{ is_common_holding() }} and {{ in_scope('company_key') }}
