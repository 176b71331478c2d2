"""Each answer beside its question: whether it deflects, which part of the question, and on what subject."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import pandas as pd

from assay.model.answers import Answer
from assay.signals.findings import as_frame
from assay.signals.findings.calls.deflections import Dodge, dodge
from assay.signals.findings.calls.speech import gist, quoted, sentences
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
_ASKS = re.compile(r"\?|\b(?:wonder\w*|curious|(?:could|can|would) you|help us|love to|any (?:color|thoughts))\b", re.I)
# In telling words. Less than this is a courtesy, or a handing over to a colleague.
_LEAST_ASKED, _LEAST_SAID = 4, 10
# In characters. A shorter sentence is quoted with its neighbour.
_SELF_CONTAINED = 110
# Sentences before a deflection that are taken to be on its subject.
_LEAD_IN = 5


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
        dodges = [dodge(answer) for answer in said]
        if not any(dodges) and (astray := _astray(asked, said)) is not None:
            opening = next(at for at, sentence in enumerate(said[astray]) if gist(sentence))
            dodges[astray] = Dodge("off topic", opening)
        for reply, answer, found in zip(replies, said, dodges, strict=True):
            asking = _deflected_part(asked, answer, found.sentence) if found else None
            yield Answer(
                doc_id=reply.doc_id,
                page_no=reply.page_no,
                question_page_no=question.page_no,
                company_key=reply.company_key,
                analyst=question.speaker,
                speaker=reply.speaker,
                deflected=bool(found),
                kind=found.kind if found else None,
                subject=_subject(asking, answer[found.sentence]) if found and asking else None,
                before_locator=f"{reply.doc_id}#p{question.page_no}",
                before_quote=asking,
                locator=f"{reply.doc_id}#p{reply.page_no}",
                quote=_deflecting_words(answer, found.sentence) if found else None,
                claim_class=reply.claim_class,
                valid_from=reply.valid_from,
            )


def _astray(asked: list[str], said: list[list[str]]) -> int | None:
    """The longest of the replies to a question, if all of them together have no word of it."""
    wanted, given = gist(" ".join(asked)), [gist(" ".join(answer)) for answer in said]
    longest = max(range(len(given)), key=lambda at: len(given[at]))
    if len(wanted) < _LEAST_ASKED or len(given[longest]) < _LEAST_SAID or not any(map(_ASKS.search, asked)):
        return None
    return longest if all(map(wanted.isdisjoint, given)) else None


def _deflected_part(asked: list[str], answer: list[str], at: int) -> str:
    """Analysts ask several things at once. The one deflected shares words with the deflection and its lead-in."""
    nearness = {
        word: 1 / (1 + abs(n - at))
        for n in sorted(range(max(0, at - _LEAD_IN), min(len(answer), at + 3)), key=lambda n: -abs(n - at))
        for word in gist(answer[n])
    }
    gists = [gist(sentence) for sentence in asked]
    spread = Counter(word for words in gists for word in words)

    def likeness(n: int) -> float:
        shared = sum(nearness.get(word, 0) / spread[word] for word in sorted(gists[n]))
        return shared + 0.3 * bool(gists[n] and _ASKS.search(asked[n]))

    start = max(range(len(asked)), key=likeness)
    # What is asked follows its background, and "Could you size that?" needs the sentence before it.
    stop = next((n for n in range(start, min(len(asked), start + 3)) if _ASKS.search(asked[n])), start) + 1
    bare = start > 0 and len(set().union(*gists[start:stop])) < _LEAST_ASKED
    return quoted(asked[start - bare : stop])


def _deflecting_words(answer: list[str], at: int) -> str:
    return quoted(answer[at : at + 1 + (len(answer[at]) < _SELF_CONTAINED)])


def _subject(question: str, answer: str) -> str | None:
    """The deflection's own words count double. A tie goes to the weightier subject."""
    cues = {name: len(cue.findall(question)) + 2 * len(cue.findall(answer)) for name, cue in _CUES.items()}
    best = max(cues, key=cues.__getitem__)
    return best if cues[best] else None
