select reading, locator, quote, claim_class, valid_from, valid_to
from {{ standing('judged_proposals') }}
where status = 'admitted' and kind = 'triples'
