{{ config(meta={"description": "No gold view shows what was published after the reader's date."}) }}

select
    null::text as company_key, place, 'nothing after ' || {{ as_of() }} as expected, latest::text as observed,
    null::text as locator
from (
    {% for view in ['documents', 'figures', 'financials', 'filing_index', 'outcomes', 'labels', 'findings'] %}
    select 'gold.{{ view }}' as place, max(published_at) as latest from {{ ref(view) }} union all
    {% endfor %}
    select 'gold.semper_maior_metrics', max(greatest(valid_from, quote_date)) from {{ ref('semper_maior_metrics') }}
)
where latest > {{ as_of() }}
