select * exclude (valid_from), valid_from as published_at from {{ visible('drug_statements') }}
