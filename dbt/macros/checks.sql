{#
    A test selects its failures as (company_key, place, expected, observed, locator). dbt keeps each test as a view,
    so that every run can make it without starting dbt.
#}

{# A table's standing rows, for the companies that are being checked. #}
{% macro checked(table) -%} (from {{ standing(table) }} where {{ in_scope('company_key') }}) {%- endmacro %}

{# One row, with the settings of the run or, when dbt is run by hand, of the last snapshot. #}
{% macro settings() -%}
    (select coalesce(getvariable('settings')::json, arg_max(settings, published_at)) as settings from store.snapshots)
{%- endmacro %}

{% macro setting(name, type) -%} (settings ->> '{{ name }}')::{{ type }} {%- endmacro %}

{% macro differ(a, b) -%}
    coalesce(abs({{ a }} - {{ b }}) > 1e-9 * abs({{ a }}) + 1e-6, ({{ a }} is null) <> ({{ b }} is null))
{%- endmacro %}

{% macro shown(number) -%} coalesce(rtrim(rtrim(format('{:,.4f}', {{ number }}::double), '0'), '.'), 'none') {%- endmacro %}

{# Every number that a document states, with the alias of the company that it is about. #}
{% macro cited() -%}
    (
        select figure_id, subject, value, locator, valid_from, period_end - period_start + 1 as days
        from {{ standing('figures') }}
        union all
        select figure_id, subject, value, locator, valid_from, null from {{ standing('quotes') }}
        union all
        select figure_id, subject, value, locator, valid_from, period_end - period_start + 1
        from {{ standing('reserves') }} inner join (select doc_id, subject from {{ standing('documents') }}) using (doc_id)
        union all
        select figure_id, 'cusip:' || cusip, value, locator, valid_from, null from {{ standing('holdings') }}
    )
{%- endmacro %}

{# Each figure that a derived table cites for a company, and the first day on which it does. #}
{% macro uses() -%}
    {%- set columns = {
        'facts': 'terms',
        'quarters': 'terms',
        'metrics': 'liquidity_terms, quarter_terms, ttm_terms, quote_terms, share_terms, holder_terms',
        'past_years': 'growth_terms, net_loss_terms, revenue_terms',
        'outcomes': 'terms',
        'findings': 'before_terms, terms',
    } -%}
    (
        select place, company_key, term[2:] as figure_id, min(since) as since
        from (
            {% for table, listed in columns.items() %}
            select '{{ table }}' as place, company_key, since, unnest(string_split(terms, ' ')) as term
            from (
                select company_key, terms, min(valid_from) as since
                from (select company_key, valid_from, unnest([{{ listed }}]) as terms from {{ checked(table) }})
                group by all
            )
            {{ 'union all' if not loop.last }}
            {% endfor %}
        )
        group by all
    )
{%- endmacro %}
