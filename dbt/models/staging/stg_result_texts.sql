{# An 8-K or a report restates results, and a call paraphrases them. #}
select doc_id, kind, form, text_id, valid_from, claim_class, own_title, publication_types, nct_ids
from {{ ref('stg_texts') }} as texts
inner join (select doc_id, own_title from {{ standing('documents') }}) as documents using (doc_id)
left join (select doc_id, publication_types, nct_ids from {{ standing('articles') }}) as articles using (doc_id)
where kind in ('article', 'document') or (kind in ('filing', 'exhibit') and (form is null or regexp_matches(form, '^(EX-99|6-K)|POSTER|ABSTRACT|RELEASE|PAPER')))
