with versions as (
    from {{ known('facts') }}
    union all
    from {{ known('quarters') }} where terms like '% -%'
)

select
    company_key,
    ticker,
    versions.* exclude (company_key, valid_to),
    case when valid_to <= {{ as_of() }} then valid_to end as valid_to
from versions inner join {{ ref('companies') }} using (company_key)
where valid_from <= {{ as_of() }}
