{{ config(meta={"description": "Each kind of source in the store has brought something as lately as its calendar requires."}) }}

-- Markets close for four days at most. Reports come each quarter, and the annual one can be 50 days later than the others.
with newest (place, days, published) as (
    select 'prices', 7, max(valid_from) from {{ visible('quotes') }}
    union all
    select 'financial reports', 145, max(valid_from) from {{ visible('figures') }}
    union all
    select '13F reports', 145, max(valid_from) from {{ visible('holdings_reports') }}
)

select
    null::text as company_key, place, 'some from the last ' || days || ' days' as expected,
    'none since ' || published as observed, null::text as locator
from newest
where {{ as_of() }} - published > days
