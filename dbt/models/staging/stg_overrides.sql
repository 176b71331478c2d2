select overrides.*, retrieved_at from {{ standing('overrides') }} as overrides inner join {{ standing('files') }} as files using (doc_id)
