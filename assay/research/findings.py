"""A company's findings in the order in which to read them, and what each detector that has none looked for."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from operator import itemgetter

from assay.evidence import quotes
from assay.evidence.lookup import find_company
from assay.model.errors import AssayError
from assay.research import wording
from assay.research.changes import RANK, cited, spelled, weight
from assay.research.coverage import SEARCHES, absences
from assay.store.snapshot import Row, Snapshot

_OTHER_NAMES = {"gross_to_net": "reserves", "inventory": "working_capital", "receivables": "working_capital"}
# Each further finding of one detector counts this much less, so that no one of them fills the top.
_MORE_OF_THE_SAME = 0.95
_REPEATED = 0.6
# Each of their findings outdates the one before.
_STATES = ("danger_zone", "ownership")
_SHARED_WORDS = 12
_TELLING_AMOUNT, _TELLING_OPENING = 1e6, 30


def findings(
    snapshot: Snapshot,
    company: str | None = None,
    detectors: Sequence[str] = (),
    *,
    kinds: Sequence[str] = (),
    min_materiality: float | None = None,
    limit: int | None = None,
) -> list[Row]:
    # That a filing arrived is news in `changes`, and no needle.
    names = list(dict.fromkeys(map(detector_named, detectors))) or [name for name in SEARCHES if name != "documents"]
    found = find_company(snapshot, company) if company is not None else None
    rows = snapshot.rows(
        f"FROM gold.findings WHERE detector IN $1 AND ($2 IS NULL OR company_key = $2) ORDER BY {RANK}",
        [names, found and found["company_key"]],
    )
    silent = [name for name in names if name not in {row["detector"] for row in rows}]
    wanted = set(map(spelled, kinds)) or {row["kind"] for row in rows}
    rows = [row for row in rows if row["materiality"] >= (min_materiality or 0) and row["kind"] in wanted]
    shown = cited(snapshot, _in_reading_order(snapshot, rows)[:limit])
    return [row | {"query": None} for row in shown] + absences(snapshot, found, names, silent)


def finding(snapshot: Snapshot, finding_id: str) -> Row:
    """One finding, with the `terms` of both sides and the `quantities` that its summary rests on."""
    rows = snapshot.rows(f"FROM gold.findings WHERE finding_id = ? ORDER BY {RANK} LIMIT 1", [finding_id])
    if not rows:
        raise AssayError(f"no finding {finding_id!r} was known as of {snapshot.as_of}")
    [stored] = rows
    [shown] = cited(snapshot, [dict(stored)])
    # The workings of a summary that the gate withheld go with it.
    quantities = wording.finding(stored).quantities if shown["summary"] == stored["summary"] else ()
    return shown | {"terms": stored["terms"], "before_terms": stored["before_terms"], "quantities": quantities}


def detector_named(name: str) -> str:
    name = _OTHER_NAMES.get(spelled(name), spelled(name))
    if known := next((known for known in SEARCHES if name.rstrip("s") == known.rstrip("s")), None):
        return known
    raise ValueError(f"there is no detector {name!r}. Choose from {', '.join(SEARCHES)}")


def _in_reading_order(snapshot: Snapshot, rows: list[Row]) -> list[Row]:
    return [row for _, row in weighed(snapshot, rows)]


def weighed(snapshot: Snapshot, rows: list[Row]) -> list[tuple[float, Row]]:
    """Weightiest first. One that repeats a weightier finding's news, or only its detector, weighs less."""
    told: Counter[tuple[str, str]] = Counter()
    said: defaultdict[str, set[Hashable]] = defaultdict(set)
    by_day = sorted(rows, key=itemgetter("published_at"))
    latest = {(row["company_key"], row["detector"]): row["published_at"] for row in by_day}
    found = []
    for row in sorted(rows, key=lambda row: -weight(row, snapshot.as_of)):
        company, marks, runs = row["company_key"], _marks(row), _runs(row["quote"] or "")
        repeats = bool(marks & said[company]) or 2 * len(runs & said[company]) > len(runs)
        repeats |= row["detector"] in _STATES and row["published_at"] < latest[company, row["detector"]]
        discount = _MORE_OF_THE_SAME ** told[company, row["detector"]] * (_REPEATED if repeats else 1)
        found.append((weight(row, snapshot.as_of) * discount, row))
        told[company, row["detector"]] += not repeats
        said[company] |= marks | runs
    return sorted(found, key=itemgetter(0), reverse=True)


def _marks(row: Row) -> set[Hashable]:
    """Two findings that share one of these tell the same story: an amount, or a summary's words before its figures."""
    amounts = {value for value in (row["before_value"], row["value"]) if value and abs(value) >= _TELLING_AMOUNT}
    opening = re.split(r"[\d“]", row["summary"], maxsplit=1)[0]
    return amounts | ({opening} if len(opening) >= _TELLING_OPENING else set())


def _runs(quote: str) -> set[Hashable]:
    words = quotes.tokens(quote)
    return {tuple(words[n : n + _SHARED_WORDS]) for n in range(len(words) - _SHARED_WORDS + 1)}
