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

{# The aliases that stand for one company. Two can share a name, and then it books nothing to either. #}
{% macro sole_aliases() -%}
    (select alias, min(company_key) as company_key from {{ standing('aliases') }} group by alias having count(*) = 1)
{%- endmacro %}

{% macro shared_aliases() -%}
    (select alias from {{ standing('aliases') }} group by alias having count(*) > 1)
{%- endmacro %}

{# Rows that await a person. One may have no readable company or date, so it casts doubt on any that it does not rule out. #}
{% macro awaiting(table) -%}
    (select doc_id, text from {{ standing('quarantined') }} where table_name = '{{ table }}' and rejected_in is null)
{%- endmacro %}

{% macro may_concern(ticker, cik) -%}
    (
        contains(upper(text), {{ ticker }}) or contains(text, ltrim({{ cik }}, '0'))
        or not regexp_matches(text, '(?i)\b(ticker|symbol|cik):')
    )
{%- endmacro %}
