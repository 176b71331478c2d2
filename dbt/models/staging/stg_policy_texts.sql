{# Documents in which a company speaks for itself. Of exhibits, that is the annual report and releases, not contracts. #}
select
    *,
    case
        when kind = 'call' or upper(form) = 'CALL' then 'call'
        when regexp_matches(form, '^(10-?K|[24]0-F)[^/]*$') then 'annual'
        when regexp_matches(form, '^10-?Q[^/]*$') then 'quarterly'
        when starts_with(form, 'EX-99') then 'release'
        else 'other'
    end as genre
from {{ ref('stg_texts') }}
where company_key is not null
    and (not starts_with(coalesce(form, ''), 'EX-') or regexp_matches(form, '^EX-(13|99)'))
