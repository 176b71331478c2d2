"""The sources still say what the store cites them for."""

from collections.abc import Iterator
from typing import Any

from assay.checks.inspection import Inspection
from assay.evidence import gate
from assay.model.checks import Failure
from assay.model.derived import Measured
from assay.model.errors import Unreadable, Unverified
from assay.model.locator import Passage
from assay.model.table import Table
from assay.model.tables import PRINTED, TABLES
from assay.store import bronze, texts

_DOCUMENTS_AT_ONCE, _CLAIMS_AT_ONCE = 50, 100_000


def bronze_is_intact(inspection: Inspection) -> Iterator[Failure]:
    """Each raw file that has been touched since the last snapshot still has the hash under which it was stored."""
    for sha256, entries in bronze.ledger(inspection.home).items():
        if not entries[-1].withdrawn and bronze.touched(inspection.home, sha256, inspection.since):
            try:
                bronze.get(inspection.home, sha256)
            except Unreadable as error:
                yield inspection.failure(
                    "bronze_is_intact", None, entries[0].name, f"the hash {sha256}", f"that {error}"
                )


def citations_hold(inspection: Inspection) -> Iterator[Failure]:
    """Every new number is read again at its locator, every other locator resolves, and every quote stands there."""
    numbers = [
        f"SELECT '{table.name}', locator, position, printed, notation, scale, value FROM {inspection.fresh(table)}"
        for table in PRINTED
    ]
    # A fact's locator is that of one of its figures, which `terms_add_up` checks.
    places = [
        f"SELECT DISTINCT '{table.name}', {side}locator, {_quoted(table, side)} "
        f"FROM {inspection.fresh(table)} WHERE {side}locator NOT NULL"
        for table in TABLES
        for side in ("", "before_")
        if f"{side}locator" in table.docs and table not in PRINTED + Measured.tables()
    ]
    try:
        for name, locator, passage, claim in _read(inspection, numbers):
            if problem := gate.fault(passage, *claim):
                yield inspection.failure(
                    "citations_hold", None, f"{name} {locator}", f"{claim[-1]:,}", f"that {problem}", locator
                )
        for name, locator, passage, claim in _read(inspection, places):
            if problem := gate.quote_fault(passage, *claim):
                yield inspection.failure(
                    "citations_hold", None, f"{name} {locator}", "what is cited", f"that {problem}", locator
                )
    except Unverified as error:
        yield inspection.failure("citations_hold", None, "texts", "files as they were written", f"that {error}")


def _quoted(table: Table, side: str) -> str:
    """The columns of a row's quote, and of its number if no figure or formula stands behind that."""
    quote, value, terms, formula = (
        name if name in table.docs else "NULL" for name in (f"{side}quote", f"{side}value", f"{side}terms", "formula")
    )
    return f"{quote}, CASE WHEN {terms} IS NULL AND {formula} IS NULL THEN {value}::DOUBLE END"


def _read(inspection: Inspection, selects: list[str]) -> Iterator[tuple[str, str, Passage | None, list[Any]]]:
    """Each row of a table's name, a locator and a claim, with the text at that locator."""
    con = inspection.con
    con.execute(
        f"""CREATE OR REPLACE TEMP TABLE claims AS
            SELECT dense_rank() OVER (ORDER BY text_id) // {_DOCUMENTS_AT_ONCE}
                + row_number() OVER (ORDER BY text_id) // {_CLAIMS_AT_ONCE} AS batch, text_id, claim.*
            FROM ({" UNION ALL ".join(selects)}) AS claim (name, locator)
            LEFT JOIN (FROM silver.documents WHERE recorded_to IS NULL) ON doc_id = split_part(locator, '#', 1)"""
    )
    for (batch,) in con.execute("SELECT DISTINCT batch FROM claims ORDER BY 1").fetchall():
        # A page's quotes come together, so that it is split into words once.
        rows = con.execute("SELECT * EXCLUDE (batch) FROM claims WHERE batch = ? ORDER BY locator", [batch]).fetchall()
        passages = texts.get(con, inspection.home, (row[0] for row in rows if row[0]), [row[2] for row in rows])
        yield from ((name, locator, passages.get(locator), claim) for _, name, locator, *claim in rows)
