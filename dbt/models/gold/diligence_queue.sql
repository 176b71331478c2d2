{#- The ways from a holding to what an event is about, each with its closeness. `~` follows an edge backwards. -#}
{%- set mechanism, target = 'develops has_mechanism ~has_mechanism', 'develops acts_on ~acts_on' -%}
{%- set routes = [
    ('', 'the holding itself', 1.0),
    ('develops', 'its drug', 1.0),
    ('sponsors', 'its trial', 1.0),
    ('collaborates_on', 'a shared trial', 0.8),
    ('develops ~tests', 'a trial of its drug', 0.8),
    ('develops ~has_comparator', 'a trial against its drug', 0.7),
    (mechanism, 'a drug with the same mechanism', 0.6),
    (mechanism ~ ' ~tests', 'a trial of the same mechanism', 0.6),
    (target, 'a drug with the same target', 0.5),
    (target ~ ' ~tests', 'a trial of the same target', 0.5),
    ('sponsors tests', 'a drug in its trial', 0.5),
    ('sponsors has_comparator', 'a comparator in its trial', 0.4),
    ('is_target_in ~is_acquirer_in', 'a party to its deal', 0.5),
    ('is_acquirer_in ~is_target_in', 'a party to its deal', 0.5),
    ('develops ~develops', 'a company with the same drug', 0.5),
    ('sponsors ~collaborates_on', 'a partner in a trial', 0.4),
    ('collaborates_on ~sponsors', 'a partner in a trial', 0.4),
    (mechanism ~ ' ~develops', 'a company with the same mechanism', 0.3),
    (target ~ ' ~develops', 'a company with the same target', 0.25),
] -%}
{%- set longest_route = 4 -%}

with routes as (
    select unnest({{ routes | map('first') | list }}) as route
),

steps as (
    select triple_id, subject_id as here, predicate as step, object_id as there from {{ ref('triples') }}
    union all
    select triple_id, object_id, '~' || predicate, subject_id from {{ ref('triples') }}
),

turns as (
    select distinct array_to_string(words[:n - 1], ' ') as route, words[n] as step
    from (select string_split(route, ' ') as words, unnest(range(1, len(words) + 1)) as n from routes)
),

walk_0 as (
    select distinct company_key, '' as route, ['company:' || company_key] as nodes, []::varchar[] as triple_ids
    from {{ ref('holdings') }}
    where company_key is not null
),

{% for hops in range(1, longest_route + 1) -%}
walk_{{ hops }} as (
    select
        company_key, trim(walk.route || ' ' || steps.step) as route,
        list_append(nodes, there) as nodes, list_append(triple_ids, triple_id) as triple_ids
    from walk_{{ hops - 1 }} as walk
    inner join turns on turns.route = walk.route
    inner join steps on steps.here = walk.nodes[-1] and steps.step = turns.step
    where not list_contains(walk.nodes, there)
    -- One way to each node is enough, and keeps a crowded mechanism from multiplying the rows.
    qualify row_number() over (partition by company_key, walk.route, steps.step, there order by walk.triple_ids) = 1
),

{% endfor -%}

reach as (
    select
        company_key, nodes[-1] as node_id, nodes[2] as first_id, triple_ids,
        case route {% for route, words, _ in routes %} when '{{ route }}' then '{{ words }}' {% endfor %} end as connection,
        case route {% for route, _, weight in routes %} when '{{ route }}' then {{ weight }}::double {% endfor %} end as closeness
    from (
        {% for hops in range(longest_route + 1) -%}
        select * from walk_{{ hops }} {{ 'union all' if not loop.last }}
        {% endfor %}
    ) as walks
    where route in (select route from routes)
),

events as {{ diligence_events() }},

-- A null drug stands for all of the holding's drugs.
crowding as (
    select
        walk_0.company_key, own.there as drug_id,
        count(distinct developer.there) filter (developer.there <> own.here) as companies
    from walk_0
    inner join steps as own on own.here = walk_0.nodes[1] and own.step = 'develops'
    inner join steps as works on works.here = own.there and works.step = 'has_mechanism'
    inner join steps as alike on alike.here = works.there and alike.step = '~has_mechanism'
    inner join steps as developer on developer.here = alike.there and developer.step = '~develops'
    group by grouping sets ((walk_0.company_key, own.there), (walk_0.company_key))
),

calendar as (
    select company_key, count(catalyst_id) as catalysts, min(expected_date) as next_catalyst
    from {{ ref('fact_catalyst') }}
    where earliest_date <= {{ as_of() }} + 90 and latest_date >= {{ as_of() }}
    group by company_key
),

touched as (
    select reach.* exclude (node_id), events.* exclude (node_id, travels)
    from reach inner join events using (node_id)
    where travels or len(triple_ids) = 0
    -- A deal or a trial is news under each of its companies, and enters once.
    qualify row_number() over (
        partition by company_key, locator, summary, published_at
        order by len(triple_ids) > 0, closeness desc, materiality desc, len(triple_ids), triple_ids, event_id
    ) = 1
),

factors as (
    select
        touched.company_key, companies.ticker, event_id, kind, about, summary, published_at, connection, triple_ids,
        materiality, closeness,
        pow(0.5, ({{ as_of() }} - published_at) / 30) as freshness,
        crowding.companies as mechanism_neighbours,
        ownership_tier,
        coalesce(catalysts, 0) as catalysts_in_90_days,
        next_catalyst, locator, quote, claim_class
    from touched
    left join (select company_key, ticker from {{ ref('companies') }}) as companies using (company_key)
    left join (select company_key, ownership_tier from {{ visible('metrics') }}) as metrics using (company_key)
    left join calendar using (company_key)
    left join crowding
        on crowding.company_key = touched.company_key
        and coalesce(crowding.drug_id, '') = if(starts_with(first_id, 'drug:'), first_id, '')
)

select
    materiality * closeness * freshness * (
        1 + least(coalesce(mechanism_neighbours, 0), 5) / 5 + coalesce(ownership_tier, 0) / 2 + least(catalysts_in_90_days, 1)
    ) / 4 as priority,
    *
from factors
