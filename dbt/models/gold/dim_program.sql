select
    program_key, company_key, ticker, drug_key, drug, mechanism_key, mechanism, phase, is_active, indications, nct_ids,
    programs.basis, programs.locator, programs.quote, programs.claim_class,
    mechanisms.basis as mechanism_basis,
    mechanisms.locator as mechanism_locator,
    mechanisms.quote as mechanism_quote,
    mechanisms.claim_class as mechanism_class,
    greatest(programs.valid_from, mechanisms.valid_from) as valid_from
from {{ visible('programs') }} as programs
left join {{ visible('drug_mechanisms') }} as mechanisms using (drug_key)
left join {{ ref('companies') }} using (company_key)
