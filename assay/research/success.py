"""Probability of success: a base rate, plus named adjustments. Each step is an assumption, and is shown."""

import math
import re
from collections.abc import Mapping, Sequence

from assay.evidence import gate
from assay.evidence.drugs import spelling
from assay.evidence.lookup import find_company
from assay.model.errors import AssayError
from assay.model.success import STAGES, Adjustment, Priors, Stage, adjustment_name
from assay.research.setbacks import evidence
from assay.store.snapshot import Row, Snapshot

# A trial that spans two phases has yet to show that it passed the first.
_STAGES: dict[str | None, Stage] = {
    "EARLY_PHASE1": "phase_1",
    "PHASE1": "phase_1",
    "PHASE1/PHASE2": "phase_1",
    "PHASE2": "phase_2",
    "PHASE2/PHASE3": "phase_2",
    "PHASE3": "phase_3",
}
_CANCER = re.compile(
    r"cancer|carcinoma|tumou?r|neoplas|malignan|leuka?emia|lymphoma|myeloma|melanoma|sarcoma|glioma|blastoma"
    r"|mesothelioma|myelodysplas|myelofibrosis|metasta|\b(?:n?sclc|aml|cll|dlbcl|hcc|m?crc|m?crpc|tnbc)\b",
    re.I,
)
_OF_PROGRAM = ("program_key", "company_key", "ticker", "drug", "mechanism", "phase", "is_active", "locator")
_OF_EVIDENCE = dict.fromkeys(["locator", "quote", "citation"])
# Sums of decimals are rounded, so that 0.41 - 0.18 + 0.06 is 0.29.
_DIGITS = 10


def priors_of(snapshot: Snapshot) -> Priors:
    return Priors.model_validate(snapshot.settings.get("success", {}))


def waterfall(
    priors: Priors,
    stage: Stage | None = None,
    *,
    base: float | None = None,
    oncology: bool = False,
    adjust: Sequence[str] = (),
    found: Mapping[str, Row] | None = None,
) -> Row:
    """The chance of the next transition, and from there to approval.

    `adjust` has what a person named, as NAME or NAME=CHANGE, and `found` the evidence for others. None applies twice.
    """
    rates = priors.oncology if oncology else priors.base_rates
    if base is not None:
        if not 0 <= base <= 1:
            raise ValueError(f"a base rate is from 0 to 1, not {base}")
        steps = [_step("base", base, "given by you")]
    elif stage:
        steps = [_step("base", getattr(rates, stage), rates.source)]
    else:
        raise ValueError("give a drug or a company, or for a what-if --base or --phase")
    found = found or {}
    applied = {name: priors.adjustments[name] for name in found} | dict(_named(priors, text) for text in adjust)
    for name, adjustment in applied.items():
        why = "evidence" if name in found else "named"
        steps.append(_step(name, adjustment.change, adjustment.source, why) | found.get(name, {}))
    total = round(math.fsum(step["change"] for step in steps), _DIGITS)
    probability = min(1.0, max(0.0, total))
    if probability != total:
        steps.append(_step("clamp", round(probability - total, _DIGITS), "a probability is from 0 to 1"))
    for n, step in enumerate(steps, 1):
        step["running"] = round(math.fsum(each["change"] for each in steps[:n]), _DIGITS)
    later = {name: getattr(rates, name) for name in STAGES[STAGES.index(stage) + 1 :]} if stage else {}
    return {
        "stage": stage,
        "oncology": oncology,
        "probability": probability,
        "to_approval": round(probability * math.prod(later.values()), _DIGITS) if stage else None,
        "later_rates": later,
        "steps": steps,
        "claim_class": "assumption",
    }


def _step(name: str, change: float, source: str, why: str | None = None) -> Row:
    step = {"name": name, "change": change, "running": None, "source": source, "applies_by": why}
    return step | {"claim_class": "assumption"} | _OF_EVIDENCE


def _named(priors: Priors, text: str) -> tuple[str, Adjustment]:
    name, is_given, change = text.partition("=")
    name = adjustment_name(name)
    if is_given:
        if not name or not re.fullmatch(r"[+-]?(?:0?\.\d+|0|1(?:\.0*)?)", change.strip()):
            raise ValueError(f"{text!r} is not a name and a change from -1 to 1, such as fast_track=0.03")
        return name, Adjustment(change=float(change), source="given by you")
    if name not in priors.adjustments:
        raise ValueError(f"no adjustment is called {text!r}. Choose from {', '.join(priors.adjustments)}")
    return name, priors.adjustments[name]


def success(
    snapshot: Snapshot,
    subject: str,
    *,
    stage: Stage | None = None,
    base: float | None = None,
    oncology: bool | None = None,
    adjust: Sequence[str] = (),
) -> list[Row]:
    """A waterfall for each program of a drug or a company. One with no stage ahead of it has a `reason` instead."""
    priors = priors_of(snapshot)
    empty = dict.fromkeys(waterfall(priors, "filing", base=base, adjust=adjust)) | {"steps": [], "later_rates": {}}
    programs = _programs(snapshot, subject)
    filed = _under_review(snapshot)
    # A partner's program in a marketed drug is no bet on its approval.
    marketed = snapshot.rows("SELECT DISTINCT drug_key FROM gold.dim_program WHERE phase IN ('PHASE4', 'APPROVED')")
    approved = {row["drug_key"] for row in marketed}
    found = evidence(snapshot, programs)
    places = [(row["locator"], row["quote"]) for rows in found.values() for row in rows.values()]
    cited = gate.cite(snapshot, [*places, *((program["locator"], program["quote"]) for program in programs)])
    rows = []
    for program in programs:
        is_approved = program["drug_key"] in approved
        is_filed = program["program_key"] in filed and not is_approved
        at: Stage | None = stage or ("filing" if is_filed else None if is_approved else _STAGES.get(program["phase"]))
        row = {name: program[name] for name in _OF_PROGRAM} | {"citation": cited[program["locator"]]["citation"]}
        if not at and base is None:
            rows.append(row | empty | {"reason": "it is approved" if is_approved else "its phase is unknown"})
            continue
        its_own = {
            name: place | {"citation": cited[place["locator"]]["citation"]}
            for name, place in found[program["program_key"]].items()
        }
        is_cancer = _is_oncology(program["indications"]) if oncology is None else oncology
        steps = waterfall(priors, at, base=base, oncology=is_cancer, adjust=adjust, found=its_own)
        rows.append(row | steps | {"reason": None})
    return sorted(rows, key=lambda row: row["probability"] is None)


def _is_oncology(indications: str | None) -> bool:
    conditions = indications.split("; ") if indications else []
    return bool(conditions) and 2 * sum(bool(_CANCER.search(each)) for each in conditions) >= len(conditions)


def _under_review(snapshot: Snapshot) -> set[str]:
    """Until the store learns the outcome, a goal date that has passed leaves the program where it was."""
    query = "SELECT program_key FROM gold.fact_catalyst WHERE event_type = 'pdufa'"
    return {row["program_key"] for row in snapshot.rows(query)}


def _programs(snapshot: Snapshot, subject: str) -> list[Row]:
    order = "ORDER BY is_active DESC NULLS LAST, lower(drug), ticker, company_key"
    of_drug = snapshot.rows(
        f"""FROM gold.dim_program WHERE regexp_replace(lower(drug), '[^[:alnum:]]', '', 'g') = $1
            OR drug_key IN (SELECT drug_key FROM gold.drug_names WHERE spelling = $1) {order}""",
        [spelling(subject)],
    )
    if of_drug:
        return of_drug
    try:
        company = find_company(snapshot, subject)
    except AssayError as error:
        raise AssayError(f"no company has a program called {subject!r} as of {snapshot.as_of}, and {error}") from None
    if programs := snapshot.rows(f"FROM gold.dim_program WHERE company_key = ? {order}", [company["company_key"]]):
        return programs
    raise AssayError(f"the store shows no program of {company['ticker'] or company['company']} as of {snapshot.as_of}")
