"""What lies ahead for some companies, or for a person's holdings."""

from collections.abc import Sequence
from datetime import date, timedelta
from typing import NamedTuple, get_args

from assay.evidence import gate
from assay.evidence.lookup import find_company
from assay.model.catalysts import EventType
from assay.model.errors import AssayError
from assay.store.snapshot import Row, Snapshot

EVENT_TYPES: tuple[str, ...] = get_args(EventType)
_LONGEST = timedelta(days=36_500)

_AHEAD = """
    SELECT ticker, company, nct_id, drug, mechanism, fact.*
    FROM gold.fact_catalyst AS fact
    LEFT JOIN gold.companies USING (company_key)
    LEFT JOIN (SELECT trial_key, nct_id FROM gold.dim_trial) USING (trial_key)
    LEFT JOIN (SELECT program_key, drug FROM gold.dim_program) USING (program_key)
    LEFT JOIN (SELECT mechanism_key, mechanism FROM gold.dim_mechanism) USING (mechanism_key)
    WHERE latest_date >= $1 AND earliest_date <= $2 AND event_type IN $3 AND ($4 OR list_contains($5, company_key))
    ORDER BY expected_date, confidence DESC, ticker, catalyst_id
"""


class Calendar(NamedTuple):
    rows: list[Row]
    notes: list[str]
    """Whose catalysts these are, and what the store cannot tell."""


def catalysts(
    snapshot: Snapshot,
    companies: Sequence[str] = (),
    *,
    days: int = 90,
    holdings: bool | None = None,
    types: Sequence[str] = (),
) -> Calendar:
    """With no company and no word on `holdings`, those of the holdings if there are any, and else everyone's."""
    if unknown := set(wanted := [name.strip().lower() for name in types]) - set(EVENT_TYPES):
        raise AssayError(f"there is no event type {min(unknown)!r}. Choose from {', '.join(EVENT_TYPES)}")
    if companies and holdings is not None:
        raise AssayError("name companies, or give --holdings or --all, but not both")
    if not 0 <= days <= _LONGEST.days:
        raise AssayError(f"the days must be from 0 to {_LONGEST.days:,}")
    chosen, notes = _chosen(snapshot, companies, holdings)
    keys = [row["company_key"] for row in chosen or [] if row["company_key"]]
    last_day = horizon(snapshot.as_of, days)
    rows = snapshot.rows(_AHEAD, [snapshot.as_of, last_day, wanted or list(EVENT_TYPES), chosen is None, keys or [""]])
    cited = gate.cite(snapshot, ((row["locator"], row["quote"]) for row in rows))
    rows = [row | {"citation": cited[row["locator"]]["citation"]} for row in rows]
    if not rows:
        notes.append(f"the store knows no catalyst from {snapshot.as_of} to {last_day}")
    return Calendar(rows, notes + _gaps(snapshot, chosen))


def horizon(as_of: date, days: int) -> date:
    return as_of + min(timedelta(days=days), date.max - as_of)


def _chosen(snapshot: Snapshot, companies: Sequence[str], holdings: bool | None) -> tuple[list[Row] | None, list[str]]:
    if companies:
        return [find_company(snapshot, name) for name in companies], []
    if holdings is False:
        return None, []
    if held := snapshot.rows("FROM gold.holdings ORDER BY ticker"):
        return held, [f"these are for the {len(held):,} holding{'s' * bool(held[1:])} in {held[0]['name']}"]
    advice = f"no holdings are imported for {snapshot.as_of}. Import a table with a ticker column"
    if holdings:
        raise AssayError(advice)
    return None, [f"{advice}. These are every company's catalysts"]


def _gaps(snapshot: Snapshot, chosen: list[Row] | None) -> list[str]:
    """An empty calendar must not pass for a quiet one."""
    covered = snapshot.rows(
        """SELECT company_key FROM gold.fact_catalyst UNION SELECT company_key FROM gold.dim_trial
           UNION SELECT company_key FROM gold.documents WHERE page_count > 0 AND kind NOT IN ('call', 'label')"""
    )
    read = {row["company_key"] for row in covered}
    keys = {row["company_key"] for row in chosen or []}
    failed = snapshot.rows("SELECT title, company_key FROM gold.unread WHERE detector = 'catalysts'")
    gaps = {
        "this store does not know": [row["ticker"] for row in chosen or [] if not row["company_key"]],
        "this store has no filing or study of": [
            row["ticker"] or row["company"] for row in chosen or [] if row["company_key"] not in {*read, None}
        ],
        "no dates could be read from": [row["title"] for row in failed if chosen is None or row["company_key"] in keys],
    }
    return [f"{lack} {', '.join(sorted(map(str, names)))}" for lack, names in gaps.items() if names]
