select
    changes.nct_id, field, old, new, before_locator, changes.locator, before_quote, quote,
    trial_key, company_key, ticker, changes.claim_class, changes.valid_from as published_at
from {{ visible('trial_changes') }} as changes left join {{ ref('dim_trial') }} using (nct_id)
