select company_key, measure, period_end as day, value, terms, locator, claim_class, valid_from
from {{ standing('facts') }}
where (measure = 'liquidity' or measure = 'shares_outstanding' and value > 0) and {{ in_scope('company_key') }}
union all
select company_key, measure, valid_from, value, terms, locator, claim_class, valid_from
from {{ ref('stg_quotes') }}
where measure = 'split'
