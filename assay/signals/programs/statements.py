"""Reads each study, label and filing once for what it says of drugs. Which drug a name stands for is settled later."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import pandas as pd

from assay.evidence import quotes
from assay.evidence.drugs import spelling
from assay.model.programs import DrugStatement, Topic
from assay.signals import prose
from assay.signals.programs import claims, mechanisms
from assay.signals.prose import Pages, Place, Prose
from assay.signals.timelines import rows_of

# In a tender offer, a proxy or a contract, "our" may be the other party's.
OWN_FORMS = re.compile(r"10-?[KQ]|[24]0-F|[68]-K|[SF]-[13]\b|424B|EX-(?:13|99(?!\.?\())")
_OF_DRUGS = re.compile(r"clinical (?:trial|stud|hold)|Phase [123I]|inhibitor|antibod|agonist")
_STUDY_SECTIONS = ("Summary", "Arms and interventions")
# Indications, description and clinical pharmacology. The other sections speak much of other drugs.
_LABEL_SECTIONS = ("34067-9", "34089-3", "34090-1", "43679-0")
_COMBINATION = re.compile(r"[+/&]|\b(?:and|or|plus|with|placebo)\b", re.I)
_LONGEST_SENTENCE = 1500


class Said(NamedTuple):
    name: str
    topic: Topic
    said: str
    place: Place


def drug_statements(
    texts: pd.DataFrame, pages: pd.DataFrame, given: pd.DataFrame, labels: pd.DataFrame, sections: pd.DataFrame
) -> pd.DataFrame:
    arms = {doc_id: rows_of(rows) for doc_id, rows in given.sort_values("intervention_no").groupby("doc_id")}
    found = []
    for document, text in prose.with_pages(texts, pages):
        if document.kind == "trial":
            found.append((document, _of_study(document.doc_id, text, arms.get(document.doc_id, []))))
        elif document.kind != "call" and (document.kind != "exhibit" or OWN_FORMS.match(document.form or "")):
            found.append((document, _of_filing(document, text)))
    sections = sections[sections.loinc.isin(_LABEL_SECTIONS) & sections.text.notna()].sort_values("page_no")
    by_label = {doc_id: rows_of(rows) for doc_id, rows in sections.groupby("doc_id")}
    found += [(label, _of_label(by_label.get(label.doc_id, []))) for label in rows_of(labels)]

    rows: dict[tuple[str, ...], dict[str, Any]] = {}
    for document, statements in found:
        for name, topic, said, place in statements:
            row = {
                column: getattr(document, column) for column in ("doc_id", "company_key", "valid_from", "claim_class")
            }
            row |= {"name": name, "spelling": spelling(name), "topic": topic, "said": said} | place._asdict()
            rows.setdefault((document.doc_id, spelling(name), topic, said), row)
    return pd.DataFrame(rows.values(), columns=list(DrugStatement.model_fields))


def _lines(doc_id: str, page_no: int, text: str) -> Iterator[Prose]:
    """The sentences of a page whose every line is a paragraph."""
    for line in text.splitlines():
        yield from Prose(doc_id, " ".join(line.split()), page_no, 0).sentences()


def _mechanisms(sentence: Prose) -> Iterator[Said]:
    if len(sentence.text) < _LONGEST_SENTENCE and mechanisms.CUE.search(sentence.text):
        for name, mechanism, start, stop in mechanisms.described(sentence.text):
            yield Said(name, "mechanism", str(mechanism), sentence.place(start, stop))


def _of_label(sections: list[Any]) -> Iterator[Said]:
    for section in sections:
        for line in _lines(section.doc_id, section.page_no, section.text):
            yield from _mechanisms(line)


def _of_study(doc_id: str, pages: Pages, interventions: list[Any]) -> Iterator[Said]:
    for page_no, page in pages.items():
        if page.printed_page not in _STUDY_SECTIONS:
            continue
        for line in _lines(doc_id, page_no, page.text):
            yield from _mechanisms(line)
        for one in interventions:
            if one.locator == f"{doc_id}#p{page_no}" and one.description and not _COMBINATION.search(one.name):
                opening = next(_lines(doc_id, page_no, one.description))
                mechanism = mechanisms.description(opening.text[:_LONGEST_SENTENCE])
                if mechanism and quotes.stands_in(opening.text, page.text):
                    yield Said(one.name, "mechanism", str(mechanism), opening.place(0, 1))


def _of_filing(document: Any, pages: Pages) -> Iterator[Said]:
    if not any(_OF_DRUGS.search(page.text) for page in pages.values()):
        return
    is_own = document.company_key and OWN_FORMS.match(document.form or "")
    for sentence in prose.sentences(document.doc_id, pages):
        yield from _mechanisms(sentence)
        if is_own and len(sentence.text) < _LONGEST_SENTENCE and claims.CUE.search(sentence.text):
            for name, topic, phase, start, stop in claims.claims(sentence.text):
                yield Said(name, topic, phase, sentence.place(start, stop))
