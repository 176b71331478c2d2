"""Assets side by side: the rows of the comparison, what keeps them apart, and any head-to-head trial."""

import re
from collections.abc import Sequence

from assay.evidence import drugs, endpoints, gate, indications
from assay.model.errors import AssayError
from assay.research.comparability import warnings
from assay.research.head_to_head import Drug, head_to_head
from assay.store.snapshot import Row, Snapshot

LINES = {
    "1L": r"1l?|1st|first|front",
    "2L+": r"2l?|2nd|second",
    "3L+": r"3l?|3rd|third",
    "neoadjuvant": r"neo ?adjuvant",
    "adjuvant": r"adjuvant",
    "maintenance": r"maintenance",
}
_ROWS = """
    FROM gold.comparison WHERE $1 OR drug_key IN (SELECT unnest($2::VARCHAR[]))
    ORDER BY estimate IS NULL, indication, endpoint, line, drug, nct_id, arm, cohort
"""


def compare(
    snapshot: Snapshot,
    names: Sequence[str] = (),
    *,
    indication: str | None = None,
    line: str | None = None,
    mechanism: str | None = None,
    endpoint: str | None = None,
) -> Row:
    """`rows`, `warnings` and, for exactly two drugs, `head_to_head`, which the filters do not narrow."""
    asked = [find_drug(snapshot, name) for name in names]
    if len(asked) != 2 and (unknown := [drug.name for drug in asked if not drug.keys]):
        raise AssayError(f"the store knows no drug called {' or '.join(unknown)}")
    rows = snapshot.rows(_ROWS, [not asked, [key for drug in asked for key in drug.keys]])
    if indication:
        rows = [row for row in rows if _treats(row["indication"] or "", indication)]
    if line:
        wanted = _line(line)
        rows = [row for row in rows if wanted in (row["line"] or "").split("; ")]
    if mechanism:
        spelt = r"\W?".join(re.findall(r"[^\W_]", mechanism))
        rows = [row for row in rows if re.search(rf"(?i)\b{spelt}\b", row["mechanism"] or "")]
    if endpoint:
        rows = _measuring(rows, endpoint)
    places = [(row["locator"], row["quote"]) for row in rows]
    cited = gate.cite(snapshot, dict.fromkeys(places))
    rows = [row | cited[row["locator"]] for row in rows]
    return {
        "rows": rows,
        "warnings": warnings(rows),
        "head_to_head": head_to_head(snapshot, *asked) if len(asked) == 2 else None,
    }


def find_drug(snapshot: Snapshot, name: str) -> Drug:
    """By a generic, a brand or a code name."""
    spellings = [drugs.spelling(name.encode(errors="replace").decode())]
    for wanted in (spellings, sorted(drugs.Drugs().names(spellings[0]))):
        found = snapshot.rows(
            "SELECT DISTINCT drug_key FROM gold.drug_names WHERE spelling IN (SELECT unnest(?::VARCHAR[]))", [wanted]
        )
        if found:
            break
    return Drug(name, frozenset(row["drug_key"] for row in found))


def _treats(listed: str, typed: str) -> bool:
    """Lung cancer takes in NSCLC, but small cell lung cancer does not."""
    held = listed.split("; ")
    if known := indications.split(typed)[0]:
        return (
            bool({*held, *map(indications.BROADER.get, held)} & set(known))
            or known == [indications.SOLID_TUMOURS] == held
        )
    spelt = [indications.plain(name) for each in held for name in (each, indications.BROADER.get(each, ""))]
    return any(f" {indications.plain(typed)}" in f" {name}" for name in spelt)


def _line(typed: str) -> str:
    for line, pattern in LINES.items():
        if re.fullmatch(rf"(?:{pattern})(?: ?line)?", indications.plain(typed)):
            return line
    raise AssayError(f"{typed!r} is not a line of therapy. Write one of {', '.join(LINES)}")


def _measuring(rows: list[Row], typed: str) -> list[Row]:
    for spelt in (typed, typed.upper()):
        name, scale = endpoints.registered(spelt)
        if scale != "own":
            return [row for row in rows if row["endpoint"] == name]
    return [row for row in rows if f" {indications.plain(typed)}" in f" {indications.plain(row['endpoint'] or '')}"]
