"""A call's kill signals, as the conditions of a thesis that every refresh checks."""

from collections.abc import Iterator
from datetime import timedelta
from typing import NamedTuple

from assay.model.theses import Claim, Evidence, Thesis, slug
from assay.research.decide.claims import Product
from assay.research.decide.returns import Known
from assay.research.decide.rules import Case
from assay.research.dossier import Dossier
from assay.research.theses import files, save

_PREFIX = "kill-"
_MOST_TRIALS = 3
_SLIP = _REVIEW = timedelta(days=182)
_RUNNING = """FROM gold.dim_trial
    WHERE nct_id IN ? AND status NOT IN ('TERMINATED', 'SUSPENDED', 'WITHDRAWN', 'COMPLETED')
    ORDER BY phase DESC, nct_id LIMIT ?"""


class Signal(NamedTuple):
    name: str
    text: str
    """What stops the move."""
    condition: str
    """Its opposite, which must hold."""


def signals(dossier: Dossier, company: Known, case: Case) -> list[Signal]:
    """Only what the store can watch, and what has not already happened."""
    own = [Signal(f"own-{n}", "Your condition fails", text) for n, text in enumerate(case.move.must_hold, 1)]
    review = Signal("review", "Half a year passes without a review", f"review by {dossier.snapshot.as_of + _REVIEW}")
    restated = Signal("restatement", "A reported figure is restated", "no new restatement")
    return [*own, *_of_drug(dossier, case), *_of_money(dossier, company, case), restated, review]


def _of_drug(dossier: Dossier, case: Case) -> Iterator[Signal]:
    if not (drug := case.move.drug):
        return
    today = dossier.snapshot.as_of
    numbers = [number for row in dossier.about(dossier.programs, drug) for number in (row["nct_ids"] or "").split()]
    for trial in dossier.snapshot.rows(_RUNNING, [[*numbers, ""], _MOST_TRIALS]):
        from assay.signals.trials.news import completion  # It imports pandas.

        number, stated = trial["nct_id"], trial["primary_completion_date"]
        day = completion(stated)[1] if stated else None
        yield Signal(f"{number}-stops", f"{number} stops", f"{number} is not terminated, suspended or withdrawn")
        if day and day >= today:
            yield Signal(f"{number}-slips", f"{number} slips by half a year", f"{number} completes by {day + _SLIP}")
    guided = [row for row in dossier.about(dossier.catalysts, drug) if row["basis"] != "registry"]
    for event, words in (("pdufa", "The FDA's goal date"), ("readout", "The next guided readout")):
        for row in [row for row in guided if row["event_type"] == event and row["latest_date"] >= today][:1]:
            yield Signal(event, f"{words} slips by half a year", f"{event} by {row['latest_date'] + _SLIP} for {drug}")
    if case.move.is_commercial and Product.of(dossier, drug).label:
        yield Signal("label", "The label changes", f"no new labels for {drug}")


def _of_money(dossier: Dossier, company: Known, case: Case) -> Iterator[Signal]:
    terms, runway = case.returns.terms, dossier.metrics.get("cash_runway_years")
    if runway and runway.value >= (least := company["min_runway"]).value:
        yield Signal("runway", f"The runway falls below {least}", f"cash_runway_years >= {least.value:g}")
    elif "cost" in terms and (cash := dossier.metrics.get("liquidity")) and cash.value >= terms["cost"].value:
        yield Signal("cash", "Liquidity falls below the budget", f"liquidity >= ${terms['cost'].value / 1e6:.1f}M")
    if case.move.kind == "raise" and "market_cap" in dossier.metrics and (most := company["max_dilution"].value):
        floor = terms["amount"].value * (1 - most) / most / (1 - terms["discount"].value)
        yield Signal(
            "dilution", "The market cap falls until the raise dilutes too much", f"market_cap >= ${floor / 1e6:.1f}M"
        )


def watch(dossier: Dossier, case: Case, listed: list[Signal], memo: str, author: str) -> str:
    """Keep the signals as the company's thesis, and return its name. Claims that a person added to it stay."""
    name = slug(f"decide {dossier.name}")
    quoted = [Evidence(locator=source.locator, quote=source.quote) for source in case.move.evidence if source.quote]
    subject = " ".join(filter(None, [case.move.kind.replace("_", " "), case.move.drug]))
    claims = [
        Claim.model_validate(
            {
                "id": f"{_PREFIX}{signal.name}",
                "text": f"The call ({subject}) stands unless: {signal.text}",
                "conditions": [signal.condition],
                "origin": f"memo {memo}",
                "made_on": dossier.snapshot.as_of,
                "for": quoted if signal.name == "review" else [],
            }
        )
        for signal in listed
    ]
    path = files.path_of(dossier.snapshot.home, name)
    theirs = [claim for claim in files.read(path).claims if not claim.id.startswith(_PREFIX)] if path.exists() else []
    title = f"Kill signals of the call on {dossier.name}"
    save(dossier.snapshot, Thesis(name=name, title=title, company=dossier.handle, claims=(*claims, *theirs)), author)
    return name
