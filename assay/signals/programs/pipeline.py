"""Each company's programs and each drug's mechanism, on every day on which what is known of them changed."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import pandas as pd

from assay.model.identifiers import surrogate
from assay.model.programs import PHASES, DrugMechanism, Program
from assay.signals.programs import ties, vocabulary
from assay.signals.programs.ties import NEVER, Names, Tie
from assay.signals.timelines import rows_of

_BASES = ("application", "label", "filing", "trial")
_CITATION = ("locator", "quote")
_State = dict[str, Any] | None


def programs(
    trials: pd.DataFrame,
    interventions: pd.DataFrame,
    products: pd.DataFrame,
    labels: pd.DataFrame,
    statements: pd.DataFrame,
    drug_names: pd.DataFrame,
    drugs: pd.DataFrame,
    terms: pd.DataFrame,
    organisations: pd.DataFrame,
) -> pd.DataFrame:
    names = Names(drug_names, drugs)
    companies = {row.name: row.company_key for row in rows_of(organisations) if row.company_key}
    marketed = _first_days(names, products, "ingredient")
    found = [
        *ties.of_applications(products, companies, names),
        *ties.of_labels(labels, companies, names),
        *ties.of_filings(list(names.stated(statements)), names),
    ]
    led = trials[trials.sponsor.isin(companies)]
    given, listed = _by_document(interventions, led, "intervention_no"), _by_document(terms, led, "term")
    for trial in rows_of(led):
        found += ties.of_trial(
            trial, given[trial.doc_id], listed[trial.doc_id], companies[trial.sponsor], names, marketed
        )

    by_program = defaultdict(list)
    for tie in found:
        by_program[tie.company_key, tie.drug_key].append(tie)
    rows = []
    for (company_key, drug_key), its_ties in by_program.items():
        days = sorted({day for tie in its_ties for day in (tie.start, tie.stop)} - {NEVER})
        steps = ((day, _program([tie for tie in its_ties if tie.start <= day < tie.stop])) for day in days)
        keys = {"program_key": surrogate("program", company_key, drug_key), "company_key": company_key}
        rows += [keys | {"drug_key": drug_key, "drug": names.shown[drug_key]} | row for row in _versions(steps)]
    return pd.DataFrame(rows, columns=list(Program.model_fields))


def _by_document(frame: pd.DataFrame, trials: pd.DataFrame, order: str) -> dict[str, list[Any]]:
    rows = defaultdict(list)
    for row in rows_of(frame[frame.doc_id.isin(trials.doc_id)].sort_values(order)):
        rows[row.doc_id].append(row)
    return rows


def _program(holding: list[Tie]) -> _State:
    owning = [tie for tie in holding if tie.owns]
    if not owning:
        return None
    surest = min(owning, key=lambda tie: (_BASES.index(tie.basis), tie.start, tie.locator, tie.quote or ""))
    trials = {tie.nct_id: tie for tie in holding if tie.nct_id}
    conditions = sorted(condition for tie in trials.values() for condition in tie.conditions)
    spellings = {condition.lower(): condition for condition in reversed(conditions)}
    commonest = Counter(condition.lower() for condition in conditions).most_common()
    return {name: getattr(surest, name) for name in ("basis", "locator", "quote", "claim_class")} | {
        "phase": max((tie.phase for tie in holding if tie.phase in PHASES), key=PHASES.index, default=None),
        "is_active": _is_active(holding),
        "indications": "; ".join(spellings[condition] for condition, _ in commonest) or None,
        "nct_ids": " ".join(sorted(trials)) or None,
    }


def _is_active(holding: list[Tie]) -> bool | None:
    """A completed trial says neither that a program lives nor that it is over."""
    ended = max((tie.start for tie in holding if tie.basis == "filing" and tie.is_active is False), default=None)
    if any(tie.is_active for tie in holding if ended is None or tie.start > ended or tie.basis == "application"):
        return True
    told = [tie.is_active for tie in holding if tie.basis != "filing"]
    return False if ended is not None or (told and None not in told) else None


def drug_mechanisms(
    trials: pd.DataFrame,
    interventions: pd.DataFrame,
    products: pd.DataFrame,
    labels: pd.DataFrame,
    statements: pd.DataFrame,
    drug_names: pd.DataFrame,
    drugs: pd.DataFrame,
) -> pd.DataFrame:
    names = Names(drug_names, drugs)
    mentions = [
        interventions[["doc_id", "name"]].merge(trials[["doc_id", "valid_from"]]),
        products[["ingredient", "valid_from"]].rename(columns={"ingredient": "name"}),
        labels[["generic", "valid_from"]].rename(columns={"generic": "name"}),
    ]
    # Assay's list has no date, so it applies from the day on which a source first names the drug.
    named_on = _first_days(names, pd.concat([part for part in mentions if len(part)] or mentions), "name")
    described: dict[str, list[Any]] = defaultdict(list)
    for key, said in names.stated(statements):
        named_on[key] = min(said.valid_from, named_on.get(key, NEVER))
        described[key] += [said] if said.topic == "mechanism" else []
    rows = []
    for key, first_day in named_on.items():
        days = sorted({first_day, *(said.valid_from for said in described[key])})
        steps = (
            (day, _mechanism(names.shown[key], [s for s in described[key] if s.valid_from <= day])) for day in days
        )
        rows += [{"drug_key": key} | row for row in _versions(steps)]
    return pd.DataFrame(rows, columns=list(DrugMechanism.model_fields))


def _mechanism(drug: str, statements: list[Any]) -> _State:
    """Assay's list settles a well-known drug. For another, most documents do, and a tie leaves only its stem."""
    listed = vocabulary.listed_mechanism(drug)
    votes = Counter(mechanism for mechanism, _ in {(said.said, said.doc_id) for said in statements}).most_common(2)
    is_agreed = len(votes) == 1 or (len(votes) == 2 and votes[0][1] > votes[1][1])
    mechanism = listed or (vocabulary.as_mechanism(votes[0][0]) if is_agreed else vocabulary.stem_mechanism(drug))
    if not mechanism:
        return None
    quoted = next((said for said in statements if said.said == str(mechanism)), None)
    return mechanism._asdict() | {
        "mechanism_key": surrogate("mechanism", str(mechanism)),
        "mechanism": str(mechanism),
        "basis": "quoted" if quoted else "list" if listed else "stem",
        "locator": quoted and quoted.locator,
        "quote": quoted and quoted.quote,
        "claim_class": quoted.claim_class if quoted else "background",
    }


def _first_days(names: Names, mentions: pd.DataFrame, column: str) -> dict[str, pd.Timestamp]:
    days: dict[str, pd.Timestamp] = {}
    for name, day in mentions.groupby(column).valid_from.min().items():
        days |= {key: min(day, days.get(key, NEVER)) for key in names.keys(str(name))}
    return days


def _versions(steps: Iterable[tuple[pd.Timestamp, _State]]) -> Iterator[dict[str, Any]]:
    """Steps as intervals. A version keeps the citation with which it began."""
    held: _State = None
    for day, state in steps:
        if held and state and all(held[name] == state[name] for name in state if name not in _CITATION):
            continue
        if held:
            yield held | {"valid_to": day}
        held = state and state | {"valid_from": day, "valid_to": None}
    if held:
        yield held
