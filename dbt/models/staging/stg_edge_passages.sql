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
    select locator, split_part(locator, '#', 1) as doc_id, locator[len(doc_id) + 2:] as part, bool_or(is_quoted) as is_quoted
    from cited
    group by locator
),

sources as (
    select doc_id, text_id from {{ standing('documents') }} as documents semi join places using (doc_id)
)

select locator, part, if(is_quoted, text, '') as text
from {{ with_texts('sources') }} as texts inner join places using (doc_id, part)
