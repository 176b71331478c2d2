{{ config(meta={"description": "Each deal in a person's table names one company that the store knows."}) }}

select null::text as company_key, 'deal for ' || subject as place, 'one company of that name' as expected,
    'none, or several. Give its ticker or CIK' as observed, locator
from {{ standing('own_deals') }} as deals
anti join {{ sole_aliases() }} as aliases on aliases.alias = deals.subject
