select company_key, subject, figures.recorded_from
from {{ source('silver', 'figures') }} as figures
inner join {{ sole_aliases() }} as aliases on aliases.alias = figures.subject
where recorded_to is null and item is not null
