"""The text of the files. A claim and its citation share a line, so that whatever grep finds is cited."""

import json
from collections.abc import Iterable, Mapping
from datetime import date

from assay.model.sentences import Statement
from assay.research.comparability import warnings
from assay.research.folders.drafts import Draft
from assay.research.folders.files import Owner
from assay.research.folders.subjects import Subject
from assay.research.markdown import code, escaped
from assay.research.reports.rendering import excerpts
from assay.store.snapshot import Row, Snapshot

METADATA = "metadata.json"
_MINE = "*Assay writes this file. Keep your notes in files of your own, beside it.*"
_OF_A_TRIAL = ("Drug", "Company", "Mechanism", "Trial", "Indication", "Line", "Population")


def folder(
    subject: Subject, draft: Draft, passed: Mapping[int, Statement | None], dates: Mapping[str, tuple[str, date]]
) -> tuple[dict[str, str], str | None]:
    """Its files, and the date of its newest source. None gives today's date, or all would change each day."""
    files: dict[str, str] = {}
    present: dict[str, Row] = {}
    missing: dict[str, str] = {}
    for name, page in draft.pages.items():
        lines = [f"# {escaped(subject.title)}: {page.title}", "", _MINE]
        told: list[Statement] = []
        for part in page.parts:
            if statements := [said for sentence in part.sentences if (said := passed[id(sentence)])]:
                lines += ["", f"## {escaped(part.heading)}", "", *dict.fromkeys(map(_line, statements))]
                lines += ["", f"*{escaped(part.note)}*"] if part.note else []
                told += statements
        withheld = sum(len(part.sentences) for part in page.parts) - len(told)
        if not told:
            missing[name] = "All of it failed the gate." if withheld else f"The store lacks {page.needs}."
            continue
        lines += ["", f"*Sentences that failed the gate and are left out: {withheld}.*"] if withheld else []
        files[name] = _text(lines)
        present[name] = {
            "statements": len(told),
            "withheld": withheld,
            "synthetic": any(said.claim_class == "synthetic" for said in told),
            "newest": {kind: str(day) for kind, day in sorted(dates[at] for said in told for at in said.locators)},
        }
    # Yesterday's price would make an old balance sheet look fresh.
    days = (day for each in present.values() for kind, day in each["newest"].items() if kind != "quotes")
    newest = max(days, default=None)
    about: Row = {"name": subject.title, "key": subject.key, "newest_source": newest}
    metadata = about | {"files": present, "missing": missing, "gaps": draft.gaps}
    return files | ({METADATA: json.dumps(metadata, indent=2) + "\n"} if files else {}), newest


def _line(said: Statement) -> str:
    label = f"**{escaped(said.label)}:** " if said.label else ""
    quotes = "".join(f" Source: “{escaped(quote)}”" for quote in excerpts(said))
    places = {each.locator: f"{escaped(each.citation)} {code(each.locator)}" for each in said.citations}
    return f"- {label}{escaped(said.text)}{quotes} ({said.claim_class}: {'; '.join(places.values())})"


def _text(lines: Iterable[str]) -> str:
    return "\n".join(lines) + "\n"


def _table(headers: Iterable[str], rows: Iterable[Iterable[str]]) -> list[str]:
    names = list(headers)
    return list(dict.fromkeys(f"| {' | '.join(cells)} |" for cells in (names, ["---"] * len(names), *rows)))


def _cell(*parts: object) -> str:
    return escaped(", ".join(str(part) for part in parts if part))


def comparison(rows: list[Row]) -> str:
    """Of rows that `assets.compare` has cited."""
    order = ("indication", "endpoint", "drug", "nct_id", "arm", "cohort")
    rows = sorted(rows, key=lambda row: [row[name] or "" for name in order])
    reported = [row for row in rows if row["evidence_id"]]
    awaited: dict[tuple[str, str], list[Row]] = {}
    for row in rows:
        if not row["evidence_id"] and row["role"] == "tested":
            awaited.setdefault((row["drug"], row["nct_id"]), []).append(row)
    reasons: dict[str, list[str]] = {}
    for warning in warnings(reported):
        reasons.setdefault(warning["endpoint"] or "Any endpoint", []).append(warning["reason"])
    lines = ["# Assets side by side", "", _MINE, "", "Results of different trials are no head-to-head comparison."]
    if reported:
        headers = (*_OF_A_TRIAL, "Endpoint", "Result", "Maturity", "Not comparable, as", "Source")
        results = (
            [*_trial(row), *_result(row), escaped("; ".join(reasons.get(row["endpoint"], ()))), _source(row)]
            for row in reported
        )
        lines += ["", "## Results", "", *_table(headers, results)]
    if awaited:
        designs = (
            [*_trial(same[0]), _cell(*dict.fromkeys(r["endpoint"] for r in same if r["is_primary"])), _source(same[0])]
            for same in awaited.values()
        )
        lines += ["", "## No result in the store", "", *_table((*_OF_A_TRIAL, "Primary endpoints", "Source"), designs)]
    return _text(lines if reported or awaited else [*lines, "", "The store has no trial of these companies or drugs."])


def _trial(row: Row) -> list[str]:
    return [
        _cell(row["drug"], row["role"] != "tested" and row["role"]),
        _cell(row["ticker"] or row["company"]),
        _cell(row["mechanism"]),
        _cell(row["nct_id"], row["acronym"], (row["phase"] or "").replace("PHASE", "phase ")),
        _cell(row["indication"]),
        _cell(row["line"]),
        _cell(row["enrollment"] and f"n={row['enrollment']}", row["design"], row["biomarker"]),
    ]


def _result(row: Row) -> list[str]:
    cut, months = row["data_cut"], row["follow_up_months"]
    return [
        _cell(row["endpoint"], row["criteria"], row["assessor"], row["timepoint"]),
        _cell(f"“{row['quote']}”", row["proposed_by"] and f"proposed by {row['proposed_by']}"),
        _cell(row["maturity"], cut and f"cut {cut}", months and f"{months:g} months of follow-up"),
    ]


def _source(row: Row) -> str:
    places = dict.fromkeys(row[name] for name in ("locator", "trial_locator", "endpoint_locator") if row[name])
    return f"{row['claim_class']}: {escaped(row['citation'])} {' '.join(map(code, places))}"


def index(snapshot: Snapshot, subjects: Mapping[str, Subject], owners: Mapping[str, Owner]) -> str:
    known = f", as the store held it at {snapshot.known_at.isoformat()}" if snapshot.known_at else ""
    lines = ["# Research folders", "", f"As of {snapshot.as_of}{known}.", "", _MINE, ""]
    lines += ["**This is the demo: all of it is synthetic.**", ""] if snapshot.settings.get("demo_clock") else []
    lines += [
        "Each claim ends in its class, its citation and a locator, which `assay page LOCATOR` opens. A folder's "
        f"`{METADATA}` says what it lacks. [comparison.md](comparison.md) sets the trials side by side."
    ]
    for kind in ("companies", "drugs"):
        rows = [
            [
                escaped(subject.title),
                code(path),
                escaped(owners[path].newest),
                ", ".join(f"[{name.partition('.')[0]}]({path}/{name})" for name in owners[path].files),
            ]
            for path, subject in subjects.items()
            if subject.kind == kind and owners[path].files
        ]
        table = _table(("Name", "Folder", "Newest source", "Files"), rows) if rows else ["None."]
        lines += ["", f"## {kind.capitalize()}", "", *table]
    return _text(lines)
