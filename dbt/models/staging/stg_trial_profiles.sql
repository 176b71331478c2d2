{# Like every identity map, this ignores valid time: a release is tied to a trial that was captured after it. #}
with latest as (
    select nct_id, doc_id, acronym, title, sponsor from {{ standing('trials') }} where valid_to is null
),

given as (
    select doc_id, arm_no, arm_type, drug_key, drug
    from {{ standing('study_interventions') }} as interventions
    left join {{ standing('drug_names') }} as names using (name)
    left join {{ standing('drugs') }} as drugs using (drug_key)
)

select
    nct_id,
    acronym,
    title,
    sponsor,
    (
        select to_json(list(term order by term)) from {{ standing('study_terms') }} as terms
        where terms.doc_id = latest.doc_id and kind = 'condition'
    )::varchar as conditions,
    (
        select to_json(list(measure order by outcome_no)) from {{ standing('study_outcomes') }} as outcomes
        where outcomes.doc_id = latest.doc_id
    )::varchar as measures,
    (
        select to_json(list_sort(list(distinct [arm_no::varchar, arm_type, drug]))) from given
        where given.doc_id = latest.doc_id
    )::varchar as arms,
    (
        select to_json(list_sort(list(distinct [spelling, drug])))
        from given inner join {{ standing('drug_names') }} as names using (drug_key)
        where given.doc_id = latest.doc_id and kind <> 'other'
    )::varchar as spellings
from latest
