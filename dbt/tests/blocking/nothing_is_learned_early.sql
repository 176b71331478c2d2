{{ config(meta={"description": "No outcome is known before its window closes, and no score or fit uses a later one."}) }}

select company_key, 'outcome of ' || observed_on as place, 'a date after ' || window_end as expected,
    valid_from::text as observed, locator
from {{ checked('outcomes') }}
where valid_from <= window_end

union all

select null, model || ' fit of ' || valid_from, 'a year between it and its examples', 'one of ' || last_observed_on, null
from {{ standing('model_cards') }}
where last_observed_on + interval 1 year >= valid_from

union all

select company_key, model || ' score', 'the fit that stood on its day', 'another on ' || min(valid_from), null
from (
    from {{ checked('scores') }} as scores
    anti join {{ standing('model_cards') }} as cards
        on (cards.model, cards.model_hash, cards.basis) = (scores.model, scores.model_hash, scores.basis)
            and cards.valid_from <= scores.valid_from
)
group by company_key, model
