"""A document's sentences on policy, each with what it states."""

import re
from collections.abc import Iterator, Mapping, Set
from typing import Any

import pandas as pd

from assay.evidence.amounts import on_page
from assay.model.policy import PolicySentence, Topic
from assay.signals.findings import as_frame
from assay.signals.findings.policy.exposure import exposure
from assay.signals.findings.policy.statements import names_in, statement
from assay.signals.findings.policy.topics import PROVISIONS, cues, may_concern
from assay.signals.prose import Pages, Prose, paragraphs, with_pages
from assay.signals.timelines import rows_of

_OF_MEDICINE = re.compile(r"Medicare|Part D|[Dd]rug|[Pp]harmaceutical|[Pp]atients|medicines")
# A sentence that goes on about the last one's policy without naming it.
_GOES_ON = re.compile(
    r"(?i)^(?:This|That|These|It)\b(?: (?:changes?|provisions?|measures?))?(?= (?:is|are|was|will|has|had"
    r"|represents)\b)"
    r"|\b(?:this|these|the) (?:changes|provisions|measures|redesign)\b"
)
_FEWEST_WORDS = 6
_CARRIES_FOR = 3


def policy_sentences(documents: pd.DataFrame, pages: pd.DataFrame, turns: pd.DataFrame) -> pd.DataFrame:
    found = []
    for document, held in with_pages(documents, pages):
        spoken = {turn.page_no: turn for turn in rows_of(turns[turns.doc_id == document.doc_id])}
        if document.genre == "call" and not spoken:
            continue  # An analyst's words could not be told from the company's.
        for number, fields in enumerate(_read(document.doc_id, held, spoken), 1):
            shared = {name: getattr(document, name) for name in ("doc_id", "company_key", "claim_class", "valid_from")}
            found.append(PolicySentence(sentence_no=number, **shared, **fields))
    return as_frame(PolicySentence, found)


def _read(doc_id: str, pages: Pages, turns: Mapping[int, Any]) -> Iterator[dict[str, Any]]:
    wanted = {page_no for page_no, page in pages.items() if may_concern(page.text)}
    if not wanted:
        return
    if turns:
        own = sorted(page_no for page_no in wanted if page_no in turns and _speaks_for_company(turns[page_no]))
        read = [paragraph for page_no in own for paragraph in paragraphs(doc_id, {page_no: pages[page_no]})]
    else:
        read = paragraphs(doc_id, {n: page for n, page in pages.items() if wanted & {n - 1, n, n + 1}})
    text = "\n".join(page.text for page in pages.values())
    common, of_medicine = set(re.findall(r"(?<![\w./@])[a-z]{4,}\b(?!\.com)", text)), bool(_OF_MEDICINE.search(text))
    for paragraph in read:
        if not paragraph.is_row and may_concern(paragraph.text):
            speaker = turns[paragraph.page_no].speaker if turns else None
            yield from (fields | {"speaker": speaker} for fields in _in_paragraph(paragraph, common, of_medicine))


def _speaks_for_company(turn: Any) -> bool:
    return turn.role in ("executive", "host") or bool(
        turn.role == "unknown" and turn.speaker and turn.part == "remarks"
    )


def _in_paragraph(paragraph: Prose, common: Set[str], of_medicine: bool) -> Iterator[dict[str, Any]]:
    last: Topic | None = None
    since = 0
    for sentence in paragraph.sentences():
        since += 1
        named = cues(sentence.text, paragraph.text, of_medicine=of_medicine)
        if sentence.text.endswith("?") or len(sentence.text.split()) < _FEWEST_WORDS:
            continue
        if named:
            last, since = next(iter(named)) if len(named) == 1 else None, 0
            yield from (_described(sentence, topic, found, common) for topic, found in named.items())
        elif last and since <= _CARRIES_FOR:
            fields = _described(sentence, last, list(_GOES_ON.finditer(sentence.text)) if since == 1 else [], common)
            if fields["statement"] in ("exposure", "selected"):
                yield fields


def _described(sentence: Prose, topic: Topic, named: list[re.Match[str]], common: Set[str]) -> dict[str, Any]:
    text, span = sentence.text, named[0].span() if named else (0, len(sentence.text))
    provisions = [name for name, cue in PROVISIONS.items() if topic == "ira" and cue.search(text)]
    amount = exposure(text, named)
    place = sentence.place(amount.start, amount.stop) if amount else sentence.place(*span)
    # A page's end can part a number from its "million".
    if amount and all(abs(float(stated.value)) != amount.value for stated in on_page(place.quote, {})):
        amount = None
    said = "exposure" if amount else statement(text, topic, span[0], common)
    if said == "selected":
        provisions = ["negotiation"]
    return place._asdict() | {
        "topic": topic,
        "provision": provisions[0] if len(provisions) == 1 else None,
        "nature": "quantified" if amount else "boilerplate" if said == "general" else "specific",
        "statement": said,
        "names": (said != "general" and ", ".join(names_in(text, common))) or None,
        "amount": amount and amount.worded,
        "value": amount and amount.value,
        "unit": amount and amount.unit,
    }
