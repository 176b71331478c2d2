"""A company's reported values, with every version of each that was public by the reader's date."""

from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter

from assay.evidence import gate
from assay.model.errors import AssayError
from assay.model.locator import split_terms
from assay.store.snapshot import Row, Snapshot


def facts(snapshot: Snapshot, company: Row, measures: Sequence[str] = (), *, restated: bool = False) -> list[Row]:
    rows = chosen(snapshot, versions(snapshot, company), measures, restated=restated)
    cite(snapshot, rows)
    return [{name: value for name, value in row.items() if name != "terms"} for row in rows]


def versions(snapshot: Snapshot, company: Row) -> list[Row]:
    """No row may be shown before it has been through `cite`."""
    return snapshot.rows(
        """SELECT *, valid_to IS NULL AS current, row_number() OVER (period ORDER BY valid_from) AS version,
                  count(DISTINCT value) OVER period > 1 AS restated
           FROM gold.facts WHERE company_key = ?
           WINDOW period AS (PARTITION BY measure, unit, period_start, period_end)
           ORDER BY measure, period_end, period_start DESC, unit, valid_from, terms""",
        [company["company_key"]],
    )


def chosen(snapshot: Snapshot, rows: list[Row], measures: Sequence[str], *, restated: bool) -> list[Row]:
    on_hand = sorted({row["measure"] for row in rows})
    wanted = {measure.strip().lower().replace("-", "_").replace(" ", "_") for measure in measures}
    if on_hand and (absent := wanted - set(on_hand)):
        raise AssayError(f"no {absent.pop()} was reported by {snapshot.as_of}. The store has {', '.join(on_hand)}")
    return [row for row in rows if (not wanted or row["measure"] in wanted) and (row["restated"] or not restated)]


def by_period(rows: list[Row]) -> list[list[Row]]:
    """The versions of each value together, the latest period first."""
    periods = groupby(rows, itemgetter("measure", "unit", "period_start", "period_end"))
    return sorted((list(each) for _, each in periods), key=lambda each: each[0]["period_end"], reverse=True)


def cite(snapshot: Snapshot, rows: list[Row]) -> None:
    evidence = gate.verify(snapshot, (row["terms"] for row in rows))
    for row in rows:
        terms = row["terms"]
        gate.check(snapshot, row["measure"], row["value"], gate.total(terms, evidence))
        operands = [(sign, evidence[figure_id]) for sign, figure_id in split_terms(terms)]
        row["formula"] = (
            " ".join(f"{'+-'[sign < 0]} {operand.value:,.15g}" for sign, operand in operands)[2:]
            if operands[1:]
            else None
        )
        row["locators"] = gate.locators([terms], evidence)
        row["citation"] = "; ".join(dict.fromkeys(operand.citation for _, operand in operands))
