{# A study's record is rows already. An 8-K is read for results here, though the rules read only its release. #}
with deals as (
    select doc_id as deal_id, to_json(list({'term': term, 'words': words, 'holds': holds, 'value': value} order by term)) as terms
    from {{ standing('deal_terms') }}
    group by doc_id
)

select
    doc_id, texts.company_key, texts.kind, texts.form, texts.text_id, texts.valid_from, texts.claim_class,
    documents.own_title, publication_types, nct_ids,
    results.doc_id is not null or coalesce(texts.form like '8-K%', false) as reports_results,
    deal_id, terms::varchar as stated_terms,
    parser = 'pdf' as is_pdf
from {{ ref('stg_texts') }} as texts
inner join (select doc_id, own_title from {{ standing('documents') }}) as documents using (doc_id)
inner join (select doc_id as file_id, parser from {{ standing('files') }}) as files on file_id = split_part(texts.doc_id, '-', 1)
left join {{ ref('stg_result_texts') }} as results using (doc_id)
left join (select part_id as doc_id, doc_id as deal_id from {{ ref('stg_deal_parts') }}) as parts using (doc_id)
left join deals using (deal_id)
where texts.kind <> 'trial'
