select * exclude (valid_from), md5('trial|' || nct_id)[:16] as trial_key from {{ visible('evidence') }}
