select mechanism_key, mechanism, target, action, locator, quote, claim_class, valid_from
from {{ visible('drug_mechanisms') }}
qualify row_number() over (partition by mechanism_key order by locator is null, valid_from, drug_key) = 1
