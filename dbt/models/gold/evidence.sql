select evidence.* exclude (valid_from), md5('trial|' || nct_id)[:16] as trial_key, proposed_by, figure_locator
from {{ visible('evidence') }} as evidence left join {{ proposed_results() }} as proposed using (evidence_id)
