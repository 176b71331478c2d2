with answers as (
    from {{ visible('call_answers') }}
),

turns as materialized (
    select doc_id, page_no, text from {{ ref('pages') }} where doc_id in (select doc_id from answers)
)

select
    answers.* exclude (valid_from), ticker, question.text as question, answer.text, valid_from as published_at
from answers
inner join turns as answer using (doc_id, page_no)
inner join turns as question on question.doc_id = answers.doc_id and question.page_no = answers.question_page_no
left join {{ ref('companies') }} using (company_key)
