{% set lines = 'Segments|Subsegment|ReportingUnit|BusinessUnit|Franchise|Therapeutic|Products?(Or|And)Service' %}

with flows as (
    select
        *,
        -- Each list has the fullest measure first.
        list_position([
            'Revenues', 'Revenue', 'RevenueFromContractWithCustomerExcludingAssessedTax',
            'RevenueFromContractWithCustomerIncludingAssessedTax', 'RevenueFromContractsWithCustomers',
            'RevenueFromSaleOfGoods', 'SalesRevenueNet', 'SalesRevenueGoodsNet'
        ], split_part(concept, ':', 2)) as revenue_rank,
        list_position([
            'OperatingIncomeLoss', 'ProfitLossFromOperatingActivities',
            'IncomeLossFromContinuingOperationsBeforeIncomeTaxesExtraordinaryItemsNoncontrollingInterest',
            'IncomeLossFromContinuingOperationsBeforeIncomeTaxesMinorityInterestAndIncomeLossFromEquityMethodInvestments',
            'ProfitLossBeforeTax', 'GrossProfit'
        ], split_part(concept, ':', 2)) as profit_rank,
        value <> 0 and regexp_matches(concept, 'LossFromDiscontinuedOperation|DiscontinuedOperationRevenue') as disposal
    from {{ standing('figures') }}
    where source = 'filing' and period_start is not null and regexp_full_match(unit, '[A-Z]{3}')
        and {{ in_scope('doc_id') }}
),

marked as (
    select *, bool_or(disposal) over (partition by doc_id, period_start, period_end) as discontinued
    from flows
    where coalesce(revenue_rank, profit_rank) is not null or disposal
    qualify bool_or(regexp_matches(dimensions, '{{ lines }}')) over (partition by doc_id)
)

select
    doc_id, company_key, text_id, texts.valid_from, texts.claim_class,
    figure_id, try_cast(split_part(locator, '#p', 2) as integer) as page_no, position,
    if(revenue_rank is null, 'profit', 'revenue') as measure, coalesce(revenue_rank, profit_rank) as preference,
    concept, dimensions, unit, period_start, marked.period_end, value, decimals, scale, discontinued
from marked inner join {{ ref('stg_texts') }} as texts using (doc_id)
where company_key is not null and not disposal and starts_with(locator, doc_id || '#p')
