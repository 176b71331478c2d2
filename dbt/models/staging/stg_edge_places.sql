{%- set quotes = {
    'studies': false, 'study_terms': false, 'study_interventions': false,
    'programs': true, 'drug_mechanisms': true, 'deal_terms': true, 'evidence': true, 'judged_proposals': true,
} -%}

with cited as (
    {% for table, is_quoted in quotes.items() -%}
    select locator, {{ is_quoted }} as is_quoted from {{ standing(table) }}
    {{ 'union all' if not loop.last }}
    {% endfor %}
),

places as (
    select locator, split_part(locator, '#', 1) as doc_id, bool_or(is_quoted) as is_quoted from cited group by locator
)

select places.*, text_id from places inner join {{ standing('documents') }} as documents using (doc_id)
