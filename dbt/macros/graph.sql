{% macro quarantined_triples() -%}
    create schema if not exists quarantine;
    create or replace view quarantine.triples as
    select * exclude (locator, quote, valid_from) from {{ visible('triples') }} where rule is not null
{%- endmacro %}

{#
    Findings and results, with a row for each node that they are about. One that `travels` may reach a holding through
    the graph. Of a company's own news only the gravest does: a rival's inventory says nothing of a holding.
#}
{% macro diligence_events() -%}
    (
        with spellings as (select distinct spelling, drug_key from {{ known('drug_names') }}),

        news as (
            select
                finding_id as event_id, kind, summary, published_at, materiality, locator, quote, claim_class,
                findings.company_key, findings.doc_id, nct_id, drug_key,
                nullif(concat_ws(' ', coalesce(ticker, company), drug), '') as about
            from {{ ref('findings') }} as findings
            left join (select doc_id, nct_id from {{ known('studies') }}) as studies
                on studies.doc_id = coalesce(findings.doc_id, split_part(locator, '#', 1))
            left join spellings on spelling = regexp_replace(lower(drug), '[^\pL\pN]', '', 'g')
            where kind <> 'new_document'
            union all
            (
                select
                    evidence_id, 'result', 'Results of ' || nct_id || ' are reported (' || source_kind || ').',
                    published_on, 0.7::double, locator, quote, claim_class, null, doc_id, nct_id, null, nct_id
                from {{ visible('evidence') }}
                where status = 'standing' and (
                    source_kind <> 'registry'
                    or doc_id not in (select doc_id from {{ ref('findings') }} where kind = 'trial_results')
                )
                qualify row_number() over (partition by doc_id, nct_id order by len(locator), locator, evidence_id) = 1
            )
        ),

        -- The company that is taken over may be one that the registry does not know.
        targets as (
            select 'deal' as kind, split_part(split_part(locator, '#', 1), '-', 1) as doc_id, subject_id
            from {{ ref('triples') }}
            where predicate = 'is_target_in'
        ),

        placed as (
            select
                news.*,
                unnest([coalesce('trial:' || nct_id, 'drug:' || drug_key, subject_id), 'company:' || company_key]) as node_id
            from news left join targets using (kind, doc_id)
        )

        select
            event_id, kind, about, summary, published_at, materiality, locator, quote, claim_class, node_id,
            not starts_with(node_id, 'company:') or coalesce(nct_id, drug_key) is null and (
                kind in ('deal', 'going_concern_doubt')
                or kind in ('subsequent_event', 'added', 'reworded') and regexp_matches(
                    quote, '(?i)\b(placed|imposed|issued|received|lifted|removed)\b[^.]{0,80}(clinical hold|complete response letter)'
                ) and not regexp_matches(quote, '(?i)\b(if|may|might|could)\b [a-z]')
            ) as travels
        from placed
        where node_id is not null
    )
{%- endmacro %}
