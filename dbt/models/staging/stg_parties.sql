select name from (
    select sponsor as name from {{ standing('studies') }}
    union select term from {{ standing('study_terms') }} where kind = 'collaborator'
    union select applicant from {{ standing('fda_products') }}
    union select labeler from {{ standing('label_documents') }}
    union select manufacturer from {{ standing('medicare_spending') }}
    union select name from {{ standing('overrides') }} where kind <> 'drug'
)
where name is not null
