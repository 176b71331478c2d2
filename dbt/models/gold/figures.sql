{# A corrected number belongs to its report, but is printed in the decision, which is where the gate reads it. #}
{% set cited = "figure_id, split_part(locator, '#', 1) as doc_id, locator, position, printed, notation, scale, value, claim_class, valid_from as published_at" %}

select {{ cited }}, concept as label, dimensions, unit, period_start, period_end from {{ visible('figures') }}
union all
select {{ cited }}, measure, '', case when measure = 'split' then 'ratio' else unit end, null, valid_from
from {{ visible('quotes') }}
union all
select {{ cited }}, label, '', unit, period_start, period_end from {{ visible('reserves') }}
union all
select {{ cited }}, 'Medicare Part ' || part || ' spending on ' || brand, '', 'USD', make_date(year, 1, 1), make_date(year, 12, 31)
from {{ visible('medicare_spending') }}
union all
select {{ cited }}, issuer, '', 'shares', null, period_end
from {{ visible('holdings') }} inner join (select doc_id, period_end from {{ known('holdings_reports') }}) using (doc_id)
