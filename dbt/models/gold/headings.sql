select doc_id, page_no, position, text from {{ visible('headings') }}
