"""What a piece of evidence says, and what has overtaken it since."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from assay.evidence import gate, quotes
from assay.model.conditions import METRICS, read_amount
from assay.model.errors import AssayError
from assay.model.locator import Locator
from assay.model.sentences import Quantity, Sentence
from assay.model.theses import Evidence, FlagKind
from assay.research import wording
from assay.research.theses import readings
from assay.search.evals.staleness import Staleness
from assay.search.shelf import Shelf
from assay.store.snapshot import Row, Snapshot


class Overtaken(NamedTuple):
    kind: FlagKind
    reason: str
    sentences: tuple[Sentence, ...] = ()
    cause: str = ""
    """What overtook it, where the reason does not tell one such thing from the next."""


def as_cited(evidence: Evidence, company: str | None, then: Snapshot) -> Sentence:
    """What it said on the day it was added. Raises AssayError if the store had no such thing."""
    if evidence.locator:
        return Sentence.quoting(evidence.locator, evidence.quote or "")
    if evidence.finding:
        return wording.finding(_finding(then, evidence.finding))
    reading = _reading(evidence, company, then)
    if not evidence.value or _is_rounding(evidence.value, evidence.unit, reading.value):
        return reading.sentence
    # The gate is given the person's number in place of the source's, so that it withholds and logs it like any other.
    typed = reading.quantity.model_copy(update={"value": read_amount(evidence.value, evidence.unit)})
    return Sentence(text=f"Its {typed.name} was {evidence.value}.", quantities=(typed,))


def pinned(evidence: Evidence, company: str | None, snapshot: Snapshot) -> Evidence:
    """With the snapshot's date and, for a measure, the value that it has then, so that its file says what was seen."""
    update: dict[str, object] = {"added_on": snapshot.as_of}
    if evidence.measure:
        reading = _reading(evidence, company, snapshot)
        with suppress(ValueError):
            if _is_rounding(shown := str(reading.quantity), evidence.unit, reading.value):
                update["value"] = shown
    return evidence.model_copy(update=update)


def _is_rounding(typed: str, unit: str, exact: float) -> bool:
    """Whether a number is another, to the digits that a person gave."""
    value, digits = read_amount(typed, unit), re.sub(r"\D", "", typed).lstrip("0")
    return math.isclose(value, float(f"{exact:.{max(len(digits), 1)}g}"))


def _finding(snapshot: Snapshot, finding_id: str) -> Row:
    if not (rows := snapshot.rows("FROM gold.findings WHERE finding_id = ?", [finding_id])):
        raise AssayError(f"no such finding stood on {snapshot.as_of}. `assay findings --json` gives each finding_id")
    return rows[0]


def _reading(evidence: Evidence, company: str | None, snapshot: Snapshot) -> readings.Reading:
    subject = readings.subject_named(snapshot, company, evidence.of)
    return readings.read(snapshot, subject, evidence.measure or "", evidence.period)


class Watch:
    """Tells what, by one snapshot, has overtaken evidence."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot

    def overtaken(self, evidence: Evidence, company: str | None, then: Snapshot) -> Iterator[Overtaken]:
        if evidence.measure:
            yield from self._measure(evidence, company, then)
        elif evidence.locator:
            yield from self._page(evidence.locator, evidence.quote)
        elif found := self.snapshot.rows("FROM gold.findings WHERE finding_id = ?", [evidence.finding]):
            yield from self._page(found[0]["locator"], found[0]["quote"]) if found[0]["locator"] else ()
        else:
            yield Overtaken("superseded", "the finding no longer stands")

    def _measure(self, evidence: Evidence, company: str | None, then: Snapshot) -> Iterator[Overtaken]:
        cited = _reading(evidence, company, then)
        is_metric = evidence.measure in METRICS and not evidence.period
        try:
            same = _reading(
                evidence.model_copy(update={"period": None if is_metric else cited.period_end}), company, self.snapshot
            )
        except AssayError as lack:
            yield Overtaken("stale", str(lack), cause="lost")
            return
        # A price moves every day, and that restates nothing.
        is_priced = evidence.measure in ("market_cap", "burn_to_cap_ratio")
        if same.period_end > cited.period_end:
            yield Overtaken("superseded", f"there is a balance sheet of {same.period_end}", (same.sentence,))
        elif not is_priced and not math.isclose(same.value, cited.value):
            yield Overtaken("restated", "the period has another value now", (same.sentence,), str(same.value))
        if not is_metric and not evidence.period:
            latest = _reading(evidence, company, self.snapshot)
            if latest.period_end > cited.period_end:
                yield Overtaken("stale", f"the quarter to {latest.period_end} has been reported", (latest.sentence,))

    def _page(self, locator: str, quote: str | None) -> Iterator[Overtaken]:
        try:
            document, _ = gate.read(self.snapshot, Locator.parse(locator))
        except AssayError:
            return  # The gate withholds it.
        yield from self._restated(document, locator, quote or "")
        yield from self._later_results(locator, quote)
        if successor := self._successor(document):
            yield self._superseded(successor, quote)
        elif (shelved := self._shelf.documents.get(document["text_id"])) and (
            reason := Staleness(self.snapshot, self._shelf).reason(shelved, "")
        ):
            # An age grows every day, and is the same news.
            yield Overtaken("stale", reason, cause="age" if "days old" in reason else reason.rpartition(" later ")[2])

    @cached_property
    def _shelf(self) -> Shelf:
        return Shelf(self.snapshot)

    def _successor(self, document: Row) -> Row | None:
        """The current version of a label or a study, or the last amendment of a report."""
        later = self.snapshot.rows(
            """SELECT doc_id, title, published_at FROM gold.documents WHERE doc_id IN (
                   SELECT doc_id FROM gold.labels WHERE current AND set_id = $2 AND version > $3
                   UNION SELECT trial.doc_id FROM gold.dim_trial AS trial JOIN silver.studies AS cited USING (nct_id)
                   WHERE cited.doc_id = $1 AND cited.valid_from < trial.valid_from
               ) OR (company_key = $4 AND form = $5 AND period_end = $6 AND published_at > $7)
               UNION ALL
               SELECT NULL, form || ' in the filing index', published_at FROM gold.filing_index
               WHERE company_key = $4 AND form = $5 AND period_end = $6 AND published_at > $7
               ORDER BY published_at DESC, doc_id NULLS LAST LIMIT 1""",
            [
                *(document[name] for name in ("doc_id", "set_id", "version", "company_key")),
                f"{(document['form'] or '').removesuffix('/A')}/A",
                document["period_end"],
                document["published_at"],
            ],
        )
        return later[0] if later else None

    def _superseded(self, successor: Row, quote: str | None) -> Overtaken:
        reason, day = (
            f"there is a later {successor['title']}, published on {successor['published_at']}",
            successor["published_at"],
        )
        if quote and successor["doc_id"]:
            pages = self.snapshot.rows("FROM gold.pages WHERE doc_id = ? ORDER BY page_no", [successor["doc_id"]])
            kept = next((page["locator"] for page in pages if quotes.stands_in(quote, page["text"])), None)
            reason += f", which keeps the words at {kept}" if kept else ", which does not have the words"
        return Overtaken("superseded", reason, cause=str(day))

    def _later_results(self, locator: str, quote: str | None) -> Iterator[Overtaken]:
        for result in self.snapshot.rows(
            """SELECT cited.printed, cited.quote, cited.reason, later.locator, later.quote AS later_quote
               FROM gold.evidence AS cited LEFT JOIN gold.evidence AS later ON later.evidence_id = cited.superseded_by
               WHERE cited.locator = ? AND cited.status <> 'standing' ORDER BY cited.evidence_id""",
            [locator],
        ):
            is_cited = quote and (
                quotes.stands_in(result["printed"], quote) or quotes.stands_in(quote, result["quote"])
            )
            if is_cited or (quote and not result["locator"]):
                later = (Sentence.quoting(result["locator"], result["later_quote"]),) if result["locator"] else ()
                yield Overtaken(
                    "superseded", f"its result no longer stands ({result['reason']})", later, result["locator"] or ""
                )

    def _restated(self, document: Row, locator: str, quote: str) -> Iterator[Overtaken]:
        """A figure that the quote prints, for whose period the company has since given another."""
        for fact in self.snapshot.rows(
            """SELECT DISTINCT figure.printed, now.*
               FROM gold.figures AS figure
               JOIN gold.facts AS was USING (unit, period_end, value)
               JOIN gold.facts AS now USING (company_key, measure, unit, period_end)
               WHERE figure.locator = ? AND company_key = ? AND was.valid_to NOT NULL AND now.valid_to IS NULL
                   AND was.period_start IS NOT DISTINCT FROM figure.period_start
                   AND now.period_start IS NOT DISTINCT FROM figure.period_start AND now.value <> was.value
               ORDER BY now.period_end DESC, now.measure, now.period_start""",
            [locator, document["company_key"]],
        ):
            if quotes.stands_in(fact["printed"], quote):
                name, start, end = fact["measure"].replace("_", " "), fact["period_start"], fact["period_end"]
                value = Quantity.summed(name, fact["value"], fact["unit"], fact["terms"])
                text = f"Its {name} {f'from {start} to' if start else 'at'} {end} is now given as {value}."
                sentence = Sentence(text=text, quantities=(value,), dates=tuple(filter(None, (start, end))))
                yield Overtaken("restated", f"the period to {end} has another value now", (sentence,), f"{end} {value}")
