{#
    Turns, with what another transcript of the call says of a speaker to whom their own gives no post: the half with the
    questions has no list of participants. `transcripts` has doc_id, call_id and valid_from.
#}
{% macro turns_with_shared_roles(turns, transcripts) -%}
    (
        with placed as (
            select
                turns.*, call_id, valid_from,
                lower(strip_accents(speaker[1] || ' ' || string_split(speaker, ' ')[-1])) as person
            from {{ turns }} as turns inner join {{ transcripts }} as transcripts using (doc_id)
        ),

        posts as (
            select distinct doc_id, call_id, valid_from, person, role, affiliation from placed
            where affiliation is not null and not regexp_matches(speaker, '^Un(known|identified)')
        ),

        shared as (
            select own.* exclude (person, role, affiliation), coalesce(posts.role, own.role) as role,
                coalesce(own.affiliation, posts.affiliation) as affiliation
            from placed as own
            left join posts
                on posts.call_id = own.call_id and posts.person = own.person and posts.valid_from <= own.valid_from
                and (own.affiliation is null or own.role = 'unknown')
            qualify row_number() over (partition by own.doc_id, page_no order by posts.doc_id, posts.affiliation) = 1
        )

        select shared.* replace (
            if(shared.role in ('executive', 'host') and asked.role in ('analyst', 'host'), shared.question_page_no, null) as question_page_no
        )
        from shared
        left join shared as asked on asked.doc_id = shared.doc_id and asked.page_no = shared.question_page_no
    )
{%- endmacro %}
