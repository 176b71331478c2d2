select * exclude (valid_to), coalesce(valid_to > {{ as_of() }}, true) as current
from {{ known('model_cards') }}
where valid_from <= {{ as_of() }}
