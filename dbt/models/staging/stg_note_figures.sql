select doc_id, figure_id, locator, position, printed, concept, dimensions, unit, period_start, period_end, value, claim_class
from {{ standing('figures') }}
where source = 'filing' and doc_id in (select doc_id from {{ ref('stg_note_texts') }}) and {{ in_scope('doc_id') }}
