{% macro quarantine_siblings() -%}
    create schema if not exists quarantine;
    {% for table in [
        'figures', 'quotes', 'holdings', 'filing_index', 'identities', 'label_documents', 'studies', 'own_holdings', 'own_deals',
        'fda_products', 'fda_protections', 'medicare_spending', 'press_counts', 'overrides',
    ] %}
    create or replace view quarantine.{{ table }} as
    select * exclude (table_name) from {{ this }} where table_name = '{{ table }}';
    {% endfor %}
{%- endmacro %}
