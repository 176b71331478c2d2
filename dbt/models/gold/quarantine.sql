{# Each table's sibling in the schema `quarantine` is its share of this view. #}
{{ config(post_hook="{{ quarantine_siblings() }}") }}

select row_id, table_name, rule, reason, locator, text, doc_id, name, rejected_in
from {{ known('quarantined') }} inner join (select doc_id, name from {{ ref('documents') }}) using (doc_id)
