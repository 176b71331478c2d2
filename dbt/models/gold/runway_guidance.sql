select runways.* exclude (valid_from, valid_to), ticker, form, valid_from as published_at
from {{ beside_runway(known('runway_guidance'), known('metrics')) }} as runways
inner join {{ ref('documents') }} as documents using (doc_id)
