{# The class of a value computed from a list of others: the weakest of them, and at best `derived` if there are several. #}
{% macro combined_class(classes) -%}
    list_filter(
        ['synthetic', 'assumption', 'background', 'derived', 'verified'],
        lambda class: class in {{ classes }} or (class = 'derived' and len({{ classes }}) > 1)
    )[1]
{%- endmacro %}

{# Schemas are named `staging` and `gold`, without dbt's prefix. #}
{% macro generate_schema_name(custom_schema_name, node) -%} {{ custom_schema_name or target.schema }} {%- endmacro %}

{# Options, warrants and notes make no owner. Some managers list a position that they have sold as zero shares. #}
{% macro is_common_holding() -%} (security = 'common' and value > 0 and not secondary) {%- endmacro %}
