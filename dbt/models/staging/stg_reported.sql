with all_items as materialized (
    from {{ ref('stg_items') }}
),

withheld as materialized (
    -- The sums that may lack a part, because a row of their report is in quarantine.
    select distinct
        items.company_key, report_id, period_end,
        case
            when regexp_matches(text, '(?i)shares.?outstanding') then 'shares_outstanding'
            when regexp_matches(text, '(?i)securities|invest') then 'liquidity'
        end as measure
    from all_items as items
    inner join {{ awaiting('figures') }} as held on held.doc_id = split_part(report_id, '/', 1)
    inner join {{ standing('companies') }} as companies using (company_key)
    where {{ may_concern('ticker', 'cik') }}
        and (contains(text, period_end::text) or len(regexp_extract_all(text, '\d{4}-\d\d-\d\d')) < 2)
),

flow_ends as (
    select distinct company_key, report_id, unnest([period_end, period_start - 1]) as flow_end
    from all_items
    where period_start is not null and item in ('operating_cash_flow', 'net_income')
),

off_calendar as (
    -- Notes give balances at a deal's closing or after the quarter. Those dates have no balance sheet.
    select company_key, report_id, period_end
    from all_items inner join flow_ends using (company_key, report_id)
    where period_start is null
    group by all
    having min(abs(period_end - flow_end)) between 10 and {{ var('shortest_quarter_days') }}
        and not bool_or(on_balance_sheet)
),

items as materialized (
    from all_items as i
    where period_start is not null or item = 'shares_outstanding' or not exists (
        from off_calendar as o
        where o.company_key = i.company_key and o.report_id = i.report_id and o.period_end = i.period_end
    )
),

balances as (
    -- Cash and securities come from one balance sheet. Where its face was found, the notes add only a missing cash.
    select
        *,
        bool_or(on_balance_sheet) over sheet as has_face,
        max(value) filter (item = 'noted_securities') over sheet as noted,
        max(value) filter (item = 'doubtful_securities') over sheet as doubtful,
        period_end = max(period_end) over report as is_latest,
        bool_or(item like '%securities' and value > 0) over report as report_has_securities
    from items
    where item like '%cash' or item like '%securities' or item = 'total_assets'
    window report as (partition by company_key, report_id), sheet as (partition by company_key, report_id, unit, period_end)
    qualify on_balance_sheet or not has_face
        or (item = 'cash' and not bool_or(on_balance_sheet and item like 'cash%') over sheet)
),

liquid as (
    select
        *,
        list(item) over (partition by company_key, report_id, unit, period_end) as present,
        'cash' in present and list_has_any(present, ['current_securities', 'listed_securities']) as itemised
    from balances
    qualify case
        when item = 'cash_and_securities' then not itemised
        when item in ('cash', 'current_securities') then itemised or 'cash_and_securities' not in present
        when item = 'all_securities'
            then not list_has_any(present, ['current_securities', 'noncurrent_securities', 'cash_and_securities'])
        else item in ('listed_securities', 'noncurrent_securities')
    end
),

sheets as materialized (
    select
        company_key, report_id, source, form, accession, valid_from, unit, period_start, period_end,
        'liquidity' as measure,
        list_sum(list(value order by terms)) as value,
        string_agg(terms, ' ' order by item not like 'cash%', item) as terms,
        first(locator order by item not like 'cash%', item) as locator,
        {{ combined_class('list(claim_class)') }} as claim_class,
        bool_or(stand_in) as stand_in,
        -- Each way in which securities may be missing from the sum.
        coalesce(case
            when bool_or(has_face) then
                max(doubtful) > sum(value) / 10 or (bool_and(item = 'cash') and max(noted) > sum(value))
            when bool_or(item <> 'cash') then false
            when source = 'table' or max(noted) > 0 then true
            -- An older date may come from the cash flow statement alone, with no balance sheet.
            else not bool_or(is_latest or ('total_assets' in present and not report_has_securities))
        end, false) as lower_bound
    from liquid
    group by company_key, report_id, source, form, accession, valid_from, unit, period_start, period_end
    having bool_or(item like 'cash%')
),

shortfalls as (
    -- A table that fell short of a filing lacks a series, such as long-term securities, and may lack it at the next date.
    select company_key, period_end, greatest(whole.valid_from, partial.valid_from) as shown_on
    from sheets as partial inner join sheets as whole using (company_key, unit, period_end)
    where partial.source = 'table' and whole.source <> 'table' and not partial.lower_bound and not whole.stand_in
        and whole.value > 1.01 * partial.value
),

liquidity as (
    select * replace (
        lower_bound or (company_key, report_id, period_end) in (
            select (company_key, report_id, period_end) from withheld where measure = 'liquidity'
        )
        or source = 'table' and exists (
            from shortfalls as s
            where s.company_key = sheets.company_key
                and s.shown_on <= sheets.valid_from and abs(sheets.period_end - s.period_end) < 400
        ) as lower_bound
    )
    from sheets
)

select
    *,
    coalesce(form, '') similar to '(DEF|PRE).*14[AC].*' as from_proxy,
    list_position(['filing', 'companyfacts', 'table'], source) as source_rank
from (
    from liquidity
    union all by name
    select * exclude (item, on_balance_sheet), item as measure, false as lower_bound
    from items
    anti join (from withheld where measure = 'shares_outstanding') as held
        on (held.company_key, held.report_id, held.period_end, held.measure)
        = (items.company_key, items.report_id, items.period_end, item)
    where item not like '%securities'
)
