"""A measure as one snapshot has it. Conditions and evidence both read it here."""

import math
from dataclasses import dataclass, replace
from datetime import date

from assay.evidence.lookup import find_company, find_drug
from assay.model.conditions import METRICS
from assay.model.errors import AssayError
from assay.model.sentences import Quantity, Sentence
from assay.model.time import A_YEAR
from assay.research import wording
from assay.research.screen import metrics_of
from assay.store.snapshot import Row, Snapshot

_SPOKEN = {"research_and_development": "R&D expense"}


@dataclass(frozen=True)
class Subject:
    """A company, or a drug that may be its."""

    company: Row | None
    drug_key: str | None = None
    drug_names: tuple[str, ...] = ()

    @property
    def company_key(self) -> str | None:
        return self.company["company_key"] if self.company else None

    def __str__(self) -> str:
        company = self.company or {}
        return str(next(iter(self.drug_names), None) or company["ticker"] or company["company"] or self.company_key)


@dataclass(frozen=True)
class Reading:
    value: float
    sentence: Sentence
    period_end: date
    quantity: Quantity
    lower_bound: bool = False


def subject_named(snapshot: Snapshot, company: str | None, other: str | None = None) -> Subject:
    """The `other` company or drug, or else the thesis's company. Like all below, raises AssayError if it is unknown."""
    if not other:
        if not company:
            raise AssayError("the thesis names no company")
        return Subject(find_company(snapshot, company))
    try:
        return Subject(find_company(snapshot, other))
    except AssayError as no_company:
        try:
            key = find_drug(snapshot, other)["drug_key"]
        except AssayError as no_drug:
            raise AssayError(f"{no_company}, and {no_drug}") from None
    names = snapshot.rows("SELECT DISTINCT name FROM gold.drug_names WHERE drug_key = ? ORDER BY 1", [key])
    return Subject(find_company(snapshot, company) if company else None, key, (other, *(row["name"] for row in names)))


def read(snapshot: Snapshot, subject: Subject, measure: str, period: date | None = None) -> Reading:
    """A metric, or the value for the quarter that ends on a day, by default the latest."""
    if measure in METRICS and not period:
        return _metric(snapshot, subject, measure)
    quarters = _quarters(snapshot, subject, measure)
    if not (row := quarters.get(period or max(quarters))):
        nearest = min(quarters, key=lambda end: abs(end - (period or end)))
        raise AssayError(f"by {snapshot.as_of} it had reported no quarter to {period}. The nearest ends on {nearest}")
    return _reported(subject, measure, row)


def growth(snapshot: Snapshot, subject: Subject, measure: str) -> Reading:
    """Of the latest quarter over the same one a year before."""
    quarters = _quarters(snapshot, subject, measure)
    last = _reported(subject, measure, quarters[max(quarters)])
    before = next((row for end, row in quarters.items() if (last.period_end - end).days in A_YEAR), None)
    if not before or before["value"] <= 0 or before["lower_bound"] or last.lower_bound:
        raise AssayError(f"the store has no whole, positive {measure} a year before {last.period_end} to compare with")
    base = _reported(subject, measure, before).quantity
    change = Quantity.computed("growth", "%", "now / before - 1", now=last.quantity, before=base)
    size = change.model_copy(update={"value": abs(change.value)})
    text = f"{last.sentence.text[:-1]}, {'down' if change.value < 0 else 'up'} {size} from {base} a year before."
    sentence = last.sentence.model_copy(update={"text": text, "quantities": (change,)})
    return replace(last, value=change.value, sentence=sentence, quantity=change)


def verdict(snapshot: Snapshot, subject: Subject) -> tuple[str, Sentence]:
    row, known = _metrics(snapshot, subject)
    if row["verdict"] == "unknown":
        raise AssayError(f"the screen has no verdict ({row['reason']})")
    names = ("liquidity", "annual_burn", "cash_runway_years", "burn_to_cap_ratio")
    shown = tuple(known[name] for name in names if name in known)
    grounds = ", ".join(f"{quantity.name} {quantity}" for quantity in shown)
    text = f"The Danger Zone verdict on {subject} is ‘{row['verdict']}’: {grounds}."
    return row["verdict"], Sentence(text=text, quantities=shown)


def _metrics(snapshot: Snapshot, subject: Subject) -> tuple[Row, dict[str, Quantity]]:
    if subject.drug_key or not subject.company:
        raise AssayError("of a drug, only revenue is reported")
    return metrics_of(snapshot, subject.company), wording.metrics(snapshot, subject.company)


def _metric(snapshot: Snapshot, subject: Subject, name: str) -> Reading:
    row, known = _metrics(snapshot, subject)
    day, burn = row["balance_sheet_date"], known.get("ttm_burn" if name == "ttm_runway_years" else "annual_burn")
    if METRICS[name] == "years" and burn and not burn.value:
        text = f"{subject} generates cash, so its runway has no end: {burn.name} is {burn} at {day}."
        return Reading(math.inf, Sentence(text=text, quantities=(burn,), dates=(day,)), day, burn)
    if not (quantity := known.get(name)):
        raise AssayError(f"the screen has no {name} ({row['reason'] or 'an input is missing'})")
    at_least = bool(row["liquidity_lower_bound"]) and (name == "liquidity" or METRICS[name] == "years")
    day = row["quote_date"] if name == "market_cap" else day
    text = f"{subject}'s {quantity.name} was {'at least ' * at_least}{quantity} at {day}"
    if METRICS[name] != "USD":
        text += f" ({' over '.join(f'{part.name} of {part}' for part in quantity.operands.values())})"
    sentence = Sentence(text=f"{text}.", quantities=(quantity,), dates=(day,))
    return Reading(quantity.value, sentence, row["balance_sheet_date"] or day, quantity, at_least)


def _quarters(snapshot: Snapshot, subject: Subject, measure: str) -> dict[date, Row]:
    if not subject.drug_key:
        rows = snapshot.rows(
            "FROM gold.financials WHERE company_key = ? AND measure = ?", [subject.company_key, measure]
        )
    elif measure == "revenue" and subject.company:
        rows = snapshot.rows(
            """SELECT period_end, value, terms, false AS lower_bound FROM gold.segments
               WHERE company_key = ? AND measure = 'revenue' AND latest AND region IS NULL AND unit = 'USD'
                   AND period_end - period_start < 100 AND list_contains(?, lower(trim(label, '®™ ')))
               ORDER BY published_at, value""",
            [subject.company_key, [name.lower() for name in subject.drug_names]],
        )
    else:
        raise AssayError("of a drug, only revenue is reported, and only by the thesis's company")
    if not rows:
        raise AssayError(f"the store has no quarterly {measure} of {subject} that was published by {snapshot.as_of}")
    return {row["period_end"]: row for row in rows}


def _reported(subject: Subject, measure: str, row: Row) -> Reading:
    name, end = _SPOKEN.get(measure, measure.replace("_", " ")), row["period_end"]
    quantity = Quantity.summed(name, row["value"], "USD", row["terms"])
    text = f"{subject}'s {name} was {'at least ' * bool(row['lower_bound'])}{quantity} for the quarter to {end}."
    sentence = Sentence(text=text, quantities=(quantity,), dates=(end,))
    return Reading(quantity.value, sentence, end, quantity, bool(row["lower_bound"]))
