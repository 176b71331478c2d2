{# Management's guidance, each statement beside the runway that was computed on the day of its publication. #}
{% macro beside_runway(guidance, metrics) -%}
    (
        select
            guidance.*, balance_sheet_date, liquidity, liquidity_lower_bound, annual_burn,
            cash_runway_years, {{ runs_out('cash_runway_years') }} as runs_out_on,
            ttm_burn, ttm_runway_years, {{ runs_out('ttm_runway_years') }} as ttm_runs_out_on,
            round(case
                when runs_out_on is null or earliest is null then null
                -- More securities could only lengthen the runway.
                when runs_out_on < earliest then if(liquidity_lower_bound, null, earliest - runs_out_on)
                else least(0, latest - runs_out_on)
            end / 30.4375, 1) as gap_months,
            liquidity_terms, quarter_terms, ttm_terms
        from {{ guidance }} as guidance
        left join {{ metrics }} as metrics
            on metrics.company_key = guidance.company_key
            and metrics.valid_from <= guidance.valid_from and guidance.valid_from < coalesce(metrics.valid_to, 'infinity')
    )
{%- endmacro %}

{# A burn of next to nothing would run past the calendar. #}
{% macro runs_out(years) -%} balance_sheet_date + round(if({{ years }} > 100, 100, {{ years }}) * 365.25)::int {%- endmacro %}
