with protected as (
    select
        exclusivity.* exclude (drug_key, valid_from),
        list(drug_key order by drug_key) as drug_keys,
        string_agg(drug, ' + ' order by drug) as drug
    from {{ visible('exclusivity') }} as exclusivity left join {{ known('drugs') }} using (drug_key)
    group by all
),

brands as (
    select
        brand_key,
        split_part(brand_key, ' ', 1) as family,
        coalesce(protected.brand, medicare.brand) as brand,
        coalesce(drug, lower(generic)) as drug,
        company_key as holder_key,
        [protected.claim_class, medicare.claim_class] as classes,
        protected.* exclude (brand_key, brand, drug, company_key, claim_class),
        medicare.* exclude (brand_key, brand, generic, claim_class, valid_from),
        -- A list is drawn up by 1 February, and its prices apply two years later. The first came early.
        case when {{ as_of() }} < date '2023-08-29' and negotiable_from <= date '2023-09-01' then 2026
            else greatest(2027, year(greatest(negotiable_from, {{ as_of() }} + 6) - 32) + 3)
        end as next_price_year
    from protected full join {{ visible('medicare_exposure') }} as medicare using (brand_key)
),

lines as (
    select revenue.* from {{ visible('product_revenue') }} as revenue left join {{ ref('companies') }} using (company_key)
    -- In another industry, a product's name is a coincidence.
    where coalesce(sic, '283') similar to '(283|384|512|873).*' or company_key in (select holder_key from brands)
),

-- A partner has its own line. A report says Darzalex for Darzalex Faspro too.
matches as (
    select brands.brand_key as brand_key, lines.* exclude (brand_key), true as exact
    from brands inner join lines using (brand_key)
    where not coalesce(discontinued, false) or holder_key = company_key
    union all
    select brands.brand_key, lines.* exclude (brand_key), false
    from brands inner join lines on lines.brand_key = family and family <> brands.brand_key
    where not coalesce(discontinued, false) and (holder_key = company_key or holder_key is null and selected_on is not null)
),

sold as (
    select * replace (shared or count(*) over (partition by company_key, label) > 1 as shared)
    from (from matches qualify row_number() over (partition by company_key, brand_key order by exact desc) = 1)
),

parties as (
    select brand_key, company_key from sold
    union
    select brand_key, holder_key from brands
    where (holder_key is not null or brand_key not in (select brand_key from sold))
        and coalesce(loe_basis, presentations) is not null
)

select
    company_key, ticker, company, brand, brand_key, drug, drug_keys,
    coalesce(company_key = holder_key, false) as is_holder,
    applicant, application_type, approved_on, discontinued,
    loe_date, loe_basis, first_substance_expiry, substance_expiry, patent_expiry, exclusivity_expiry, copies, first_copy_on,
    part_b_year, part_b_spending, part_b_spending / nullif(part_b_prior, 0) - 1 as part_b_growth,
    part_d_year, part_d_spending, part_d_spending / nullif(part_d_prior, 0) - 1 as part_d_growth,
    presentations, coalesce(shared_code, false) as shared_code,
    case
        when selected_on is not null then 'selected'
        when discontinued then 'discontinued'
        when copies > 0 then 'copy approved'
        when negotiable_from <= {{ as_of() }} then 'old enough'
        when negotiable_from is not null then 'too new'
    end as negotiation,
    selected_on, price_year, selection_source, negotiable_from,
    case when negotiation in ('old enough', 'too new') then next_price_year end as earliest_price_year,
    label as revenue_line, shared as shared_line, unit, period_start, period_end, revenue, us_revenue, total_revenue,
    revenue / nullif(total_revenue, 0) as revenue_share,
    part_b_prior, part_d_prior, part_b_terms, part_b_prior_terms, part_d_terms, part_d_prior_terms,
    revenue_terms, us_terms, total_terms, brands.locator, locators,
    case when 'synthetic' in classes then 'synthetic' else 'background' end as claim_class
from parties
inner join brands using (brand_key)
left join sold using (brand_key, company_key)
left join {{ ref('companies') }} using (company_key)
