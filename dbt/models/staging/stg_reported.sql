with all_items as materialized (
    from {{ ref('stg_items') }}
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
    select
        *,
        bool_or(on_balance_sheet) over sheet as has_face,
        list(item) over sheet as present,
        bool_or(item = 'noted_securities' and value > 0) over sheet as notes_show_securities,
        period_end = max(period_end) over (partition by company_key, report_id) as is_latest
    from items
    where item like '%cash' or item like '%securities' or item = 'total_assets'
    window sheet as (partition by company_key, report_id, unit, period_end)
),

liquid as (
    -- Cash and securities come from one balance sheet. Where its face was found, the notes add nothing to it.
    select *, 'cash' in present and list_has_any(present, ['current_securities', 'listed_securities']) as itemised
    from balances
    where case
        when has_face and not on_balance_sheet then false
        when item = 'cash_and_securities' then not itemised
        when item in ('cash', 'current_securities') then itemised or 'cash_and_securities' not in present
        when item = 'all_securities'
            then not list_has_any(present, ['current_securities', 'noncurrent_securities', 'cash_and_securities'])
        else item in ('listed_securities', 'noncurrent_securities')
    end
),

liquidity as (
    select
        company_key, report_id, source, form, accession, valid_from, unit, period_start, period_end,
        'liquidity' as measure,
        list_sum(list(value order by terms)) as value,
        string_agg(terms, ' ' order by item not like 'cash%', item) as terms,
        first(locator order by item not like 'cash%', item) as locator,
        {{ combined_class('list(claim_class)') }} as claim_class,
        bool_or(stand_in) as stand_in,
        -- Only a source that shows every tag, and a whole balance sheet for the date, can confirm that there are none.
        not bool_or(item <> 'cash' or has_face) and bool_or(
            source = 'table' or notes_show_securities or not (is_latest or 'total_assets' in present)
        ) as lower_bound
    from liquid
    group by all
    having bool_or(item like 'cash%')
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
    where item not like '%securities'
)
