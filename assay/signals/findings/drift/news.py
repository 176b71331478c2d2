"""The few changes of each report that an analyst should see."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
from rapidfuzz import fuzz, process

from assay.signals.findings.drift.dates import dates
from assay.signals.findings.drift.words import telling
from assay.signals.timelines import records

Row = dict[str, Any]

_WORTH_READING = 0.45
_MOST_FOR_A_REPORT = 8
_MOST_FOR_A_REASON = 3
# Whatever else a report brings, these are shown.
_URGENT = 0.75
_SAME_WORDS, _SAME_MATTER = 85, 80
_LONGEST_PASSAGE = 6
_KEPT = (
    "company_key doc_id valid_from claim_class kind summary materiality before_value value before_locator before_quote"
)


def find(drift: pd.DataFrame) -> Iterator[Row]:
    """What risk factors and MD&A say that the report before did not, or no longer say, ranked by what it means."""
    for _, of_company in drift.sort_values(["valid_from", "doc_id", "section", "change_no"]).groupby("company_key"):
        earlier: list[Row] = []
        for _, of_report in of_company.groupby("doc_id", sort=False):
            rows = records(of_report)
            yield from (_finding(lead, rows) for lead in _leads(rows, earlier))
            earlier = [*earlier, *rows]


def _leads(rows: list[Row], earlier: list[Row]) -> list[Row]:
    """The weightiest sentence of each passage and of each topic."""
    leads: list[Row] = []
    seen: set[object] = set()
    for row in sorted(rows, key=lambda row: -row["materiality"]):
        if row["materiality"] < _WORTH_READING:
            break
        marks = {(row["section"], row["passage_no"]), row["topic"] and (row["topic"], row["kind"] == "removed")} - {
            None
        }
        alike = sum(lead["reason"] == row["reason"] for lead in leads)
        has_room = len(leads) < _MOST_FOR_A_REPORT and alike < _MOST_FOR_A_REASON + (row["reason"] == "event")
        # An annual report is compared with last year's, and so meets again what the quarters between have brought.
        if _repeats(row, earlier):
            seen.add((row["section"], row["passage_no"]))
        elif not marks & seen and (has_room or row["materiality"] >= _URGENT) and not _echoes(row, leads):
            leads.append(row)
            seen |= marks
    return leads


def _echoes(row: Row, leads: list[Row]) -> bool:
    """A report says much twice: in its overview and under liquidity, or as a risk and in MD&A."""
    alike = (lead for lead in leads if lead["reason"] == row["reason"] and lead["value"] == row["value"])
    return any(fuzz.token_set_ratio(_words(row), _words(lead)) >= _SAME_MATTER for lead in alike)


def _repeats(row: Row, earlier: list[Row]) -> bool:
    """Whether a report since the one that it is compared with made the same change."""
    since = next((each["valid_from"] for each in earlier if each["doc_id"] == row["old_doc_id"]), None)
    between = [
        each
        for each in earlier
        if each["doc_id"] != row["old_doc_id"]
        and (since is None or each["valid_from"] >= since)
        and (each["kind"] == "removed") == (row["kind"] == "removed")
    ]
    words = list(map(_words, between))
    alike = process.extract(_words(row), words, scorer=fuzz.ratio, score_cutoff=_SAME_WORDS, limit=None)
    return any(_same_news(row, between[index]) for *_, index in alike)


def _same_news(row: Row, other: Row) -> bool:
    """A sentence can come back nearly as it was, with another amount or date, or with its risk come true."""
    if row["reason"] == "amount":
        return telling(_words(row)) == telling(_words(other)) or row["value"] == other["value"] is not None
    if row["reason"] == "date":
        return [when[:2] for when in dates(_words(row))][-1:] == [when[:2] for when in dates(_words(other))][-1:]
    is_turn = row["reason"] in ("became fact", "negation", "event")
    return not is_turn or other["reason"] == row["reason"] or set(telling(_words(row))) <= set(telling(_words(other)))


def _words(row: Row) -> str:
    return str(row["new_text"] or row["old_text"])


def _finding(lead: Row, rows: list[Row]) -> Row:
    passage = [row for row in rows if (row["section"], row["passage_no"]) == (lead["section"], lead["passage_no"])]
    start = max(0, passage.index(lead) - _LONGEST_PASSAGE + 1)
    shown = passage[start : start + _LONGEST_PASSAGE]
    before, after = (" ".join(row[side] for row in shown if row[side]) or None for side in ("old_text", "new_text"))
    # What is no longer there can only be cited where it was.
    cited = "before_" if lead["kind"] == "removed" else ""
    return {name: lead[name] for name in _KEPT.split()} | {
        "about": [lead["doc_id"], lead["section"], lead["old_text"], lead["new_text"]],
        "before": before,
        "after": after,
        "locator": lead[f"{cited}locator"],
        "quote": lead[f"{cited}quote"],
    }
