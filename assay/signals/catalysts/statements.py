"""The sentences in which a company dates a readout, an FDA decision or an advisory committee."""

import re
from collections.abc import Iterator
from typing import Any

import pandas as pd

from assay.model.catalysts import CatalystStatement
from assay.signals.catalysts.cues import told_in
from assay.signals.catalysts.events import may_tell
from assay.signals.findings import as_frame
from assay.signals.prose import Pages, Prose, paragraphs, with_pages

# Merger papers speak of both parties' drugs, and an amendment repeats an old report under a new date.
_SPEAKS = re.compile(
    r"|(?:10-?[KQ]T?|[24]0-F|[86]-K(?:/A)?|EX-(?:13|99).*|[SF]-[13](?:ASR|/A)?|424B\d|EARNINGS|.*RELEASE"
    r"|SLIDES|PRESENTATION)"
)
_SENTENCES_BACK = 3
_LONGEST_SENTENCE = 1500
_LONGEST_HEADING, _PARAGRAPHS_UNDER_HEADING = 100, 4


def catalyst_statements(texts: pd.DataFrame, pages: pd.DataFrame, documents: pd.DataFrame) -> pd.DataFrame:
    undated = set(documents.doc_id[documents.date_basis == "imported"])
    return as_frame(
        CatalystStatement,
        (
            CatalystStatement(
                **statement,
                doc_id=document.doc_id,
                statement_no=number,
                company_key=document.company_key,
                claim_class=document.claim_class,
                valid_from=document.valid_from,
            )
            for document, its_pages in with_pages(texts, pages)
            if document.genre != "call" and _SPEAKS.fullmatch(document.form or "")
            for number, statement in enumerate(_statements(document, its_pages, document.doc_id not in undated), 1)
        ),
    )


def _statements(document: Any, pages: Pages, is_dated: bool) -> Iterator[dict[str, Any]]:
    said_on, is_news = pd.Timestamp(document.valid_from).date(), document.genre not in ("annual", "quarterly")
    for sentence, lead in _sentences(document.doc_id, pages):
        text = sentence.text
        for told in told_in(text, " ".join(lead), said_on, is_news=is_news):
            period = told.period
            if is_dated or not period.is_relative:
                yield sentence.place(period.start, period.end)._asdict() | {
                    "event_type": told.event,
                    "says": told.says,
                    "earliest_date": period.earliest,
                    "latest_date": period.latest,
                    "date_precision": period.precision,
                    "date_words": text[period.start : period.end],
                    "former_date": told.former,
                    "is_forecast": told.is_forecast,
                    "context": "\n".join([text[slice(*told.clause)], text[: told.clause[0]], *lead]),
                }


def _sentences(doc_id: str, pages: Pages) -> Iterator[tuple[Prose, list[str]]]:
    """Each with what precedes it in its paragraph, nearest first, and then any heading above."""
    heading, since = "", 0
    for paragraph in paragraphs(doc_id, pages):
        since += 1
        if may_tell(paragraph.text):
            sentences = [sentence for cell in _cells(paragraph) for sentence in cell.sentences()]
            above = [heading] if since <= _PARAGRAPHS_UNDER_HEADING and not paragraph.is_row else []
            for n, sentence in enumerate(sentences):
                if len(sentence.text) < _LONGEST_SENTENCE and may_tell(sentence.text):
                    yield sentence, [s.text for s in reversed(sentences[max(0, n - _SENTENCES_BACK) : n])] + above
        if len(paragraph.text) < _LONGEST_HEADING and re.fullmatch(r"[^\W_].*[^.;]", paragraph.text):
            heading, since = paragraph.text, 0


def _cells(paragraph: Prose) -> list[Prose]:
    """Bullets, and some reports' news of their pipeline, are set as tables."""
    if not paragraph.is_row:
        return [paragraph]
    return [paragraph.part(*cell.span()) for cell in re.finditer(r"[^| ][^|]*(?= \|)", paragraph.text)]
