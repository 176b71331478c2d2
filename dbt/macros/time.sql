{# What the store now believes, over all of valid time. Staging builds on this. #}
{% macro standing(table) -%}
    (select * exclude (recorded_from, recorded_to) from {{ source('silver', table) }} where recorded_to is null)
{%- endmacro %}

{# The same, for the companies that are being recomputed. #}
{% macro in_scope(company_key) -%}
    (getvariable('recomputing') is null or {{ company_key }} in (select unnest(getvariable('recomputing')::varchar[])))
{%- endmacro %}

{% macro as_of() -%} coalesce(getvariable('as_of')::date, current_date) {%- endmacro %}

{# A table as the store held it at the reader's moment. Intervals are half-open. #}
{% macro known(table) -%}
    {%- set moment = "coalesce(getvariable('known_at')::timestamptz, now())" -%}
    (
        select * exclude (recorded_from, recorded_to) from {{ source('silver', table) }}
        where recorded_from <= {{ moment }} and (recorded_to is null or {{ moment }} < recorded_to)
    )
{%- endmacro %}

{# The rows that were valid on the reader's date. When they would stop being so was not yet known. #}
{% macro visible(table) -%}
    (
        select * exclude (valid_to) from {{ known(table) }}
        where valid_from <= {{ as_of() }} and (valid_to is null or {{ as_of() }} < valid_to)
    )
{%- endmacro %}

{#
    Turn overlapping candidates into a timeline: on each day, the best candidate for each key.
    A run of days with one value is one version, and keeps the citation with which it began.
#}
{% macro timeline(candidates, key, best_first) -%}
    with keyed as (
        select *, dense_rank() over (order by {{ key }}) as key_no from {{ candidates }}
    ),

    turns as (
        select distinct key_no, unnest([valid_from, valid_to]) as day from keyed
    ),

    winners as (
        select turns.key_no, turns.day, keyed.* exclude (key_no)
        from turns
        left join keyed
            on keyed.key_no = turns.key_no and keyed.valid_from <= day and day < coalesce(keyed.valid_to, 'infinity')
        where day is not null
        qualify row_number() over (partition by turns.key_no, day order by {{ best_first }}) = 1
    ),

    changes as (
        from winners
        window in_time as (partition by key_no order by day)
        qualify value is distinct from lag(value) over in_time or lower_bound is distinct from lag(lower_bound) over in_time
    )

    select
        company_key, measure, unit, period_start, period_end, value, lower_bound, terms, locator, claim_class,
        day as valid_from,
        lead(day) over (partition by key_no order by day) as valid_to
    from changes
    qualify value is not null
{%- endmacro %}

{% macro first_stated_since(days, since) -%}
    coalesce(list_min(list_filter({{ days }}, lambda day: day >= coalesce({{ since }}, day))), 'infinity')
{%- endmacro %}
