with transcripts as (
    select
        doc_id, company_key, text_id, valid_from, claim_class, occasion, publisher, official, flaw, analysts,
        if(occasion = 'results' and fiscal_period like 'Q%', fiscal_period, null) as fiscal_period,
        coalesce(held_on, valid_from) as held_on,
        held_on is not null or doc_id in (select doc_id from {{ standing('documents') }} where date_basis <> 'imported') as dated
    from {{ ref('stg_texts') }} inner join {{ standing('transcripts') }} as transcripts using (doc_id)
),

-- A half with no title belongs to the call of the same day, or to the one that lists the same analysts in the same order.
placed as (
    select
        own.* exclude (company_key, fiscal_period, held_on, occasion, analysts, dated),
        coalesce(titled.company_key, own.company_key) as company_key,
        coalesce(titled.fiscal_period, own.fiscal_period) as fiscal_period,
        coalesce(titled.held_on, own.held_on) as held_on,
        own.dated or titled.dated is true as dated
    from transcripts as own
    left join transcripts as titled
        on titled.company_key = coalesce(own.company_key, titled.company_key)
        and titled.valid_from <= own.valid_from
        and (own.company_key is null or own.fiscal_period is null)
        and own.occasion = 'results'
        and titled.fiscal_period is not distinct from coalesce(own.fiscal_period, titled.fiscal_period)
        and if(
            own.dated and own.company_key is not null,
            titled.held_on = own.held_on,
            titled.analysts = own.analysts and own.analysts like '%;%;%'
        )
    qualify row_number() over (
        partition by own.doc_id order by titled.fiscal_period is null, not titled.dated, titled.doc_id
    ) = 1
)

select
    * exclude (dated),
    coalesce(company_key || ':' || coalesce(replace(fiscal_period, ' ', '-'), if(dated, held_on::text, null)), doc_id) as call_id,
    -- Quarters in a row differ by one.
    4 * right(fiscal_period, 4)::int + fiscal_period[2]::int - 1 as quarter_no
from placed
