select name, drug_key, null::text as company_key
from {{ standing('drug_names') }} where name in (select ingredient from {{ standing('fda_products') }})
union all
select name, null, company_key
from {{ standing('organisations') }}
where company_key is not null and name in (select applicant from {{ standing('fda_products') }})
