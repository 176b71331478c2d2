select * exclude (reason, terms, before_locator, locator, claim_class)
from {{ standing('outcomes') }} as outcomes
where happened is not null and burn_to_cap_ratio is not null
    -- No fit has seen a later one, so a filing between two fits starts no training.
    and valid_from < (select max(day) from {{ ref('stg_fit_days') }} as fits where fits.outcome = outcomes.outcome)
