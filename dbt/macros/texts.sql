{#
    Each row of a relation, beside the stored text of every page and row of its `doc_id` and `text_id`.

    Joined on the file's name, DuckDB opens only the files that match. Readers set the variables. The relative path
    serves dbt, which checks a view's files when it creates the view.
#}
{% macro with_texts(relation, doc_id='doc_id') -%}
    (
        select holders.*, texts.part, try_cast(texts.part[2:] as integer) as page_no, texts.printed_page, texts.text
        from read_parquet(coalesce(getvariable('texts'), '../../../texts/*.parquet'), filename = true) as texts
        inner join {{ relation }} as holders
            on texts.doc_id = holders.{{ doc_id }}
            and texts.filename = concat(coalesce(getvariable('text_folder'), '../../../texts'), '/', text_id, '.parquet')
    )
{%- endmacro %}

{% macro with_pages(relation, doc_id='doc_id') -%}
    (from {{ with_texts(relation, doc_id) }} where starts_with(part, 'p'))
{%- endmacro %}
