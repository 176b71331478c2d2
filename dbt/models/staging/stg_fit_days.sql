-- A calendar date would lie in the future, and each new filing would change the fit that is to be made on it.
select outcome, min(valid_from) as day
from {{ standing('outcomes') }}
where not happened and valid_from > window_end + 1 and burn_to_cap_ratio is not null
group by outcome, date_trunc('quarter', valid_from)
