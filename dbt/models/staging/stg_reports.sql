with reports as (
    select *, not regexp_matches(form, '^10-?Q') as annual
    from {{ ref('stg_texts') }}
    where kind = 'filing' and company_key is not null and period_end is not null
        and regexp_full_match(form, '10-?[KQ](T|405|SB)?|[24]0-F')
    -- A report that came twice, as HTML and as a PDF, is one report. The copy with tagged numbers says more.
    qualify row_number() over (
        partition by company_key, period_end
        order by valid_from, doc_id in (select doc_id from {{ standing('row_counts') }} where rows_in > 100) desc, doc_id
    ) = 1
)

select
    reports.*,
    -- An annual report follows last year's, and a quarterly one the report before it. Across a gap nothing is compared.
    earlier.doc_id as previous_id
from reports
left join reports as earlier
    on earlier.company_key = reports.company_key
    and (earlier.annual or not reports.annual)
    and reports.period_end - earlier.period_end between 1 and 400
    and earlier.valid_from <= reports.valid_from
qualify row_number() over (partition by reports.doc_id order by earlier.period_end desc) = 1
