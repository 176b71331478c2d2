{%- set stored_in = {
    'target': 'words', 'acquirer': 'words', 'structure': 'words', 'status': 'words',
    'cash_per_share': 'value', 'has_stock': 'holds', 'exchange_ratio': 'value', 'has_election': 'holds',
    'is_partial': 'holds', 'upfront': 'value', 'milestones': 'value', 'has_cvr': 'holds', 'cvr_max_per_share': 'value',
    'has_mae': 'holds', 'termination_fee': 'value', 'termination_fee_share': 'value',
} -%}

select
    doc_id,
    company_key,
    ticker,
    {% for term, column in stored_in.items() -%}
    any_value({{ column }}) filter (term = '{{ term }}') as {{ term }},
    {% endfor -%}
    (any_value(words) filter (term = 'signed_on'))::date as signed_on,
    string_agg(distinct currency, ' ' order by currency) as currency,
    max(published_at) as published_at,
    any_value(locator) filter (term = 'target') as locator,
    string_agg(distinct proposed_by, ', ' order by proposed_by) as proposed_by,
    string_agg(term, ' ' order by term) filter (proposed_by is not null) as proposed_terms
from {{ ref('deal_terms') }}
group by doc_id, company_key, ticker
