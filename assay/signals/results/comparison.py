"""Each drug in each trial, by endpoint: its setting, the endpoint's definition, and the result that stands."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from assay.evidence import endpoints, indications
from assay.model.identifiers import surrogate
from assay.model.locator import derived_class
from assay.model.results import Comparison
from assay.signals.results import populations
from assay.signals.results.profiles import CONTROL_ARMS
from assay.signals.timelines import rows_by

_OF_RESULT = (
    "evidence_id", "arm", "cohort", "statistic", "timepoint", "estimate", "unit",
    "data_cut", "follow_up_months", "source_kind", "locator", "quote",
)  # fmt: skip
_STATISTICS = ("median", "rate", "change", "annual rate", "hazard ratio")
Row = dict[str, Any]


@dataclass
class _Capture:
    trial: Any
    conditions: list[str]
    given: list[Any]
    """Its interventions, each with any `drug_key` and `drug`."""
    outcomes: list[Any]
    eligibility: str


def comparison(
    trials: pd.DataFrame,
    terms: pd.DataFrame,
    interventions: pd.DataFrame,
    outcomes: pd.DataFrame,
    evidence: pd.DataFrame,
    names: pd.DataFrame,
    drugs: pd.DataFrame,
    eligibility: pd.DataFrame,
) -> pd.DataFrame:
    named = names[["name", "drug_key"]].merge(drugs[["drug_key", "drug"]]).astype(object)
    given = rows_by(interventions.astype({"name": object}).merge(named, on="name", how="left"), "doc_id")
    conditions, defined = (
        rows_by(terms[terms.kind == "condition"], "doc_id"),
        rows_by(outcomes.sort_values("outcome_no"), "doc_id"),
    )
    standing = rows_by(evidence[evidence.status == "standing"], "nct_id")
    criteria = dict(zip(eligibility.doc_id, eligibility.text, strict=True))
    rows: list[Row] = []
    for nct_id, versions in rows_by(trials, "nct_id").items():
        current: dict[str, Row] = {}
        for day in sorted(
            {day for row in versions + standing[nct_id] for day in (row.valid_from, row.valid_to) if day}
        ):
            before, current = current, {}
            for trial in _on(day, versions):
                doc_id = trial.doc_id
                listed = [term.term for term in conditions[doc_id]]
                capture = _Capture(trial, listed, given[doc_id], defined[doc_id], criteria.get(doc_id, ""))
                for row in _rows(capture, _on(day, standing[nct_id])):
                    key = row["comparison_id"]
                    if row.items() <= before.get(key, {}).items():
                        current[key] = before.pop(key)
                    else:
                        current[key] = row | {"valid_from": day, "valid_to": None}
                        rows.append(current[key])
            for ended in before.values():
                ended["valid_to"] = day
    return pd.DataFrame(rows, columns=list(Comparison.model_fields), dtype=object)


def _on(day: pd.Timestamp, rows: list[Any]) -> list[Any]:
    return [row for row in rows if row.valid_from <= day and not (row.valid_to and row.valid_to <= day)]


def _rows(capture: _Capture, results: list[Any]) -> Iterator[Row]:
    trial, setting = capture.trial, _setting(capture)
    outcomes: defaultdict[str | None, list[Any]] = defaultdict(list)
    for outcome in capture.outcomes:
        name, scale = endpoints.registered(outcome.measure)
        if outcome.is_primary or scale != "own" or any(result.endpoint == name for result in results):
            outcomes[name].append(outcome)
    for (drug_key, drug), role in _roles(capture.given).items():
        # A result that names no drug may be that of an arm which lacks this one.
        side = [row for row in capture.given if row.arm_no and (row.arm_type in CONTROL_ARMS) == (role == "comparator")]
        is_throughout = {row.arm_no for row in side} == {row.arm_no for row in side if row.drug_key == drug_key}
        own = [result for result in results if _is_of(result, drug, role, is_throughout)]
        for endpoint in [*dict.fromkeys([*outcomes, *(result.endpoint for result in own)])] or [None]:
            for result in _shown([result for result in own if result.endpoint == endpoint]) or [None]:
                group = (result.arm, result.cohort) if result else (None, None)
                yield {
                    "comparison_id": surrogate("comparison", drug_key, trial.nct_id, *map(str, (endpoint, *group))),
                    "drug_key": drug_key,
                    "role": role,
                    **setting,
                    "indication": _indication(result) or setting["indication"],
                    "endpoint": endpoint,
                    **_definition(outcomes.get(endpoint, []), result),
                    **{name: result and getattr(result, name) for name in _OF_RESULT},
                    "locator": result.locator if result else trial.locator,
                    "maturity": _maturity(trial, result),
                    "claim_class": derived_class(each.claim_class for each in (trial, result) if each),
                }


def _setting(capture: _Capture) -> Row:
    trial = capture.trial
    titles = " ; ".join(filter(None, [trial.title, trial.official_title, *sorted(capture.conditions)]))
    diseases = indications.of_trial(capture.conditions, trial.title)
    # Elsewhere "maintenance" and "refractory" are no lines of therapy.
    is_cancer = indications.is_cancer(diseases)
    arms = {row.arm_no: row.arm_type for row in capture.given if row.arm_no}
    design: str | None
    if trial.study_type == "OBSERVATIONAL":
        design = "observational"
    elif len(arms) > 1:
        is_controlled = any(kind in CONTROL_ARMS for kind in arms.values())
        design = "controlled" if is_controlled else "uncontrolled"
    else:
        # An arm that receives nothing has no intervention to be listed under.
        design = "controlled" if arms and trial.allocation == "RANDOMIZED" else "single-arm" if arms else None
    return {
        **{name: getattr(trial, name) for name in ("nct_id", "acronym", "sponsor", "phase", "enrollment")},
        "design": design,
        "indication": populations.listed(diseases),
        "line": populations.listed(populations.line_of(titles, capture.eligibility)) if is_cancer else None,
        "biomarker": populations.listed(populations.biomarkers(titles)),
        "ages": populations.ages(capture.eligibility),
        "trial_locator": trial.locator,
    }


def _indication(result: Any) -> str | None:
    """That of a basket's cohort."""
    return populations.listed(indications.split(result.cohort or "")[0]) if result else None


def _roles(given: list[Any]) -> dict[tuple[str, str], str]:
    """A registry may call every arm a comparator. Then each is tested."""
    is_tested = any(row.arm_type not in CONTROL_ARMS for row in given)
    sides = defaultdict(set)
    for row in given:
        if row.drug_key:
            sides[row.drug_key, row.drug].add(
                row.arm_type in CONTROL_ARMS if is_tested else row.arm_type != CONTROL_ARMS[0]
            )
    return {
        drug: "backbone" if len(side) > 1 else "comparator" if True in side else "tested"
        for drug, side in sides.items()
    }


def _is_of(result: Any, drug: str, role: str, is_throughout: bool) -> bool:
    if result.arm is None:
        return role == "tested" and is_throughout
    if result.arm == "control":
        return role == "comparator" and is_throughout
    return (
        role != "backbone" and drug.lower() in result.arm and " vs " not in result.arm and "placebo" not in result.arm
    )


def _shown(results: list[Any]) -> list[Any]:
    """The result for all of an arm's participants or, where there is none, that of each cohort."""

    def precedence(result: Any) -> tuple[Any, ...]:
        rank = _STATISTICS.index(result.statistic) if result.statistic in _STATISTICS else len(_STATISTICS)
        latest_first = -int(result.timepoint.split()[1]) if result.timepoint else 0
        return rank, latest_first, result.assessor != "central", result.evidence_id

    whole = {result.arm for result in results if not result.cohort}
    best: dict[tuple[str | None, str | None], Any] = {}
    for result in sorted(results, key=precedence):
        if not result.cohort or result.arm not in whole:
            best.setdefault((result.arm, result.cohort), result)
    return list(best.values())


def _definition(outcomes: list[Any], result: Any) -> Row:
    """Where a trial registers an endpoint twice, the definition that fits the result's assessor."""

    def assessor(outcome: Any) -> str | None:
        return endpoints.assessor(outcome.measure) or endpoints.assessor(outcome.description or "")

    stated = result and result.assessor
    outcome = next(
        (each for each in outcomes if stated and assessor(each) == stated), outcomes[0] if outcomes else None
    )
    registered = {assessor(each) for each in outcomes} if result else {outcome and assessor(outcome)}
    return {
        "is_primary": outcome and outcome.is_primary,
        "criteria": (result and endpoints.criteria(result.quote))
        or (outcome and endpoints.criteria(f"{outcome.measure} {outcome.description or ''}")),
        "assessor": stated or (registered.pop() if len(registered) == 1 else None),
        "time_frame": outcome and outcome.time_frame,
        "endpoint_locator": outcome and outcome.locator,
    }


def _maturity(trial: Any, result: Any) -> str:
    if not result:
        return "no result"
    completion, latest = trial.primary_completion_date, result.data_cut or result.published_on.date().isoformat()
    if completion and latest[: len(completion)] < completion[: len(latest)]:
        return "interim"
    is_complete = trial.primary_completion_type == "ACTUAL" and (result.data_cut or result.source_kind == "registry")
    return "after primary completion" if is_complete else "unstated"
