with counts as (
    select
        counts.*, company_key,
        if(company_key is null, regexp_replace(lower(topic), '[^\pL\pN]', '', 'g'), null) as spelling
    from {{ visible('press_counts') }} as counts
    left join (
        select alias as subject, min(company_key) as company_key from {{ ref('aliases') }} group by alias having count(*) = 1
    ) as subjects using (subject)
    where company_key is not null or topic is not null
),

timelines as (
    select
        company_key, spelling, day, 'timeline' as basis, min(topic) as topic, sum(articles) as articles,
        sum(monitored) as monitored, not bool_and(whole_day) as lower_bound, min(locator) as locator
    from counts where article_url is null
    group by company_key, spelling, day, doc_id
),

-- Windows overlap, so an article counts once however many lists hold it.
lists as (
    select
        company_key, spelling, day, 'list' as basis, min(topic) as topic, count(distinct article_url) as articles,
        not bool_or(whole_day) as lower_bound,
        first({'locator': locator, 'headline': headline, 'url': article_url} order by length(locator), locator) as lead
    from counts where article_url is not null
    group by company_key, spelling, day
),

best as (
    from (from timelines union all by name select * exclude (lead), lead.locator as locator from lists)
    -- None in a part of a day says nothing of the day.
    where articles > 0 or not lower_bound
    qualify row_number() over (partition by company_key, spelling, day order by articles desc, lower_bound, basis desc, locator) = 1
),

named as (
    select spelling, min(drug_key) as drug_key from {{ known('drug_names') }} group by spelling having count(distinct drug_key) = 1
)

select
    best.company_key, ticker, drug_key, drug, coalesce(company, best.topic, ticker) as about, best.day,
    best.articles::bigint as articles, best.lower_bound as is_lower_bound, monitored::bigint as monitored, best.basis as counted_from,
    lead.headline as headline, lead.url as article_url, best.locator
from best
left join lists on (lists.company_key, lists.spelling, lists.day) is not distinct from (best.company_key, best.spelling, best.day)
left join {{ ref('companies') }} as companies on companies.company_key = best.company_key
left join named on named.spelling = best.spelling
left join {{ known('drugs') }} as drugs using (drug_key)
