select
    aliases.company_key,
    figures.* exclude (subject, valid_to, printed, notation, scale),
    -- A dataset holds many reports.
    concat_ws('/', doc_id, valid_from, accession, form) as report_id,
    split_part(figure_id, ':', 2)::int as figure_no
from {{ standing('figures') }} as figures
inner join {{ sole_aliases() }} as aliases on aliases.alias = figures.subject
where item is not null and {{ in_scope('company_key') }}
