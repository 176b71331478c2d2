{{ config(meta={"description": "No document with figures is known only by a name that two companies share."}) }}

select
    null::text as company_key, 'document ' || doc_id as place, 'a ticker or CIK, given by importing it again' as expected,
    'only ' || subject || ', which two companies share, so that its figures count for neither' as observed,
    min(locator) as locator
from {{ standing('figures') }}
where item is not null
    and subject in {{ shared_aliases() }}
group by all
