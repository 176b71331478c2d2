"""Each derived table: what it reads, and the function that computes it."""

from dataclasses import replace

import pandas as pd

from assay.model.derived import Fact, Finding, LabelChange, LabelVersion, Metrics, Portfolio, Quarter
from assay.model.scores import ModelCard, Outcome, PastYear, Score
from assay.model.settings import Settings
from assay.signals import calls, catalysts, exposure, graph, identity, programs, proposals, results, trials
from assay.signals.findings.registry import DETECTORS
from assay.signals.inputs import known_inputs
from assay.signals.labels.history import label_changes
from assay.signals.metrics import semper_maior
from assay.signals.ownership import portfolios
from assay.signals.scores.outcomes import outcomes
from assay.signals.scores.past_years import past_years
from assay.signals.scores.scoring import scores
from assay.signals.timelines import as_intervals
from assay.store.derivation import Derivation
from assay.store.engines.embedded import EMBEDDED, Engine

_PARTS = trials, identity, exposure, programs, catalysts, results, proposals, graph
OF_DRUGS = [step for part in _PARTS for step in part.TABLES]


def derivations(settings: Settings, code_hash: str, engine: Engine = EMBEDDED) -> dict[str, Derivation]:
    """In no order: each step follows those whose tables it reads."""
    recipe = code_hash + settings.model_dump_json(exclude={"workers", "success"})
    # The function may travel to other machines, and the keys of the outside services must not.
    rules = Settings.model_validate(settings.model_dump())

    def metrics(
        quarters: pd.DataFrame, facts: pd.DataFrame, quotes: pd.DataFrame, positions: pd.DataFrame, filed: pd.DataFrame
    ) -> pd.DataFrame:
        return as_intervals(semper_maior(known_inputs(quarters, facts, quotes, positions, filed, rules), rules))

    def model_cards(examples: pd.DataFrame, fit_days: pd.DataFrame) -> pd.DataFrame:
        # PyTorch takes three seconds to import, which a run with nothing to train does not pay.
        from assay.signals.scores import cards

        return cards.model_cards(examples, fit_days, settings.core_plus_holders)

    steps = [
        Derivation(
            Fact.table,
            ["staging.stg_facts"],
            pd.DataFrame,
            code_hash,
            watched=["staging.stg_figure_marks", "silver.quarantined"],
        ),
        Derivation(
            Quarter.table,
            ["staging.stg_quarters"],
            pd.DataFrame,
            code_hash,
            watched=["staging.stg_figure_marks", "silver.facts"],
        ),
        Derivation(
            Portfolio.table,
            ["silver.holdings_reports"],
            lambda filed: portfolios(filed, settings.specialists),
            recipe,
            by=None,
        ),
        Derivation(
            Metrics.table,
            ["silver.quarters", "silver.facts", "staging.stg_quotes", "staging.stg_positions", "silver.portfolios"],
            engine.by_company(metrics),
            recipe,
        ),
        Derivation(PastYear.table, ["staging.stg_share_figures", "silver.quarters"], past_years, code_hash),
        Derivation(
            Outcome.table,
            ["silver.metrics", "silver.past_years", "staging.stg_share_figures", "staging.stg_exit_filings"],
            outcomes,
            code_hash,
        ),
        Derivation(ModelCard.table, ["staging.stg_examples", "staging.stg_fit_days"], model_cards, recipe, by=None),
        Derivation(Score.table, ["silver.metrics", "silver.past_years", "silver.model_cards"], scores, code_hash),
        Derivation(LabelVersion.table, ["staging.stg_label_versions"], pd.DataFrame, code_hash, by="set_id"),
        Derivation(
            LabelChange.table,
            ["silver.label_versions", "staging.stg_label_sections"],
            label_changes,
            code_hash,
            by="set_id",
            watched=["silver.label_versions", "silver.label_sections"],
        ),
        *(replace(step, recipe=code_hash) for step in calls.TABLES),
        *(
            replace(step, recipe=code_hash, extracts_for=detector.name if step.by == "doc_id" else None)
            for detector in DETECTORS
            for step in detector.tables
        ),
        *(replace(step, recipe=recipe) for step in OF_DRUGS),
        *(Derivation(Finding.table, d.inputs, d, recipe, d.by, d.watched, d.name) for d in DETECTORS),
    ]
    return {step.name: step for step in steps}
