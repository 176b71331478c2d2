"""How the scores would have done: each quarter's forecasts, by the fit that stood then, against what happened."""

from collections.abc import Sequence

import pandas as pd

from assay.model.backtest import Backtested
from assay.model.scores import ENOUGH, OUTCOME_OF, ModelName
from assay.signals.scores.backtest import MODELS, forecasts, measured
from assay.store.snapshot import Row, Snapshot

METHOD = (
    "Each quarter's end is scored by the fit that stood on that day, which saw only windows that had closed, so a year "
    "lies between training and testing. All models are measured on the same rows: those with a label, a firm verdict "
    "and a market cap. Intervals hold 95% of resamplings by company."
)


def backtest(snapshot: Snapshot, outcomes: Sequence[str] = ()) -> list[Row]:
    """One row for each outcome and model. Where nothing can be measured, its measures are null and `note` says why."""
    if unknown := set(outcomes) - set(OUTCOME_OF.values()):
        raise ValueError(f"no outcome is called {unknown.pop()!r}. Choose from {', '.join(OUTCOME_OF.values())}")
    wanted = (model for model, outcome in OUTCOME_OF.items() if not outcomes or outcome in outcomes)
    return [row for model in wanted for row in _backtest(snapshot, model)]


def _backtest(snapshot: Snapshot, model: ModelName) -> list[Row]:
    outcome = OUTCOME_OF[model]
    windows = snapshot.frame("FROM gold.outcomes WHERE outcome = ? ORDER BY observed_on, company_key", [outcome])
    fits = snapshot.frame("FROM gold.model_cards WHERE model = ?", [model])
    scorable = windows.dropna(subset="burn_to_cap_ratio")
    scored = forecasts(labelled := scorable.dropna(subset="happened"), fits)
    made = scored.dropna(subset="danger_zone")
    events = int(made.happened.sum())
    note = None
    if not (fits.basis == "real").any():
        happened_to = labelled[labelled.happened.astype(bool)].company_key.nunique()
        note = (
            f"no accuracy is claimed, and the score is synthetic. Training takes {ENOUGH}. The store has "
            f"{len(labelled):,}, with {happened_to} companies {outcome}"
        )
    elif not 0 < events < len(made):
        note = f"no accuracy is claimed yet: of {len(made):,} forecasts that have come due, {events} ended {outcome}"
    results = {} if note else measured(scored)
    shared: Row = {
        "rows": len(made),
        "events": events,
        "companies": made.company_key.nunique(),
        "first_observed_on": made.observed_on.min().date() if len(made) else None,
        "last_observed_on": made.observed_on.max().date() if len(made) else None,
        "note": note,
        "survivorship": _survivorship(snapshot, scorable),
    }
    claim = {"claim_class": "synthetic" if snapshot.settings.get("demo_clock") else "background"}
    reports = (Backtested(outcome=outcome, model=name, **results.get(name, {}), **shared) for name in MODELS)
    return [report.model_dump() | claim for report in reports]


def _survivorship(snapshot: Snapshot, windows: pd.DataFrame) -> str:
    [held] = snapshot.rows(
        """SELECT count(*) AS companies, count(*) FILTER (last < latest - INTERVAL 1 YEAR) AS gone,
                  max(latest) AS latest
           FROM (SELECT max(period_end) AS last, max(max(period_end)) OVER () AS latest
                 FROM gold.financials WHERE measure = 'liquidity' GROUP BY company_key)"""
    )
    # A window that ends after the store's last report tells of the store's age, and not of its company.
    covered = windows[windows.window_end <= pd.Timestamp(held["latest"])]
    reasons = covered.reason[covered.happened.isna()].value_counts()
    return (
        "The store holds only the companies that were given to it. A list of today's companies lacks those that failed "
        "or were bought, so rates and accuracy here may not hold for the market as it then was. "
        f"Of its {held['companies']:,} companies, {held['gone']:,} have no report from its last year. "
        f"Of {len(covered):,} closed windows, {reasons.sum():,} have no label, and are left out"
        + "".join(f"; {count:,} as {reason}" for reason, count in reasons.items())
        + "."
    )
