"""The few movements of each report's reserves that sales do not explain."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import pandas as pd

from assay.model.locator import CLAIM_CLASSES
from assay.model.numbers import dollars
from assay.signals.findings.reserves import wording
from assay.signals.findings.reserves.comparisons import Comparison, Known
from assay.signals.findings.reserves.vocabulary import is_deduction
from assay.signals.timelines import rows_of

_MOST = 4
# A move counts if it passes both of a pair: its gap from sales' growth, and that gap in money over a year's sales.
_THRESHOLDS = [(0.09, 0.01), (0.40, 0.002)]
# Where sales move fast, so much of their move is not counted in the gap.
_NOISE = 0.15
_LEAST_RESERVE = 0.005
_LEAST_GROWTH = 0.10
_LEAST_GROWTH_WITHOUT_SALES = 0.25
_LEAST_RATE_CHANGE = 0.015
_LEAST_RELEASE = 0.0025
_LEAST_RELEASE_WITHOUT_SALES = 1e6


class Candidate(NamedTuple):
    row: Any
    fields: dict[str, Any]
    growth: float = 0


def find(
    stated: pd.DataFrame, reports: pd.DataFrame, quarters: pd.DataFrame, facts: pd.DataFrame
) -> Iterator[dict[str, Any]]:
    """Rebates, returns, chargebacks and discounts that moved apart from sales, and releases that added to sales."""
    owners = reports[["doc_id", "report_id", "period_end"]].rename(columns={"period_end": "report_end"})
    rows = stated.merge(owners, on="doc_id").sort_values(["doc_id", "repeated", "figure_id"])
    revenues = [
        row
        for frame in (quarters, facts)
        for row in rows_of(frame[frame.measure == "revenue"].sort_values(["valid_from", "terms"]))
    ]
    for company_key, of_company in rows.groupby("company_key"):
        held, sold = rows_of(of_company), [row for row in revenues if row.company_key == company_key]
        for report_id, end, day in sorted({(row.report_id, row.report_end, row.valid_from) for row in held}):
            standing = [row for row in sold if row.valid_from <= day and not (row.valid_to and row.valid_to <= day)]
            # Undated files count as published on one day, whichever years they cover.
            so_far = [row for row in held if row.valid_from <= day and row.report_end <= end]
            yield from _of_report(Known(report_id, so_far, standing))


def _of_report(known: Known) -> Iterator[dict[str, Any]]:
    moves = (_move(comparison) for comparison in known.comparisons() if _is_telling(comparison.after))
    releases = (_release(known, row) for row in known.current() if row.nature == "release")
    chosen: list[Candidate] = []
    for candidate in sorted(filter(None, [*moves, *releases]), key=_precedence):
        if len(chosen) < _MOST and not any(_same_story(candidate, other) for other in chosen):
            chosen.append(candidate)
    for row, fields, _ in chosen:
        cited = {name: getattr(row, name) for name in ("company_key", "doc_id", "locator", "quote", "valid_from")}
        yield {"about": (row.figure_id,), **cited, **fields}


def _precedence(candidate: Candidate) -> tuple[bool, float, bool]:
    """The whole is told before its parts."""
    is_of_whole = candidate.fields["kind"] == "provision_rate" or candidate.row.nature == "release"
    return not is_of_whole, -candidate.fields["materiality"], candidate.row.component != "total"


def _is_telling(row: Any) -> bool:
    """A part such as "Other accruals" means nothing away from its table."""
    return row.component not in ("other", "mixed") or is_deduction(row.account)


def _same_story(candidate: Candidate, chosen: Candidate) -> bool:
    """One reserve under two names, a total and its main part, or a reserve's balance and its provision."""
    row, other = candidate.row, chosen.row
    if "release" in (row.nature, other.nature) or candidate.fields["kind"] == "reserve_change":
        return bool(row.nature == other.nature)
    if row.segment == other.segment and row.account.casefold() == other.account.casefold():
        return True
    if chosen.fields["kind"] == "provision_rate" and (row.nature, row.segment) == ("provision", other.segment):
        return row.component == "total" or math.isclose(1 + candidate.growth, 1 + chosen.growth, rel_tol=0.2)
    overlap = 0.5 if "total" in (row.component, other.component) else 0.3
    return row.nature == other.nature and math.isclose(row.value, other.value, rel_tol=overlap)


def _move(compared: Comparison) -> Candidate | None:
    before, after, then, now = compared.before, compared.after, compared.sales_before, compared.sales
    fields = {
        "before": dollars(before.value, before.unit),
        "after": dollars(after.value, after.unit),
        "before_value": before.value,
        "value": after.value,
        "before_locator": before.locator,
        "before_quote": before.quote,
        "before_terms": f"+{before.figure_id}",
        "terms": f"+{after.figure_id}",
        "claim_class": after.claim_class,
        "unit": after.unit,
        "workings": list(wording.workings(compared)),
    }
    if not (then and now):
        fields |= {"kind": "reserve_change", "summary": wording.move(compared), "materiality": 0.3}
        return Candidate(after, fields) if abs(compared.growth) >= _LEAST_GROWTH_WITHOUT_SALES else None
    if max(before.value, after.value) < _LEAST_RESERVE * now.yearly:
        return None
    pace = now.value / then.value
    if compared.year_on_year:
        # A year's sales are a fair test of a few months' growth only if they grew.
        pace = max(pace, 1)
    expected = before.value * pace
    gap, share = abs(math.log(after.value / expected)), abs(after.value - expected) / now.yearly
    rose, materiality = after.value > expected, 0.25 + 0.3 * _size(share) + 0.22 * min(1, gap / math.log(2))
    if after.component == "total" and after.nature == "provision" and not now.is_of_company:
        rates = before.value / then.value, after.value / now.value
        if abs(rates[1] - rates[0]) < _LEAST_RATE_CHANGE:
            return None
        fields |= {
            "kind": "provision_rate",
            "summary": wording.rate(compared, now.name, rates, after.value - expected),
            "before": f"{rates[0]:.1%}",
            "after": f"{rates[1]:.1%}",
            "before_value": rates[0],
            "value": rates[1],
            "before_terms": f"+{before.figure_id} {then.terms}",
            "terms": f"+{after.figure_id} {now.terms}",
            "formula": "provision_rate = provision / sales",
            "claim_class": max(
                ["derived", after.claim_class, then.claim_class, now.claim_class], key=CLAIM_CLASSES.index
            ),
        }
    else:
        # A reserve that only trails a launch, or shrinks more slowly than sales, has not moved of itself.
        has_moved = rose == (compared.growth >= _LEAST_GROWTH) and (rose or not compared.year_on_year)
        beyond_noise = gap - _NOISE * abs(math.log(pace))
        if not has_moved or not any(beyond_noise >= least and share >= size for least, size in _THRESHOLDS):
            return None
        kind = f"{'provision' if after.period_start else 'reserve'}_{'outgrows' if rose else 'lags'}_sales"
        fields |= {"kind": kind, "summary": wording.move(compared)}
    # A segment may simply have outgrown its company, and revenue has more in it than what is sold at a discount.
    doubt = 0.1 if now.is_of_company else 0.05 if now.name == "revenue" else 0
    return Candidate(after, fields | {"materiality": round(materiality - doubt, 3)}, compared.growth)


def _release(known: Known, row: Any) -> Candidate | None:
    sales = next(iter(known.sales(row)), None)
    share = abs(row.value) / sales.value if sales else 0
    if abs(row.value) < (_LEAST_RELEASE * sales.value if sales else _LEAST_RELEASE_WITHOUT_SALES):
        return None
    return Candidate(
        row,
        {
            "kind": "reserve_release" if row.value > 0 else "reserve_shortfall",
            "summary": wording.release(row, sales),
            "workings": [row.period_end, *([wording.stated(row).share(wording.sold(sales, row))] if sales else [])],
            "unit": row.unit,
            "after": dollars(row.value, row.unit),
            "value": row.value,
            "terms": f"+{row.figure_id}",
            # Of two shares past the scale's end, the larger still comes first.
            "materiality": round(0.3 + 0.45 * _size(share) + min(0.05, share / 4), 3),
            "claim_class": row.claim_class,
        },
    )


def _size(share_of_sales: float) -> float:
    """From 0 to 1, which a twentieth of sales reaches."""
    return min(1, math.sqrt(share_of_sales / 0.05))
