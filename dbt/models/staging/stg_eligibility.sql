with records as (
    select nct_id, doc_id, text_id
    from {{ standing('documents') }} as documents
    inner join (select doc_id, nct_id from {{ standing('studies') }}) as studies using (doc_id)
    where {{ in_scope('nct_id') }}
)

select nct_id, doc_id, text from {{ with_texts('records') }} where printed_page = 'Eligibility'
