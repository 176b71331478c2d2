"""Every catalyst's timeline, from the registry, the companies' own words and the FDA's books."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import Any

import pandas as pd

from assay.evidence.drugs import spelling
from assay.model.catalysts import Basis, Catalyst, Expected, Precision
from assay.model.identifiers import surrogate
from assay.model.trials import ONGOING, stated
from assay.signals.catalysts.subjects import Subject, Subjects
from assay.signals.catalysts.threads import Thread, Version, threads
from assay.signals.findings import as_frame
from assay.signals.timelines import rows_of
from assay.signals.trials.news import completion, named

_CONFIDENCE: dict[Basis, float] = {"agency": 0.9, "guidance": 0.6, "books": 0.5, "registry": 0.3}
_CALLED = {"pdufa": "FDA goal date", "adcom": "FDA advisory committee", "readout": "Data, as the company guides,"}
_PRECISIONS: dict[int, Precision] = {0: "year", 1: "month", 2: "day"}


def catalysts(
    statements: pd.DataFrame,
    trials: pd.DataFrame,
    interventions: pd.DataFrame,
    exclusivity: pd.DataFrame,
    organisations: pd.DataFrame,
    drug_names: pd.DataFrame,
) -> pd.DataFrame:
    sponsors = organisations[["name", "company_key"]].rename(columns={"name": "sponsor"})
    studies = rows_of(trials.astype({"sponsor": object}).merge(sponsors.astype(object), how="left", on="sponsor"))
    given = interventions.astype({"name": object}).merge(drug_names[["name", "drug_key"]].astype(object), on="name")
    found = chain(
        _completions(studies, given), _guided(statements, studies, Subjects(drug_names)), _losses(exclusivity)
    )
    return as_frame(Catalyst, found)


def _catalyst(about: tuple[str, ...], basis: Basis, **fields: Any) -> Catalyst:
    return Catalyst(catalyst_id=surrogate("catalyst", *about), basis=basis, confidence=_CONFIDENCE[basis], **fields)


def _completions(studies: list[Any], given: pd.DataFrame) -> Iterator[Catalyst]:
    ongoing = [
        study
        for study in studies
        if study.status in ONGOING
        and study.study_type in (None, "INTERVENTIONAL")
        and study.primary_completion_date
        and not study.results_posted_on
    ]
    arms = defaultdict(list)
    for row in rows_of(given[given.doc_id.isin({study.doc_id for study in ongoing})]):
        arms[row.doc_id].append(row)
    for study in ongoing:
        words = study.primary_completion_date
        earliest, latest = completion(words)
        yield _catalyst(
            ("readout", study.nct_id),
            "registry",
            event_type="readout",
            company_key=study.company_key,
            nct_id=study.nct_id,
            drug_keys=" ".join(_tested(arms[study.doc_id], study.title)) or None,
            description=f"Primary completion (not a readout date) of {named(study)}: {study.title}",
            earliest_date=earliest,
            latest_date=latest,
            date_precision=_PRECISIONS[words.count("-")],
            date_words=words,
            locator=study.completion_locator,
            quote=stated("primary_completion_date", words),
            claim_class=study.claim_class,
            valid_from=study.valid_from,
            valid_to=study.valid_to,
        )


def _tested(given: list[Any], title: str) -> list[str]:
    """The drugs that no control arm gets, in the order in which the title names them."""
    controls = {row.drug_key for row in given if "COMPARATOR" in (row.arm_type or "")}
    tested = [row for row in given if row.drug_key not in controls] or given
    title = spelling(title)

    def place(row: Any) -> tuple[int, int, str]:
        places = [title.find(spelling(name)) for name in [row.name, *(row.other_names or "").splitlines()]]
        return min((place for place in places if place >= 0), default=len(title)), row.intervention_no, row.drug_key

    return list(dict.fromkeys(row.drug_key for row in sorted(tested, key=place)))


def _guided(statements: pd.DataFrame, studies: list[Any], subjects: Subjects) -> Iterator[Catalyst]:
    numbers = defaultdict(set)
    for study in studies:
        for name in filter(None, (study.nct_id, study.acronym)):
            numbers[study.company_key, spelling(name)].add(study.nct_id)
    heard = defaultdict(list)
    for said in rows_of(statements):
        heard[said.company_key, said.event_type].append(Version(said, subjects.of(said.context)))
    for (company_key, event_type), versions in heard.items():
        seen: Counter[tuple[str, ...]] = Counter()
        for thread in threads(versions):
            # An event is known by its first date, which no later filing changes.
            first, subject = thread.versions[0]
            about = event_type, company_key, f"{first.latest_date:%F}", spelling("".join(subject.names[:1]))
            seen[about] += 1
            for (said, subject), valid_to in _intervals(thread):
                cited = {number for name in subject.studies for number in numbers.get((company_key, name), ())}
                yield _catalyst(
                    (*about, str(seen[about])),
                    "guidance" if said.is_forecast else "agency",
                    **{name: getattr(said, name) for name in Expected.model_fields} | {"valid_to": valid_to},
                    company_key=company_key,
                    nct_id=min(cited) if len(cited) == 1 else None,
                    drug_keys=" ".join(key for key in subject.drugs if key in subjects.known) or None,
                    description=_described(event_type, subject),
                )


def _intervals(thread: Thread) -> Iterator[tuple[Version, Any]]:
    ends = [version.said.valid_from for version in thread.versions[1:]]
    return zip(thread.versions, [*ends, thread.ended_on], strict=True)


def _described(event_type: str, subject: Subject) -> str:
    called = _CALLED[event_type]
    return f"{called} for {', '.join(subject.names[:3])}" if subject.names else called.rstrip(",")


def _losses(exclusivity: pd.DataFrame) -> Iterator[Catalyst]:
    """A combination has a row for each of its drugs, and loses its protection once."""
    brands = defaultdict(list)
    for row in rows_of(exclusivity[exclusivity.loe_date.notna()].sort_values("drug_key")):
        if row.discontinued:
            continue
        brands[spelling(row.brand)].append(row)
    for brand, rows in brands.items():
        days = sorted({day for row in rows for day in (row.valid_from, row.valid_to) if day})
        for day, following in zip(days, [*days[1:], None], strict=True):
            if valid := [row for row in rows if row.valid_from <= day and not (row.valid_to and row.valid_to <= day)]:
                last = max(valid, key=lambda row: (row.loe_date, row.brand))
                outlast = last.patent_expiry and last.patent_expiry > last.loe_date
                later = f". Other patents run to {last.patent_expiry:%F}" if outlast else ""
                yield _catalyst(
                    ("loe", brand),
                    "books",
                    event_type="loe",
                    company_key=last.company_key,
                    drug_keys=" ".join(dict.fromkeys(row.drug_key for row in valid)),
                    description=f"{last.brand} loses exclusivity: {last.loe_basis}{later}",
                    earliest_date=last.loe_date,
                    latest_date=last.loe_date,
                    date_precision="day",
                    date_words=f"{last.loe_date:%F}",
                    locator=last.locator,
                    quote=None,
                    claim_class=last.claim_class,
                    valid_from=day,
                    valid_to=following,
                )
