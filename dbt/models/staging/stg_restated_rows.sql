{# The line of the page on which each version of a restated fact is printed. #}
with versions as (
    select split_part(terms, ' ', 1)[2:] as figure_id
    from {{ standing('facts') }}
    where {{ in_scope('company_key') }}
    qualify count(*) over (partition by company_key, measure, unit, period_start, period_end) > 1
),

places as materialized (
    select distinct company_key, figure_id, doc_id, text_id, split_part(locator, '#', 2) as part, position
    from versions
    inner join {{ standing('figures') }} using (figure_id)
    inner join {{ ref('stg_texts') }} using (doc_id)
    where starts_with(locator, doc_id || '#p')
)

select company_key, figure_id, split_part(text, chr(10), len(string_split(text[:position], chr(10)))) as line
from {{ texts() }} as texts inner join places using (doc_id, text_id, part)
