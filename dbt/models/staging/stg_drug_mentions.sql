select distinct * from (
    select 'fda' as source, brand, ingredient, coalesce(application_type, holder_type) as application_type
    from {{ standing('fda_products') }}
    left join (
        select application_no, max(application_type) as holder_type from {{ standing('fda_products') }} group by all
    ) using (application_no)
    union all
    select 'label', brand, generic, regexp_extract(application, '^(NDA|ANDA|BLA)') from {{ standing('label_documents') }}
    union all
    select 'medicare', brand, generic, null from {{ standing('medicare_spending') }}
    union all
    select 'segment', label, null, null from {{ standing('segment_lines') }} where level in ('product', 'group')
)
where coalesce(brand, ingredient) is not null
