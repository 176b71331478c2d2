{% set kinds = "['gross_sales', 'product_sales', 'revenue']" %}

with stated as (from {{ visible('reserves') }}),

-- A report's own sales are on the same basis as its reserves. The store's revenue stands in where it has none.
sales as (
    select doc_id, company_key, segment, nature as basis, unit, period_start, period_end, value, locator
    from stated where nature in {{ kinds }}
    union all
    select null, company_key, null, measure, unit, period_start, period_end, value, locator
    from (from {{ visible('facts') }} union all by name from {{ visible('quarters') }}) where measure = 'revenue'
)

select
    stated.* exclude (valid_from, position, printed, notation, scale),
    ticker,
    stated.valid_from as published_at,
    sales.value as sales,
    if(sales.segment is null, sales.basis, 'segment_sales') as sales_basis,
    sales.period_start as sales_start,
    sales.locator as sales_locator,
    if(stated.period_start is null, null, stated.value / sales.value) as share_of_sales,
    if(stated.period_start is null, stated.value / sales.value * (sales.period_end - sales.period_start + 1), null) as days_of_sales
from stated
left join {{ ref('companies') }} as companies using (company_key)
left join sales
    on sales.company_key = stated.company_key and sales.unit = stated.unit and sales.value > 0
    and coalesce(sales.doc_id, stated.doc_id) = stated.doc_id
    and (sales.segment is null or sales.segment = stated.segment)
    and (sales.basis <> 'gross_sales' or stated.nature = 'provision')
    and abs(sales.period_end - stated.period_end) <= 10
    and (stated.period_start is null or abs(sales.period_start - stated.period_start) <= 10)
where stated.nature not in {{ kinds }}
qualify row_number() over (
    partition by stated.figure_id
    order by sales.doc_id is null, sales.segment is null, list_position({{ kinds }}, sales.basis), sales.period_start desc, sales.locator
) = 1
