{#
    The stored text of every page and row. Readers set the variable. The relative path serves dbt, which checks a
    view's files when it creates the view.
#}
{% macro texts() -%}
    (
        select * exclude (filename), parse_filename(filename, true) as text_id
        from read_parquet(coalesce(getvariable('texts'), '../../../texts/*.parquet'), filename = true)
    )
{%- endmacro %}
