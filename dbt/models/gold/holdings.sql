with lists as (
    select doc_id, name, retrieved_at, if(date_basis = 'imported', null, valid_from) as held_on
    from {{ known('documents') }} inner join (select doc_id, name, retrieved_at from {{ known('files') }}) using (doc_id)
    -- An undated list says what a person cares about, on whichever day they ask of.
    where kind = 'holdings' and (date_basis = 'imported' or valid_from <= {{ as_of() }})
    qualify row_number() over (partition by held_on is null order by held_on desc, retrieved_at desc, doc_id) = 1
),

positions as (
    select
        ticker,
        if(count(shares) = count(*), sum(shares), null) as shares,
        if(count(weight) = count(*), sum(weight), null) as weight,
        held_on, doc_id, name
    from {{ known('own_holdings') }} inner join (from lists order by retrieved_at desc, doc_id limit 1) using (doc_id)
    group by ticker, held_on, doc_id, name
)

select positions.ticker, company_key, company, positions.* exclude (ticker)
from positions
left join (
    select alias, min(company_key) as company_key from {{ ref('aliases') }} group by alias having count(*) = 1
) on alias = 'ticker:' || positions.ticker
left join {{ ref('companies') }} using (company_key)
