{{ config(post_hook="{{ quarantined_triples() }}") }}

select * exclude (rule, reason, valid_from), valid_from as published_at from {{ visible('triples') }} where rule is null
