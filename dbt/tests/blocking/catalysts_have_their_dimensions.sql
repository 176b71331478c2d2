{{ config(meta={"description": "Each key of a catalyst has one row in its dimension."}) }}

{% for name in ['company', 'trial', 'program', 'mechanism'] %}
select
    null::text as company_key, '{{ name }}_key ' || {{ name }}_key as place, '1 row in gold.dim_{{ name }}' as expected,
    coalesce(held, 0)::text as observed, locator
from (select {{ name }}_key, min(locator) as locator from {{ ref('fact_catalyst') }} where {{ name }}_key is not null group by all)
left join (select {{ name }}_key, count(*) as held from {{ ref('dim_' ~ name) }} group by all) using ({{ name }}_key)
where held is distinct from 1
{{ 'union all' if not loop.last }}
{% endfor %}
