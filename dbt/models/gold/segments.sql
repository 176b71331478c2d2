select
    lines.* exclude (valid_from),
    ticker,
    valid_from as published_at,
    -- A later report replaces a period's lines level by level, so that a line that it renamed is not counted twice.
    dense_rank() over (
        partition by company_key, measure, level, unit, period_start, period_end order by valid_from desc, doc_id desc
    ) = 1 as latest
from {{ visible('segment_lines') }} as lines left join {{ ref('companies') }} using (company_key)
