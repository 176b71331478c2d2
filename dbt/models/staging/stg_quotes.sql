select company_key, measure, value, '+' || figure_id as terms, locator, claim_class, valid_from
from {{ standing('quotes') }} as quotes
inner join {{ standing('aliases') }} as aliases on aliases.alias = quotes.subject
inner join {{ standing('companies') }} as companies using (company_key)
where unit = 'USD' and not secondary and {{ in_scope('company_key') }}
    -- Without a split that is in quarantine, a price would be multiplied by the wrong number of shares.
    and not (measure = 'close' and exists (
        from {{ awaiting('quotes') }} as held
        where held.doc_id = quotes.doc_id and {{ may_concern('split_part(subject, \':\', 2)', 'cik') }}
            and not regexp_extract(text, '(?i)split[^|:]*: ([^|]*)', 1) similar to '(1([.,]0*)?|0([.,]0*)?)? ?'
    ))
-- Of two quotes for a day, the one under the company's present ticker. The id only makes the choice repeatable.
qualify row_number() over (
    partition by company_key, measure, valid_from order by subject = 'ticker:' || ticker desc, figure_id
) = 1
