"""Each tie between a company and a drug: an application, a label, a filing's words or a trial, and while it holds."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from assay.evidence.drugs import spelling
from assay.model.identifiers import surrogate
from assay.model.trials import ONGOING
from assay.signals.programs import vocabulary
from assay.signals.programs.lexicon import is_name
from assay.signals.timelines import rows_of

NEVER = pd.Timestamp.max
_IS_ACTIVE = dict.fromkeys(ONGOING, True) | dict.fromkeys(("TERMINATED", "WITHDRAWN"), False)
_INERT = re.compile(r"placebo|vehicle|saline|sham|diluent|buffer", re.I)
# An annual report comes every year, and is allowed to be a quarter late.
_RECENT = pd.Timedelta(days=460)


@dataclass(frozen=True)
class Tie:
    company_key: str
    drug_key: str
    basis: str
    start: pd.Timestamp
    stop: pd.Timestamp
    locator: str
    claim_class: str
    quote: str | None = None
    owns: bool = True
    """False if it tells of a program without showing that there is one."""
    phase: str | None = None
    is_active: bool | None = None
    nct_id: str | None = None
    conditions: tuple[str, ...] = ()


class Names:
    """The registry's drugs, and those that only a filing names, under the key that the registry would give them."""

    def __init__(self, names: pd.DataFrame, drugs: pd.DataFrame) -> None:
        self.shown: dict[str, str] = dict(zip(drugs.drug_key, drugs.drug, strict=True))
        self._keys: dict[str, set[str]] = defaultdict(set)
        self._spelled: dict[str, set[str]] = defaultdict(set)
        for name, spelled, key in zip(names.name, names.spelling, names.drug_key, strict=True):
            self._keys[name].add(key)
            self._spelled[spelled].add(key)

    def keys(self, name: str | None) -> set[str]:
        return self._keys.get(name or "", set())

    def stated(self, statements: pd.DataFrame) -> Iterator[tuple[str, Any]]:
        """Each statement that is about one drug, in the order of publication, with that drug's key."""
        for said in rows_of(statements.sort_values(["valid_from", "doc_id", "name", "topic", "said"])):
            keys = self.keys(said.name) or self._spelled.get(said.spelling, set())
            if not keys and is_name(said.name):
                keys = {surrogate("drug", spelling(said.name))}
                is_word = said.name.replace(" ", "").isalpha()
                self.shown.setdefault(min(keys), said.name.lower() if is_word else said.name)
            if len(keys) == 1:
                yield min(keys), said


def of_applications(products: pd.DataFrame, companies: dict[str, str], names: Names) -> Iterator[Tie]:
    """An NDA or a BLA is its holder's until the same book names another."""
    originals = products.application_no[products.application_type.isin(["NDA", "BLA", "biosimilar"])]
    applications = defaultdict(list)
    for row in rows_of(products[products.application_no.isin(originals)].sort_values(["valid_from", "locator"])):
        applications[row.application_no].append(row)
    for rows in applications.values():
        # Drugs@FDA tells each of these in a file of its own.
        typed = next(row.valid_from for row in rows if row.application_type)
        approved = next((row.valid_from for row in rows if row.approved_on or row.book != "drugsfda"), None)
        for holder, stop in _editions([row for row in rows if row.applicant], "applicant"):
            company_key = companies.get(holder.applicant)
            listings = [row for row in rows if row.ingredient and row.book == holder.book] if company_key else []
            for product, replaced in _editions(listings, "ingredient", "discontinued"):
                start = max(holder.valid_from, product.valid_from, typed)
                is_sold = None if product.discontinued is None else not product.discontinued
                for key in names.keys(product.ingredient):
                    place = start, min(stop, replaced), product.locator, product.claim_class
                    yield (tie := Tie(str(company_key), key, "application", *place, is_active=is_sold))
                    if approved:
                        yield replace(tie, start=max(start, approved), phase="APPROVED")


def _editions(rows: list[Any], *columns: str) -> Iterator[tuple[Any, pd.Timestamp]]:
    """One of each book's rows that say the same on one day, with the day of that book's next edition."""
    days = {(row.book, row.valid_from) for row in rows}
    distinct = {(row.book, row.valid_from, *(getattr(row, name) for name in columns)): row for row in reversed(rows)}
    for row in distinct.values():
        yield row, min((day for book, day in days if book == row.book and day > row.valid_from), default=NEVER)


def of_labels(labels: pd.DataFrame, companies: dict[str, str], names: Names) -> Iterator[Tie]:
    """A store's brand and an authorised generic bear another's NDA number, and go by their ingredient."""
    for label in rows_of(labels[labels.role == "holder"]):
        company_key = label.company_key or companies.get(label.labeler)
        if company_key and label.brand and label.generic and re.match("NDA|BLA", label.application or ""):
            is_branded = spelling(label.generic.split()[0]) not in spelling(label.brand)
            for key in names.keys(label.generic) if is_branded else ():
                place = label.valid_from, label.valid_to or NEVER, f"{label.doc_id}#p1", label.claim_class
                yield Tie(company_key, key, "label", *place, phase="APPROVED")


def of_filings(statements: list[tuple[str, Any]], names: Names) -> Iterator[Tie]:
    for key, said in statements:
        tie = Tie(said.company_key, key, "filing", said.valid_from, NEVER, said.locator, said.claim_class, said.quote)
        if said.topic == "own" and not vocabulary.is_backbone(names.shown[key]):
            yield tie
            yield replace(tie, stop=tie.start + _RECENT, is_active=True)
        elif said.topic == "phase":
            yield replace(tie, owns=False, phase=said.said or None)
        elif said.topic == "discontinued":
            yield replace(tie, is_active=False)


def of_trial(
    trial: Any, given: list[Any], terms: list[Any], company_key: str, names: Names, marketed: dict[str, pd.Timestamp]
) -> Iterator[Tie]:
    """`marketed` has the day from which an FDA book or a label showed each drug to be on the market."""
    if trial.study_type not in (None, "INTERVENTIONAL") or trial.phase in (None, "NA"):
        return
    arms: dict[int, set[str]] = defaultdict(set)
    locators: dict[str, str] = {}
    has_experimental = any(one.arm_type == "EXPERIMENTAL" for one in given)
    for one in given:
        keys = names.keys(one.name)
        is_unknown_drug = not keys and one.type in ("DRUG", "BIOLOGICAL") and not _INERT.search(one.name)
        if one.arm_type == "EXPERIMENTAL" or not has_experimental:
            # Where no arm is called experimental, only a study's sole drug is surely under test.
            arms[one.arm_no if has_experimental else 0] |= {one.name} if is_unknown_drug else keys
            locators |= dict.fromkeys(keys, one.locator)
    # What is given with a placebo is the background to some other drug.
    with_placebo = {one.arm_no for one in given if _INERT.search(one.name)}
    alone = [keys for arm_no, keys in arms.items() if arm_no not in with_placebo]
    tested = set().union(*arms.values())
    if not has_experimental and len(tested) > 1:
        return
    in_control = {
        key
        for one in given
        if has_experimental and "COMPARATOR" in (one.arm_type or "")
        for key in names.keys(one.name)
    }
    backbone = {key for key in locators if vocabulary.is_backbone(names.shown[key])}
    first = next((names.keys(one.name) for one in given if names.keys(one.name) - backbone), set())
    has_partner = any(term.kind == "collaborator" for term in terms)
    conditions = tuple(term.term for term in terms if term.kind == "condition")
    phase = None if trial.status == "WITHDRAWN" else trial.phase
    for key in locators.keys() - backbone:
        place = trial.valid_from, trial.valid_to or NEVER, locators[key], trial.claim_class
        tie = Tie(
            company_key,
            key,
            "trial",
            *place,
            None,
            False,
            phase,
            _IS_ACTIVE.get(trial.status),
            trial.nct_id,
            conditions,
        )
        if tested - backbone == {key} and (key not in in_control or {key} in arms.values()):
            yield replace(tie, owns=True)
            continue
        yield tie
        spellings = [names.shown[key], *(one.name for one in given if names.keys(one.name) == {key})]
        is_borrowed = (
            key in in_control
            or vocabulary.is_marketed(names.shown[key])
            or any(vocabulary.is_anothers_code(name, trial.sponsor) for name in spellings)
            # A collaborator may have lent any drug but the one that leads the list or is also given alone.
            or (has_partner and first != {key} and {key} not in alone)
        )
        if not is_borrowed:
            yield replace(tie, owns=True, stop=min(tie.stop, marketed.get(key, NEVER)))
