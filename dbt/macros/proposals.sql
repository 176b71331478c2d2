{% macro quarantined_proposals() -%}
    create schema if not exists quarantine;
    create or replace view quarantine.proposals as
    select * exclude (reading, locator, quote, valid_from) from {{ visible('judged_proposals') }} where status <> 'admitted'
{%- endmacro %}

{# The results that a model proposed. A figure's value cites a decision, so its page is given apart. #}
{% macro proposed_results() -%}
    (
        select row_id as evidence_id, proposed_by, if(kind = 'figures', page_locator, null) as figure_locator
        from {{ ref('proposals') }}
        where kind in ('results', 'figures')
    )
{%- endmacro %}
