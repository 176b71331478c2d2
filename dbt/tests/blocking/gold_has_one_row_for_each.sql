{{ config(meta={"description": "No join in a gold view drops or repeats a row of the table that it shows."}) }}

{% set views = {
    'documents': visible('documents'),
    'financials': visible('quarters') ~ " where unit = 'USD'",
    'semper_maior_metrics': visible('metrics'),
    'scores': visible('scores'),
    'outcomes': visible('outcomes'),
    'labels': known('label_versions') ~ ' where valid_from <= ' ~ as_of(),
    'label_changes': visible('label_changes'),
    'findings': visible('findings'),
} %}

select null::text as company_key, place, wanted || ' rows' as expected, shown::text as observed, null::text as locator
from (
    {% for view, rows in views.items() %}
    select 'gold.{{ view }}' as place, (select count(*) from {{ rows }}) as wanted, count(*) as shown from {{ ref(view) }}
    {{ 'union all' if not loop.last }}
    {% endfor %}
)
where wanted <> shown
