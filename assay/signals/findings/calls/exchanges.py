"""Each answer beside its question: whether it deflects, which part of the question, and on what subject."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import pandas as pd

from assay.model.answers import Answer
from assay.signals.findings import as_frame
from assay.signals.findings.calls.deflections import dodges
from assay.signals.findings.calls.speech import quoted, sentences
from assay.signals.prose import Pages, with_pages
from assay.signals.timelines import rows_of


class Subject(NamedTuple):
    weight: float
    """How much it matters that this was avoided."""
    cues: str


SUBJECTS = {
    "safety": Subject(0.56, r"safety|toxicit\w+|adverse|side effects?|deaths?|black box|tolerability|clinical hold"),
    "regulators": Subject(0.54, r"FDA|EMA|CHMP|regulat\w+|agency|approv\w+|label\w*|inspections?|PDUFA|AdCom|filing"),
    "deals": Subject(0.52, r"M&A|acqui\w+|mergers?|business development|BD|deals?|takeover|divest\w+|spin\w*|bid|FTC"),
    "price": Subject(0.52, r"pric\w+|rebat\w+|discount\w*|gross.to.net|reimburs\w+|MFN|IRA|formular\w+|tariffs?"),
    "guidance": Subject(0.5, r"guid\w+|outlook|consensus|margins?|EPS|breakeven|next year|long.term"),
    "financing": Subject(0.5, r"runway|financing|raise capital|capital raise|dilution|covenants?|refinanc\w+"),
    "data": Subject(
        0.48, r"data|interim|read.?outs?|efficacy|endpoints?|trials?|study|enroll\w+|hazard ratio|powering"
    ),
    "litigation": Subject(0.48, r"litigation|lawsuits?|legal|patents?|settle\w+|court|subpoena"),
    "sales": Subject(0.46, r"sales|revenues?|growth|market share|launch\w*|uptake|scripts?|prescriptions?"),
    "supply": Subject(0.44, r"supply|manufactur\w+|capacity|inventory|stocking"),
}
_CUES = {name: re.compile(rf"\b(?:{subject.cues})\b", re.IGNORECASE) for name, subject in SUBJECTS.items()}
# In characters. A shorter sentence is quoted with its neighbour.
_SELF_CONTAINED = 110


def answers(turns: pd.DataFrame, pages: pd.DataFrame) -> pd.DataFrame:
    """Each turn that answers an analyst, and the words in which it deflects, if it does."""
    held = {doc_id: rows_of(own.sort_values("page_no")) for doc_id, own in turns.groupby("doc_id")}
    documents = with_pages(turns.drop_duplicates("doc_id"), pages)
    return as_frame(Answer, (a for call, text in documents if text for a in _answers(held[call.doc_id], text)))


def _answers(turns: list[Any], pages: Pages) -> Iterator[Answer]:
    for question in turns:
        replies = [turn for turn in turns if turn.question_page_no == question.page_no]
        if not replies:
            continue
        asked = sentences(pages[question.page_no].text)
        said = [sentences(pages[reply.page_no].text) for reply in replies]
        for reply, answer, found in zip(replies, said, dodges(asked, said), strict=True):
            yield Answer(
                doc_id=reply.doc_id,
                page_no=reply.page_no,
                question_page_no=question.page_no,
                company_key=reply.company_key,
                analyst=question.speaker,
                speaker=reply.speaker,
                deflected=bool(found),
                kind=found.kind if found else None,
                subject=_subject(found.question, answer[found.sentence]) if found else None,
                before_locator=f"{reply.doc_id}#p{question.page_no}",
                before_quote=found.question if found else None,
                locator=f"{reply.doc_id}#p{reply.page_no}",
                quote=_deflecting_words(answer, found.sentence) if found else None,
                claim_class=reply.claim_class,
                valid_from=reply.valid_from,
            )


def _deflecting_words(answer: list[str], at: int) -> str:
    return quoted(answer[at : at + 1 + (len(answer[at]) < _SELF_CONTAINED)])


def _subject(question: str, answer: str) -> str | None:
    """The deflection's own words count double. A tie goes to the weightier subject."""
    cues = {name: len(cue.findall(question)) + 2 * len(cue.findall(answer)) for name, cue in _CUES.items()}
    best = max(cues, key=cues.__getitem__)
    return best if cues[best] else None
