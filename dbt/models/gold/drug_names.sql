select name, spelling, drug_key, drug, kind, method
from {{ known('drug_names') }} inner join {{ known('drugs') }} using (drug_key)
