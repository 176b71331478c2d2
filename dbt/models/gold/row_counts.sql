select name, counts.*
from {{ known('row_counts') }} as counts inner join (select doc_id, name from {{ ref('documents') }}) using (doc_id)
