select ticker, balances.* exclude (valid_from), valid_from as published_at
from {{ visible('working_capital') }} as balances inner join {{ ref('companies') }} using (company_key)
