"""What moved: findings, ranked, each held to its sources before it is shown."""

from collections.abc import Sequence
from datetime import date

from assay.evidence import gate
from assay.evidence.lookup import find_company
from assay.evidence.sentences import Gate
from assay.model.identifiers import ticker_or_name
from assay.research import wording
from assay.store.snapshot import Row, Snapshot

RANK = "materiality DESC, published_at DESC, ticker, finding_id"
_SIDES = ("before_", "")
_HALF_LIFE_DAYS = 3 * 365


def changes(
    snapshot: Snapshot,
    since: date,
    companies: Sequence[str] = (),
    *,
    kinds: Sequence[str] = (),
    min_materiality: float | None = None,
    limit: int | None = None,
    offset: int = 0,
) -> list[Row]:
    where, values = _passing(snapshot, since, companies, kinds, min_materiality)
    query = f"FROM gold.findings WHERE {where} ORDER BY {RANK} LIMIT ? OFFSET ?"
    return cited(snapshot, snapshot.rows(query, [*values, limit, offset]))


def tally(snapshot: Snapshot, since: date, companies: Sequence[str], min_materiality: float | None) -> list[Row]:
    """Each `kind` of finding, with its `count` from a day on and the day on which it `last` moved."""
    where, values = _passing(snapshot, date.min, companies, (), min_materiality)
    return snapshot.rows(
        f"""SELECT kind, count(*) FILTER (published_at >= ?) AS count, max(published_at) AS last
            FROM gold.findings WHERE {where} GROUP BY kind ORDER BY kind""",
        [since, *values],
    )


def _passing(
    snapshot: Snapshot, since: date, companies: Sequence[str], kinds: Sequence[str], min_materiality: float | None
) -> tuple[str, list[object]]:
    filters = {
        "published_at >= ?": since,
        "company_key IN ?": [find_company(snapshot, company)["company_key"] for company in companies] or None,
        "kind IN ?": list(map(spelled, kinds)) or None,
        "materiality >= ?": min_materiality,
    }
    applied = {condition: value for condition, value in filters.items() if value is not None}
    return " AND ".join(applied), list(applied.values())


def spelled(name: str) -> str:
    return name.strip().lower().replace("-", "_").replace(" ", "_")


def weight(finding: Row, today: date) -> float:
    """Its materiality, which halves every three years."""
    return float(finding["materiality"] / 2 ** ((today - finding["published_at"]).days / _HALF_LIFE_DAYS))


def cited(snapshot: Snapshot, findings: list[Row]) -> list[Row]:
    """Pass findings through the gate, and give each its citations."""
    evidence = gate.verify(snapshot, (row[f"{side}terms"] for row in findings for side in _SIDES))
    places = gate.cite(snapshot, (_place(row, side) for row in findings for side in _SIDES))
    documents = snapshot.rows(
        "SELECT doc_id, title, source_url FROM gold.documents WHERE doc_id IN (SELECT unnest(string_split(?, ' ')))",
        [" ".join(row["doc_id"] for row in findings if row["doc_id"] and not row["locator"])],
    )
    # What a document leaves out, such as a holding that was sold, stands on no page of it.
    wholes = {
        document["doc_id"]: {"citation": document["title"], "url": document["source_url"]} for document in documents
    }
    _gate_summaries(snapshot, findings)
    for row in findings:
        terms = [row.pop(f"{side}terms") for side in _SIDES]
        for side, listed in zip(_SIDES, terms, strict=True):
            if listed and not row["formula"]:
                gate.check(snapshot, row["summary"], row[f"{side}value"], gate.total(listed, evidence))
            row[f"{side}quote"] = row[f"{side}quote"] or gate.quote_at(row[f"{side}locator"], listed, evidence)
        row["before_citation"] = places.get(row["before_locator"], {}).get("citation")
        row |= places.get(row["locator"]) or wholes.get(row["doc_id"]) or {"citation": None, "url": None}
        row["locators"] = gate.locators(reversed(terms), evidence)
    return findings


def _gate_summaries(snapshot: Snapshot, findings: list[Row]) -> None:
    """A summary that fails is withheld alone, since its quotes and values have passed."""
    # An earlier release kept no workings, so its rows stand on those quotes and values.
    worked = [row for row in findings if row.get("workings")]
    for row, passed in zip(worked, Gate(snapshot, "findings").sift(map(wording.finding, worked)), strict=True):
        if not passed:
            row["summary"] = f"The summary of this {row['kind'].replace('_', ' ')} is withheld: it failed the gate."
    for row in findings:
        row.pop("workings", None)


def _place(finding: Row, side: str) -> tuple[str | None, str | None, float | None]:
    """A number that rests on no figure and no formula was read from the quote."""
    computed = finding[f"{side}terms"] or finding["formula"]
    return finding[f"{side}locator"], finding[f"{side}quote"], None if computed else finding[f"{side}value"]


def subject(finding: Row) -> str:
    """Whom a finding is about, as a list of them names it."""
    company = ticker_or_name(finding)
    return " ".join(filter(None, [company, finding["drug"]])) or "Unknown company"
