"""Gold views as they are stored, in a fixed order, and held to their sources."""

from collections.abc import Mapping, Sequence
from typing import Any

from assay.evidence import gate
from assay.evidence.lookup import find_company
from assay.model.errors import AssayError
from assay.research.changes import spelled
from assay.store.snapshot import Row, Snapshot


def companies(snapshot: Snapshot, names: Sequence[str] = (), limit: int | None = None) -> list[Row]:
    return rows_of(snapshot, "companies", names, {}, "ticker, company_key", limit)


def documents(
    snapshot: Snapshot,
    names: Sequence[str] = (),
    *,
    doc_ids: Sequence[str] = (),
    kinds: Sequence[str] = (),
    forms: Sequence[str] = (),
    limit: int | None = None,
) -> list[Row]:
    among = {"doc_id": doc_ids, "kind": kinds, "upper(form)": [form.upper() for form in forms]}
    return rows_of(snapshot, "documents", names, among, "published_at DESC NULLS LAST, doc_id", limit)


def financials(
    snapshot: Snapshot, names: Sequence[str] = (), measures: Sequence[str] = (), limit: int | None = None
) -> list[Row]:
    wanted = list(map(spelled, measures))
    if wanted:
        held = [row["measure"] for row in snapshot.rows("SELECT DISTINCT measure FROM gold.financials ORDER BY 1")]
        if held and (absent := set(wanted) - set(held)):
            raise AssayError(f"no {min(absent)} was reported by {snapshot.as_of}. The store has {', '.join(held)}")
    order = "ticker, company_key, measure, period_end DESC"
    rows = rows_of(snapshot, "financials", names, {"measure": wanted}, order, limit)
    evidence = gate.verify(snapshot, (row["terms"] for row in rows))
    for row in rows:
        gate.check(snapshot, f"{row['ticker']}'s {row['measure']}", row["value"], gate.total(row["terms"], evidence))
    return rows


def drift(
    snapshot: Snapshot,
    names: Sequence[str] = (),
    *,
    doc_ids: Sequence[str] = (),
    kinds: Sequence[str] = (),
    limit: int | None = None,
) -> list[Row]:
    order = "published_at DESC, new_doc_id, materiality DESC, section, change_no"
    rows = rows_of(snapshot, "drift", names, {"new_doc_id": doc_ids, "kind": kinds}, order, limit)
    gate.cite(snapshot, ((row[f"{side}locator"], row[f"{side}quote"]) for row in rows for side in ("before_", "")))
    return rows


def rows_of(
    snapshot: Snapshot,
    view: str,
    names: Sequence[str],
    among: Mapping[str, Sequence[Any]],
    order: str,
    limit: int | None,
) -> list[Row]:
    keys = [find_company(snapshot, name)["company_key"] for name in names]
    applied = {f"{column} IN ?": list(values) for column, values in {"company_key": keys, **among}.items() if values}
    query = f"FROM gold.{view} WHERE {' AND '.join(applied) or 'true'} ORDER BY {order} LIMIT ?"
    return snapshot.rows(query, [*applied.values(), limit])
