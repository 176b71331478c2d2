with articles as (from {{ visible('articles') }}),

notices as (
    select pmid, min(day) as retracted_on
    from (
        select pmid, retracted_on as day from articles
        union all
        select unnest(string_split(retracts, ' ')), valid_from from articles
    )
    where day <= {{ as_of() }}
    group by pmid
)

select doc_id, pmid, publication_types, nct_ids, notices.retracted_on, valid_from as published_at, locator
from articles left join notices using (pmid)
