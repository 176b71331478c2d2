"""No row goes missing: each is kept, a duplicate, quarantined or skipped, and silver holds what was kept."""

from datetime import datetime
from typing import get_args

import duckdb

from assay.model.checks import Failure
from assay.model.locator import FILE_ID_LENGTH
from assay.model.parsed import Sieved

CHECK = "rows_accounted"

_STANDING = " UNION ALL ".join(
    f"SELECT doc_id, '{table}' AS table_name FROM silver.{table} WHERE recorded_to IS NULL"
    for table in get_args(Sieved)
)
# A file is looked at if any row of it was written or closed, so that losing one is itself a reason to look.
_TOUCHED = " UNION ".join(
    f"""SELECT left(doc_id, {FILE_ID_LENGTH}) FROM silver.{table}
        WHERE greatest(recorded_from, recorded_to) > coalesce($1::TIMESTAMPTZ, '-infinity')"""
    for table in ("files", "row_counts", "quarantined", *get_args(Sieved))
)
_COUNTS = f"""
    SELECT name, doc_id, table_name, rows_in, kept + duplicates + quarantined + skipped,
           coalesce(records, 0), coalesce(in_silver, 0), coalesce(quarantined, 0), coalesce(in_quarantine, 0)
    FROM (FROM silver.row_counts WHERE recorded_to IS NULL)
    FULL JOIN (SELECT *, count(*) AS in_silver FROM ({_STANDING}) GROUP BY ALL) USING (doc_id, table_name)
    FULL JOIN (
        SELECT doc_id, table_name, count(*) AS in_quarantine
        FROM silver.quarantined WHERE recorded_to IS NULL GROUP BY ALL
    ) USING (doc_id, table_name)
    LEFT JOIN (SELECT doc_id AS file_id, name FROM silver.files WHERE recorded_to IS NULL)
        ON file_id = left(doc_id, {FILE_ID_LENGTH})
    WHERE left(doc_id, {FILE_ID_LENGTH}) IN ({_TOUCHED})
        -- Most documents name their company, and an SPL is one label, without having rows of them.
        AND (rows_in NOT NULL OR table_name NOT IN ('identities', 'label_documents'))
    ORDER BY ALL
"""


def unaccounted(con: duckdb.DuckDBPyConnection, since: datetime | None) -> list[Failure]:
    """Where the counts of the files recorded since then do not add up, or are not what stands in silver."""
    failures = []
    for name, doc_id, table, rows_in, rows_out, records, in_silver, quarantined, in_quarantine in con.execute(
        _COUNTS, [since]
    ).fetchall():
        comparisons = {
            "rows kept, duplicate, quarantined or skipped": (rows_in, rows_out),
            f"rows in silver.{table}": (records, in_silver),
            f"rows in quarantine.{table}": (quarantined, in_quarantine),
        }
        failures += [
            Failure(check=CHECK, subject=f"{name} ({doc_id})", expected=f"{expected:,} {what}", observed=f"{found:,}")
            for what, (expected, found) in comparisons.items()
            if expected != found
        ]
    return failures
