"""How a company's reports differ from one to the next, sentence by sentence."""

from assay.evidence import gate
from assay.store.snapshot import Row, Snapshot

_SIDES = ("before_", "")


def comparisons(snapshot: Snapshot, company_key: str) -> list[Row]:
    """Each section of each report that was compared with an earlier one, the latest first, with its changes counted."""
    return snapshot.rows(
        """WITH counts AS (
               SELECT new_doc_id, section, histogram(kind) AS changes
               FROM gold.drift WHERE company_key = $1 GROUP BY ALL
           ), titles AS MATERIALIZED (SELECT doc_id, title FROM gold.documents WHERE company_key = $1)
           SELECT compared.*, newer.title AS new_title, older.title AS old_title, coalesce(changes, MAP {}) AS changes
           FROM gold.section_similarity AS compared LEFT JOIN counts USING (new_doc_id, section)
           JOIN titles AS newer ON newer.doc_id = new_doc_id JOIN titles AS older ON older.doc_id = old_doc_id
           WHERE company_key = $1 ORDER BY published_at DESC, period_end DESC, new_doc_id, section DESC""",
        [company_key],
    )


def changed_sentences(
    snapshot: Snapshot, new_doc_id: str, item: str | None, kind: str | None, limit: int, offset: int = 0
) -> list[Row]:
    """A report's changes, most material first, each held to its pages."""
    rows = snapshot.rows(
        """FROM gold.drift WHERE new_doc_id = $1 AND ($2 IS NULL OR item = $2) AND ($3 IS NULL OR kind = $3)
           ORDER BY materiality DESC, section DESC, change_no LIMIT $4 OFFSET $5""",
        [new_doc_id, item, kind, limit, offset],
    )
    places = gate.cite(snapshot, ((row[f"{side}locator"], row[f"{side}quote"]) for row in rows for side in _SIDES))
    return [
        row | {f"{side}citation": places.get(row[f"{side}locator"], {}).get("citation") for side in _SIDES}
        for row in rows
    ]
