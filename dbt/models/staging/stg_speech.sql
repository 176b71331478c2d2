with turns as (
    from {{ ref('stg_turns') }} where preferred and {{ in_scope('company_key') }}
),

calls as (select distinct doc_id, text_id from turns)

select turns.*, pages.text from turns inner join {{ with_pages('calls') }} as pages using (doc_id, page_no)
