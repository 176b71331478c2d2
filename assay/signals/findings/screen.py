"""Moves on the screen: into and out of the Danger Zone, and between ownership tiers."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import pandas as pd

from assay.model.numbers import dollars
from assay.model.sentences import Source
from assay.signals.findings import Detector
from assay.signals.timelines import rows_of

TIERS = ("Peripheral", "Core", "Core+")
_VERDICT_TERMS = ("liquidity_terms", "quarter_terms", "ttm_terms", "quote_terms", "share_terms")


def danger_zone(metrics: pd.DataFrame, quarters: pd.DataFrame, quotes: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """Entries to and exits from the Danger Zone. A verdict that becomes unknown, or only possible, is neither."""
    places = {
        terms.split()[0]: locator for f in (quarters, quotes) for terms, locator in zip(f.terms, f.locator, strict=True)
    }
    told = metrics[metrics.danger_zone.notna()].sort_values("valid_from")
    for _, timeline in told.groupby("company_key"):
        for before, after in pairwise([None, *rows_of(timeline)]):
            if after.danger_zone == bool(before and before.danger_zone):
                continue
            reported = not before or any(getattr(before, n) != getattr(after, n) for n in ("liquidity", "annual_burn"))
            cause = "liquidity_terms" if reported else "quote_terms"
            move = "Entered" if after.danger_zone else "Left"
            why = "on newly reported figures" if reported else "as its market cap moved"
            if before and before.valid_to != after.valid_from:
                why = f"since its last firm verdict, which held until {before.valid_to:%F}"
            yield {
                "about": (after.company_key, after.valid_from, move),
                "company_key": after.company_key,
                "kind": "danger_zone_entry" if after.danger_zone else "danger_zone_exit",
                "summary": f"{move} the Danger Zone {why}." if before else "In the Danger Zone at its first verdict.",
                "workings": [before and before.valid_to],
                "before": before and _standing(before),
                "after": _standing(after),
                "before_value": before and before.cash_runway_years,
                "value": after.cash_runway_years,
                "before_locator": before and places[getattr(before, cause).split()[0]],
                "locator": places[getattr(after, cause).split()[0]],
                "before_terms": before and _verdict_terms(before),
                "terms": _verdict_terms(after),
                "formula": "cash_runway_years = liquidity / annual_burn",
                # The shorter the runway, the sooner an entry must be read.
                "materiality": 0.8 + 0.2 / (1 + max(0, after.cash_runway_years)) if after.danger_zone else 0.7,
                "claim_class": after.claim_class,
                "valid_from": after.valid_from,
            }


def _verdict_terms(metrics: Any) -> str:
    return " ".join(filter(None, (getattr(metrics, name) for name in _VERDICT_TERMS)))


def _standing(metrics: Any) -> str:
    liquidity = f"{'at least ' * bool(metrics.liquidity_lower_bound)}{dollars(metrics.liquidity)}"
    if not metrics.annual_burn:
        return f"generates cash, and holds {liquidity}"
    return (
        f"runway {metrics.cash_runway_years:.2f} years ({liquidity} at {dollars(metrics.annual_burn)} a year), "
        f"burn {metrics.burn_to_cap_ratio:.1%} of a {dollars(metrics.market_cap)} cap"
    )


def ownership(metrics: pd.DataFrame, positions: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """Changes of ownership tier. A specialist's first 13F in the store shows a holding, and not that it is new."""
    held = {position.terms: position for position in rows_of(positions)}
    told = metrics[metrics.ownership_tier.notna()].sort_values("valid_from")
    for _, timeline in told.groupby("company_key"):
        for before, after in pairwise(rows_of(timeline)):
            if (
                before.ownership_tier == after.ownership_tier
                or before.specialists_reporting != after.specialists_reporting
            ):
                continue
            were, are = (
                {held[t].manager_cik: held[t] for t in (m.holder_terms or "").split()} for m in (before, after)
            )
            came, went = sorted(are.keys() - were.keys()), sorted(were.keys() - are.keys())
            moves = [f"{are[cik].manager} now holds it" for cik in came]
            moves += [f"{were[cik].manager} no longer holds it" for cik in went]
            yield {
                "about": (after.company_key, after.valid_from),
                "company_key": after.company_key,
                "doc_id": are[came[0]].doc_id if came else were[went[0]].next_doc_id,
                "kind": "tier_change",
                "summary": f"From {TIERS[before.ownership_tier]} to {TIERS[after.ownership_tier]}: {'; '.join(moves)}.",
                "workings": [Source(locator=held.locator) for held in (were | are).values()],
                "before": _holders(were),
                "after": _holders(are),
                "before_value": before.specialist_count,
                "value": after.specialist_count,
                "before_locator": were[(went or sorted(were))[0]].locator if were else None,
                "locator": are[came[0]].locator if came else None,
                "before_terms": before.holder_terms,
                "terms": after.holder_terms,
                "formula": "specialist_count = the managers among the 13F rows",
                "materiality": 0.6 if max(before.ownership_tier, after.ownership_tier) == 2 else 0.5,
                "claim_class": next(iter((were | are).values())).claim_class,
                "valid_from": after.valid_from,
            }


def _holders(positions: dict[str, Any]) -> str:
    return ", ".join(sorted(held.manager for held in positions.values())) or "no specialist"


DANGER_ZONE = Detector("danger_zone", ["silver.metrics", "silver.quarters", "staging.stg_quotes"], danger_zone)
OWNERSHIP = Detector("ownership", ["silver.metrics", "staging.stg_positions"], ownership)
