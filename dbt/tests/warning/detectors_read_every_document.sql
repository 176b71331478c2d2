{{ config(meta={"description": "No detector failed on a document."}) }}

select
    company_key, title as place, 'rows of ' || table_name as expected, 'the error ' || error as observed, null::text as locator
from {{ ref('unread') }}
