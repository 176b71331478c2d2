"""The amounts in the notes that moved since the previous report."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from rapidfuzz.fuzz import ratio

from assay.model.numbers import dollars
from assay.model.sentences import Quantity
from assay.model.time import A_YEAR
from assay.signals.findings.footnotes.measures import BY_NAME

_MOST_FOR_A_REPORT = 5
_LEAST_CHANGE = 0.1
_LEAST_OF_ASSETS = 0.003
_LEAST_POINTS = 0.05
_SAME_WORDING = 90
# These occur once, so they are news when first stated and are not compared.
_EVENTS = ("damages awarded", "settlement")
_NEWS = (*_EVENTS, "litigation accrual", "possible loss", "proposed tax assessment")
_BY_MATTER = (*_NEWS, "litigation charge", "concentration")
_NOT_THE_BALANCE = re.compile(r"EstimateOfFairValue|Scenario|SubsequentEvent|Restatement|BusinessAcquisitionAxis")
_SILENT_AXES = re.compile(r"MeasurementBasis|ConcentrationRiskBy|Range|Segments|ConsolidationItems|Hierarchy|Frequency")
_ISSUE = re.compile(r"(?i)\b(?:issued|up to|repaid|matured|redeemed|tranche)\b")
_BENCHMARKS = {"Receivable": "receivables", "Revenue|Sales": "revenue", "Cost|Purchas|Payable": "purchases"}


class Move(NamedTuple):
    before: Any
    """None where the amount is first stated."""
    after: Any
    materiality: float


def moves(report: Any, own: Sequence[Any], previous: Sequence[Any], assets: float | None) -> Iterator[dict[str, Any]]:
    """`own` and `previous` are the rows of `note_amounts` of a report and of the one before it."""
    followed = [a for a in own if a.measure and not _NOT_THE_BALANCE.search(a.series) and not _is_issue(a)]
    found = []
    for after in followed:
        before = _before(after, report, followed, previous)
        if before or _is_news(after, report, previous):
            found.append(Move(before, after, _materiality(before, after, assets)))
    found = [move for move in found if move.materiality and not _is_part(move, found)]
    kept: list[Move] = []
    for move in sorted(found, key=lambda m: (-round(m.materiality, 2), not m.after.terms, m.after.amount_no)):
        if not any(_is_same(move, other) for other in kept):
            kept.append(move)
    for move in kept[:_MOST_FOR_A_REPORT]:
        yield _finding(move)


def _is_issue(amount: Any) -> bool:
    """Filers tag the size of an issue or of a facility as if it were the debt outstanding."""
    return amount.topic == "debt" and not amount.quote.startswith("|") and bool(_ISSUE.search(amount.label))


def _before(after: Any, report: Any, own: Sequence[Any], previous: Sequence[Any]) -> Any:
    """The like amount at the previous report's date or, failing that, the one that this report prints beside it."""
    if after.period_end != report.period_end or after.measure in _EVENTS:
        return None
    if not after.terms:
        alike = [
            (ratio(a.series, after.series), a)
            for a in previous
            if a.measure == after.measure and not a.terms and (report.annual or a.unit != "pure")
        ]
        alike = [(score, a) for score, a in alike if score >= _SAME_WORDING]
        twins = [a for a in own if not a.terms and ratio(a.series, after.series) >= _SAME_WORDING]
        return _sole([a for _, a in alike]) if _sole(twins) else None
    series = [a for a in own if (a.series, a.unit) == (after.series, after.unit)]
    if not _sole([a for a in series if (a.period_start, a.period_end) == (after.period_start, after.period_end)]):
        return None
    then = [a for a in previous if (a.series, a.unit, a.period_end) == (after.series, after.unit, report.previous_end)]
    beside = [a for a in series if (after.period_end - a.period_end).days in A_YEAR or a.quote == after.quote]
    like = [a for a in (*beside, *then) if _is_like(a, after)]
    latest = max((a.period_end for a in like), default=None)
    like = [a for a in like if a.period_end == latest]
    # Where this report restates the earlier amount, only its own figure is on the same basis.
    return _sole([a for a in like if a.doc_id == after.doc_id] or like)


def _is_like(before: Any, after: Any) -> bool:
    apart = (after.period_end - before.period_end).days
    if before.period_start and after.period_start:
        # Shares of receivables are tagged with any period, but are balances.
        if "Receivable" not in after.series:
            return apart in A_YEAR and (after.period_start - before.period_start).days in A_YEAR
    elif before.period_start or after.period_start:
        return False
    return bool(0 < apart < A_YEAR.stop)


def _sole(candidates: Sequence[Any]) -> Any:
    """The first, if the others only repeat it. Where one name has two values, neither can be trusted."""
    return candidates[0] if candidates and all(_near(a.value, candidates[0].value) for a in candidates) else None


def _near(one: float, other: float) -> bool:
    return math.isclose(one, other, rel_tol=0.04)


def _is_news(after: Any, report: Any, previous: Sequence[Any]) -> bool:
    if not after.terms or not any(a.terms for a in previous):
        return False
    if after.measure == "concentration":
        shares = [a for a in previous if a.measure == after.measure and a.value]
        named = report.annual and after.quote.startswith("|") and after.period_end == report.period_end
        return bool(named and shares) and all(after.label != a.label and after.series != a.series for a in shares)
    is_recent = after.period_end > report.previous_end and after.measure in _NEWS
    same_series = after.measure not in _EVENTS and any(a.series == after.series for a in previous)
    return is_recent and not same_series and all(a.value != after.value for a in previous if a.topic != "debt")


def _materiality(before: Any, after: Any, assets: float | None) -> float:
    """Zero for a move too small to tell."""
    was, now = abs(before.value) if before else 0, abs(after.value)
    change, weight = abs(now - was), BY_NAME[after.measure].weight
    if after.unit == "pure":
        # Receivables swing with the timing of a few invoices.
        weight -= 0.17 * bool(re.search("(?i)receivable", after.series)) + 0.1 * (not before)
        is_told = round(change, 4) >= _LEAST_POINTS and now <= 1 and was <= 1 and "RangeAxis" not in after.series
        return weight - 0.25 * (1 - min(1, change / 0.25)) if is_told else 0
    relative = change / max(was, now, 1)
    share = change / assets if assets and after.unit == "USD" else None
    if relative < _LEAST_CHANGE or (share is not None and share < _LEAST_OF_ASSETS):
        return 0
    if after.measure == "valuation allowance" and now > was and relative < 0.5:
        # It grows with every year of losses. A release, or a sudden provision, is a judgement about profits.
        weight -= 0.25
    # From 0 at the least share that counts, to 1 at a tenth of the assets. An unknown share ranks below them all.
    size = -0.5 if share is None else min(1, math.log(share / _LEAST_OF_ASSETS) / math.log(0.1 / _LEAST_OF_ASSETS))
    return float(max(0.1, weight - 0.1 * (not before) - 0.25 * (1 - size) - 0.12 * (1 - min(1, 2 * relative))))


def _is_part(move: Move, found: Sequence[Move]) -> bool:
    """The whole speaks for its parts. If it has not moved, they were only reclassified."""
    wholes = [m for m in found if m.after.measure == move.after.measure and m.after.terms and not _members(m.after)]
    if move.after.measure in _BY_MATTER or not wholes:
        return False
    largest = max(max(abs(m.after.value), abs(m.before.value)) for m in wholes)
    return move not in wholes or max(abs(move.after.value), abs(move.before.value)) < largest


def _members(amount: Any) -> list[str]:
    """What the tag says the amount is of, in words: a case, a customer or a loan."""
    pairs = [pair.split("=") for pair in amount.series.partition(" ")[2].split(";") if amount.terms and "=" in pair]
    names = [pair[-1].rpartition(":")[2].removesuffix("Member") for pair in pairs if not _SILENT_AXES.search(pair[0])]
    return [re.sub(r"(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z])(?=[A-Z][a-z])", " ", name) for name in names]


def _is_same(move: Move, other: Move) -> bool:
    one, two = move.after, other.after
    if one.measure == two.measure and (one.measure not in _BY_MATTER or _members(one) == _members(two)):
        return True
    changes = [abs(m.after.value - (m.before.value if m.before else 0)) for m in (move, other)]
    return one.topic == two.topic != "concentration" and (_near(one.value, two.value) or _near(*changes))


def _finding(move: Move) -> dict[str, Any]:
    before, after, materiality = move
    now = f"{_shown(after)} {_when(after)}"
    if not before:
        what = f"is {now}, which the previous report's notes do not state in the same way"
    else:
        direction = "rose" if abs(after.value) > abs(before.value) else "fell"
        what = f"{direction} from {_shown(before)} {_when(before)} to {now}"
    name = _name(after)
    # A tag names a case well, but a customer or a contract is named only by the words around the amount.
    is_named = after.quote.startswith("|") or (after.terms and (after.topic == "legal" or not _members(after)))
    words = "" if is_named and (after.unit != "pure" or after.quote.startswith("|")) else f": “{after.label}”"
    return {
        "about": (after.doc_id, after.series, after.period_start, after.period_end, after.value),
        "kind": "amount_moved" if before else "amount_stated",
        "summary": f"{name[0].upper()}{name[1:]} {what} ({after.note}){words or '.'}",
        "unit": after.unit,
        "workings": [
            Quantity.span(side.period_start, side.period_end) if side.period_start else side.period_end
            for side in (before, after)
            if side
        ],
        "after": now,
        "materiality": materiality,
        **{field: getattr(after, field) for field in ("company_key", "doc_id", "valid_from", "claim_class")},
        **{field: getattr(after, field) for field in ("value", "locator", "quote", "terms")},
        **{f"before_{field}": before and getattr(before, field) for field in ("value", "locator", "quote", "terms")},
        "before": before and f"{_shown(before)} {_when(before)}",
    }


def _name(amount: Any) -> str:
    members = ", ".join(_members(amount)) if amount.topic == "legal" or amount.quote.startswith("|") else ""
    # A row's label says what it is, unless it only says "Total" or "Balance at the end of the year".
    is_generic = re.match(r"(?i)(?:sub)?total$|net$|(?:\w+ ){0,2}balance|end of|.*\b20\d\d$|$", amount.label)
    row = amount.label if amount.quote.startswith("|") and not is_generic else None
    if not amount.terms:
        return "a concentration" if amount.unit == "pure" else "an amount"
    if amount.measure == "concentration":
        axes = "".join(re.findall(r"BenchmarkAxis=[^;]+", amount.series))
        of = next((f" of {name}" for pattern, name in _BENCHMARKS.items() if re.search(pattern, axes)), "")
        return f"the share{of} from {row or members}" if row or members else f"a concentration{of}"
    if (row and amount.measure.split()[-1] in row.lower()) or (row and "borrowings" in row.lower()):
        return re.sub(r"(?i)^less:? ", "", row) + f" ({members})" * bool(members)
    if _members(amount) and not (row or members):
        return f"one part of {amount.measure}"
    detail = row or members
    return f"{amount.measure} ({detail})" if detail else amount.measure


def _shown(amount: Any) -> str:
    return f"{100 * amount.value:.3g}%" if amount.unit == "pure" else dollars(abs(amount.value), amount.unit)


def _when(amount: Any) -> str:
    if amount.period_start and "Receivable" not in amount.series:
        return f"in the {round((amount.period_end - amount.period_start).days / 30.4)} months to {amount.period_end:%F}"
    is_yearly = amount.unit == "pure" and not amount.terms and "receivable" not in amount.series
    return f"{'in the year to' if is_yearly else 'at'} {amount.period_end:%F}"
