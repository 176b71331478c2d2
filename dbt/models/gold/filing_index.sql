select distinct on (company_key, accession, form)
    company_key, ticker, accession, form, period_end, valid_from as published_at, items, primary_document, locator
from {{ visible('filing_index') }} as filings
inner join {{ ref('aliases') }} as aliases on aliases.alias = filings.subject
inner join {{ ref('companies') }} using (company_key)
order by company_key, accession, form, locator
