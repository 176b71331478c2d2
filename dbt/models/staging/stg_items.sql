{% set face_rows = "('listed_securities', 'doubtful_securities')" %}

with preferred as (
    -- Concepts for one item are alternatives, and a total outranks its parts.
    from {{ ref('stg_figures') }}
    qualify rank() over (
        partition by company_key, report_id, item, unit, period_start, period_end
        order by on_balance_sheet desc, case when item not in {{ face_rows }} then preference end, dimensions <> ''
    ) = 1
),

addends as (
    -- A report repeats a number in its notes, often rounded. Only share classes and balance-sheet rows add up.
    from preferred
    qualify row_number() over (
        partition by
            company_key, report_id, item, unit, period_start, period_end, dimensions,
            case when item in {{ face_rows }} then (locator, position) end,
            case when item = 'shares_outstanding' and source <> 'filing' then value end
        -- A corrected number, which cites its decision, outranks the report's own repeats of the wrong one.
        order by starts_with(locator, doc_id), decimals desc nulls first, claim_class = 'background', figure_no
    ) = 1
)

select
    company_key, report_id, source, form, accession, valid_from, item, unit, period_start, period_end,
    list_sum(list(value order by figure_no)) as value,
    string_agg('+' || figure_id, ' ' order by figure_no) as terms,
    arg_min(locator, figure_no) as locator,
    {{ combined_class('list(claim_class)') }} as claim_class,
    min(preference) >= 100 and not bool_or(on_balance_sheet) as stand_in,
    bool_or(on_balance_sheet) as on_balance_sheet
from addends
group by all
