"""Doubt that appears or is lifted, and runway guidance against the guidance before it and the computed runway."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from assay.model.numbers import dollars
from assay.model.sentences import Quantity, Source

_DAYS_A_MONTH = 30.4375
_STALE_DAYS = 400
_LEAST_SHIFT = 2.5
"""In months. Guidance moves by quarters."""
_WIDE_GAP = 6
_PRECISE = ("date", "months")
_OWN = ("company_key", "doc_id", "valid_from", "claim_class")
_TERMS = ("liquidity_terms", "quarter_terms", "ttm_terms")
_WEAK = ("synthetic", "assumption", "background")


def doubts(outlooks: Sequence[Any]) -> Iterator[dict[str, Any]]:
    """`outlooks` are one company's rows of `stg_outlooks`, in the order of their publication."""
    standing = None
    for now in outlooks:
        if now.stance == "raised" and not standing:
            horizon = f", with cash expected to last {now.horizon}" if now.basis in _PRECISE else ""
            yield _own(now, "going_concern_doubt", now.stance_locator, now.stance_quote) | {
                "summary": f"States substantial doubt about its ability to continue as a going concern{horizon}.",
                "workings": [Source(locator=now.locator, quote=now.quote)] if horizon else [],
                "after": "substantial doubt",
                "materiality": 0.95,
            }
        if now.stance == "raised":
            standing = now
        elif standing and now.report_id and (now.stance or _covers_a_year(now)):
            # Silence alone lifts nothing: the report must say that the doubt is gone, or that the cash will do.
            place = (now.stance_locator, now.stance_quote) if now.stance else (now.locator, now.quote)
            how = "says that it is gone" if now.stance else f"omits it, and expects the cash to last {now.horizon}"
            yield _own(now, "going_concern_lifted", *place) | {
                "summary": f"The going-concern doubt stated on {standing.valid_from:%F} is lifted: the report {how}.",
                "workings": [Source(locator=now.locator, quote=now.quote)] if now.locator else [],
                "before": "substantial doubt",
                "after": "no substantial doubt",
                "before_locator": standing.stance_locator,
                "before_quote": standing.stance_quote,
                "materiality": 0.85,
            }
            standing = None


def _covers_a_year(now: Any) -> bool:
    return now.basis in (*_PRECISE, "floor") and _months(now.earliest - now.valid_from) >= 11.9


def runways(outlooks: Sequence[Any], classes: Mapping[str, str]) -> Iterator[dict[str, Any]]:
    """`classes` has the class of the value that each set of terms adds up to."""
    before = None
    for now in (each for each in outlooks if each.basis):
        # A release or a prospectus that gives only the floor takes nothing back.
        if now.basis == "floor" and not now.report_id:
            continue
        if before and (now.valid_from - before.valid_from).days > _STALE_DAYS:
            before = None
        change, weight = _change(before, now)
        gap = _gap(now)
        is_repeat = before and not change and before.balance_sheet_date == now.balance_sheet_date
        if not is_repeat and (change or now.basis in (*_PRECISE, "shortfall") or gap > 0):
            yield _runway(before if change else None, now, change, max(weight, _gap_weight(now, gap)), classes)
        # Nor does the report that follows a release with the same balance sheet.
        if not (is_repeat and now.basis == "floor"):
            before = now


def _change(before: Any, now: Any) -> tuple[str | None, float]:
    """How the guidance changed, if it did, and the materiality of that."""
    if not before:
        return None, 0.5
    if before.basis in _PRECISE and now.basis not in _PRECISE:
        if now.basis == "floor" and not (before.report_id and _months(before.earliest - now.earliest) > _LEAST_SHIFT):
            return None, 0
        return "replaced", {"floor": 0.65, "breakeven": 0.6, "shortfall": 0.85}[now.basis]
    if before.basis not in _PRECISE:
        return None, 0.5 if before.basis != now.basis else 0.3
    if before.horizon.lower() == now.horizon.lower():
        return None, 0.3
    starts = _months(now.earliest - before.earliest)
    ends = _months(now.latest - before.latest) if now.latest and before.latest else starts
    # "Into 2027" that becomes "into the second half of 2027" is only more precise.
    if starts * ends < 0 or (
        (shift := max(starts, ends, key=abs)) * min(starts, ends, key=abs) == 0
        and now.latest
        and _is_within(now, before)
    ):
        return "narrowed", 0.45
    if abs(shift) < _LEAST_SHIFT:
        return None, 0.3
    return ("extended", min(0.7, 0.55 + shift / 100)) if shift > 0 else ("shortened", min(0.88, 0.72 - shift / 75))


def _is_within(now: Any, before: Any) -> bool:
    return bool(before.earliest <= now.earliest and now.latest <= before.latest)


def _gap(now: Any) -> float:
    """One quarter's burn can be a fluke, so a gap counts only as far as the last four quarters bear it out."""
    gap = now.gap_months or 0
    if gap > 0 and now.ttm_burn == 0:
        return 0
    if now.ttm_runs_out_on and gap > 0:
        return max(0, min(gap, _months(now.earliest - now.ttm_runs_out_on)))
    if now.ttm_runs_out_on and gap < 0:
        return min(0, max(gap, _months(now.latest - now.ttm_runs_out_on)))
    return float(gap)


def _gap_weight(now: Any, gap: float) -> float:
    if now.basis == "shortfall" or (now.latest and _months(now.latest - now.valid_from) < 12):
        return 0.75
    if gap > 0:
        # What management counts on, such as a raise since the balance sheet, explains some of it.
        return min(0.85, 0.5 + gap / 40) - 0.12 * bool(now.counts_on)
    # Guidance that is far shorter implies that spending will rise.
    return min(0.55, 0.35 - gap / 120) if gap < -_WIDE_GAP else 0


def _runway(before: Any, now: Any, change: str | None, weight: float, classes: Mapping[str, str]) -> dict[str, Any]:
    said = f"Management expects the cash {'not ' * (now.basis == 'shortfall')}to last “{now.horizon}”"
    if before:
        said = f"Runway guidance is {change}, from “{before.horizon}” to “{now.horizon}”"
    said += f", counting on {now.counts_on}" if now.counts_on else ""
    finding = _own(now, "runway_guidance_change" if before else "runway_guidance", now.locator, now.quote) | {
        "summary": f"{said}; {_computed(now)}.",
        "workings": list(_workings(now)),
        "after": now.horizon,
        "materiality": weight,
    }
    if before:
        finding |= {"before": before.horizon, "before_locator": before.locator, "before_quote": before.quote}
    if now.cash_runway_years is not None:
        terms = [getattr(now, name) for name in _TERMS if getattr(now, name)]
        inputs = {now.claim_class, *(classes.get(each) for each in terms)}
        finding |= {
            "value": now.cash_runway_years,
            "terms": " ".join(terms),
            "formula": "cash_runway_years = liquidity / annual_burn",
            "claim_class": next((weak for weak in _WEAK if weak in inputs), "derived"),
        }
    return finding


def _computed(now: Any) -> str:
    if not now.runs_out_on:
        return "the latest quarter burned no cash" if now.annual_burn == 0 else "no runway can be computed for that day"
    held = f"{'at least ' * bool(now.liquidity_lower_bound)}{dollars(now.liquidity)} at {now.balance_sheet_date:%F}"
    words = f"{held}, at {dollars(now.annual_burn)} a year, lasts to {now.runs_out_on:%B %Y}"
    if now.gap_months and abs(months := round(_shortfall(now).value)) > 1:
        words += f", {abs(months)} months {'sooner' if months > 0 else 'later'}"
    if now.ttm_runs_out_on and abs(_months(now.ttm_runs_out_on - now.runs_out_on)) > _WIDE_GAP:
        words += f" ({now.ttm_runs_out_on:%B %Y} at the last four quarters' burn)"
    return words


def _workings(now: Any) -> Iterator[Any]:
    if not now.runs_out_on:
        return
    yield from (
        now.runs_out_on,
        now.ttm_runs_out_on,
        Quantity.summed("liquidity", now.liquidity, "USD", now.liquidity_terms),
    )
    # The burn is that of four quarters, or four times that of one, as the settings have it.
    quarters, terms = (1, now.ttm_terms) if now.annual_burn == now.ttm_burn else (4, now.quarter_terms)
    flow = Quantity.summed("operating cash flow", -now.annual_burn / quarters, "USD", terms)
    yield Quantity.computed("annual burn", "USD", f"-flow * {quarters}", flow=flow)
    if now.gap_months:
        yield _shortfall(now)


def _shortfall(now: Any) -> Quantity:
    return Quantity.span(now.runs_out_on, now.earliest if now.gap_months > 0 else now.latest)


def _months(span: Any) -> float:
    return float(span.days / _DAYS_A_MONTH)


def _own(now: Any, kind: str, locator: str, quote: str) -> dict[str, Any]:
    fields = {name: getattr(now, name) for name in _OWN}
    return fields | {"about": (now.doc_id, kind), "kind": kind, "locator": locator, "quote": quote}
