select doc_id, page_no, printed_page, text from {{ with_pages(ref('stg_texts')) }} where {{ in_scope('doc_id') }}
