select texts.doc_id, try_cast(part[2:] as integer) as page_no, printed_page, text, texts.doc_id || '#' || part as locator
-- Readers set the variable. The relative path serves dbt, which checks a view's files when it creates the view.
from read_parquet(coalesce(getvariable('texts'), '../../../texts/*.parquet'), filename = true) as texts
inner join {{ ref('documents') }} as documents
    on documents.doc_id = texts.doc_id and documents.text_id = parse_filename(filename, true)
where starts_with(part, 'p')
