{{ config(meta={"description": "No derived value is dated before the figures that it cites were published."}) }}

select
    company_key,
    place,
    'a date of ' || cited.valid_from || ' or later' as expected,
    since::text as observed,
    locator
from {{ uses() }} as uses inner join {{ cited() }} as cited using (figure_id)
where since < cited.valid_from
