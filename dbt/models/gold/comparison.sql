{# A drug belongs to the trial's sponsor if it is that company's program, and otherwise to its only developer. #}
with owners as (
    select drug_key, list(company_key) as companies from {{ visible('programs') }} group by drug_key
),

owned as (
    select
        comparison.* exclude (valid_from),
        case
            when list_contains(companies, sponsors.company_key) then sponsors.company_key
            when len(companies) = 1 then companies[1]
        end as company_key
    from {{ visible('comparison') }} as comparison
    left join owners using (drug_key)
    left join {{ known('organisations') }} as sponsors on sponsors.name = comparison.sponsor
)

select
    drug,
    ticker,
    company,
    mechanism,
    owned.*,
    md5('trial|' || nct_id)[:16] as trial_key,
    mechanism_key,
    mechanisms.locator as mechanism_locator,
    proposed_by,
    figure_locator
from owned
left join {{ known('drugs') }} as drugs using (drug_key)
left join {{ visible('drug_mechanisms') }} as mechanisms using (drug_key)
left join {{ ref('companies') }} as companies using (company_key)
left join {{ proposed_results() }} as proposed using (evidence_id)
