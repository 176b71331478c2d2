select
    nct_id, acronym, title, official_title, phase, status, study_type, allocation, arm_no, arm, arm_type,
    name as intervention, drug_key, doc_id, coalesce(interventions.locator, trials.locator) as locator
from {{ visible('trials') }} as trials
left join (select * exclude (nct_id) from {{ known('study_interventions') }}) as interventions using (doc_id)
left join (select name, drug_key from {{ known('drug_names') }}) as names using (name)
