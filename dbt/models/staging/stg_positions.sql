select company_key, manager_cik, '+' || figure_id as terms, portfolios.valid_from, portfolios.valid_to
from {{ standing('portfolios') }} as portfolios
inner join {{ standing('holdings') }} as holdings using (doc_id)
inner join {{ standing('aliases') }} as aliases on aliases.alias = 'cusip:' || holdings.cusip
where {{ is_common_holding() }} and {{ in_scope('company_key') }}
