"""Whether a document has been overtaken, as far as one snapshot knows."""

import re

from assay.search.periods import periods_in
from assay.search.shelf import KINDS, Shelf, Shelved
from assay.store.snapshot import Row, Snapshot

# The days within which the next report is due: a quarter or a year, and the 50 more that an annual report can take.
# Other documents have no calendar, and a company's next 8-K does not replace its last.
_CALENDAR = {"annual report": 415, "quarterly report": 145, "call": 145}


class Staleness:
    def __init__(self, snapshot: Snapshot, shelf: Shelf) -> None:
        self._snapshot, self._shelf = snapshot, shelf

    def reason(self, document: Shelved, question: str) -> str | None:
        """Why an answer from this document may be out of date."""
        own = document.row
        if document.superseded:
            [label] = self._snapshot.rows(
                "SELECT version FROM gold.labels WHERE current AND set_id = ?", [own["set_id"]]
            )
            return f"the label has a later version, v{label['version']}"
        if document.kind not in _CALENDAR:
            return None
        if later := [report for report in self._reports_like(document) if _follows(report, own)]:
            latest = max(later, key=lambda report: (report["published_at"], "doc_id" in report))
            place = "the store has" if "doc_id" in latest else "the filing index lists"
            return f"{place} a later {latest['form']}, of {latest['published_at']}"
        age, allowed = (self._snapshot.as_of - own["published_at"]).days, _CALENDAR[document.kind]
        if age > allowed and not any(periods_in(question)):
            return f"it is {age:,} days old, and the next report was due within {allowed} days"
        return None

    def _reports_like(self, document: Shelved) -> list[Row]:
        if not document.company_key:
            return []
        held = [other.row for other in self._shelf.of_company[document.company_key] if other.kind == document.kind]
        listed = self._snapshot.rows(
            "SELECT form, period_end, published_at FROM gold.filing_index WHERE company_key = ?", [document.company_key]
        )
        forms, _ = KINDS[document.kind]
        return held + [filing for filing in listed if re.fullmatch(forms, filing["form"])]


def _follows(report: Row, own: Row) -> bool:
    is_newer: bool = report["published_at"] > own["published_at"]
    if not (report["period_end"] and own["period_end"]):
        return is_newer
    # Of one period, only an amendment follows: anything else is another copy of the same report.
    if report["period_end"] == own["period_end"]:
        return is_newer and report["form"].endswith("/A")
    return bool(report["period_end"] > own["period_end"])
