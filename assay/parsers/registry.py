"""Every format that Assay reads. A file's format is told from its content, never from its name."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from assay.model.errors import Unreadable
from assay.model.metadata import Survey, complaint
from assay.parsers import (
    catalog,
    ctgov,
    deals_table,
    decision,
    edgar_json,
    facts_table,
    fda,
    filing,
    form13f,
    gdelt,
    negative,
    overrides,
    pdf,
    portfolio,
    prose,
    pubmed,
    quotes,
    securities,
    submission,
    transcript,
    work,
)
from assay.parsers.content import Content
from assay.parsers.draft import Draft, Parser, Source
from assay.parsers.label import openfda, spl
from assay.parsers.sheet import nearest_miss

# The first that recognises a file reads it.
PARSERS = {
    parser.name: parser
    for parser in [
        pdf.PARSER,
        gdelt.PARSER,  # Before any that takes its stray characters for damaged JSON.
        decision.PARSER,
        negative.PARSER,
        work.PARSER,
        ctgov.PARSER,
        *fda.PARSERS,
        pubmed.PARSER,
        spl.PARSER,
        submission.PARSER,
        form13f.PARSER,
        filing.PARSER,
        edgar_json.COMPANYFACTS,
        edgar_json.SUBMISSIONS,
        edgar_json.TICKERS,
        openfda.PARSER,
        transcript.PARSER,
        quotes.YAHOO,
        quotes.TIINGO,
        facts_table.PARSER,
        deals_table.PARSER,
        quotes.PARSER,
        securities.PARSER,
        overrides.PARSER,
        portfolio.PARSER,
        prose.PARSER,
    ]
}

_FORMATS = "not a filing, a 13F, EDGAR JSON, a label, a study, FDA data, a PDF, prose, or a table of facts or prices"
_KNOWN_BUT_UNREAD = {
    b"\x1f\x8b": "gzip; unpack it first",
    b"\xd0\xcf\x11\xe0": "an old Office file; save it as xlsx or CSV",
}


def recognise(content: Content) -> Parser:
    if not content.data.strip():
        raise Unreadable("the file is empty")
    for magic, kind in _KNOWN_BUT_UNREAD.items():
        if content.data.startswith(magic):
            raise Unreadable(f"unsupported format: it is {kind}")
    with _malformed("file"):
        if prose.is_memo(content):
            return prose.PARSER
        parser = next((parser for parser in PARSERS.values() if parser.recognises(content)), None)
        if parser in (None, prose.PARSER) and catalog.LAYOUT.sheets(content):
            raise Unreadable("this is a catalog. Give it with --catalog")
        if parser:
            return parser
        hint = nearest_miss(content, [facts_table.LAYOUT, quotes.LAYOUT, deals_table.LAYOUT, *fda.LAYOUTS])
    raise Unreadable(f"unknown format: {hint or _FORMATS}")


def survey(parser: Parser, content: Content) -> Survey | None:
    """Compare a file with its source's contract. One too broken for that is left for its parse to reject."""
    with suppress(Unreadable), _malformed("file"):
        return parser.contract.survey(content) if parser.contract else None
    return None


def parse(parser: Parser, source: Source) -> list[Draft]:
    # A parse makes many small objects and no cycles, so the collector would only scan them again and again.
    gc.disable()
    try:
        with _malformed(f"{parser.name} file"):
            drafts = list(parser.parse(source))
    finally:
        gc.enable()
    if parser in (quotes.PARSER, securities.PARSER) and portfolio.PARSER.recognises(source.content):
        for draft in drafts:
            draft.notes.append(f"is read as {parser.name}. If it is your holdings, keep only tickers and amounts")
    # A person who has ruled on rows of a file has taken it row by row, and may reject most of them.
    if not source.ruling.rows:
        _refuse_if_systemic(drafts)
    return drafts


def _refuse_if_systemic(drafts: list[Draft]) -> None:
    """Where most rows are bad the fault is the file's, and the few that pass may do so by chance."""
    faults = [(reading.row.place, *reading.fault) for draft in drafts for reading in draft.faults if reading.fault]
    sound = sum(draft.outcomes["kept"] + draft.outcomes["duplicates"] for draft in drafts)
    # Of two rows that contradict each other, one may well be right.
    bad = sum(0.5 if rule == "contradiction" else 1 for _, rule, _ in faults)
    if faults and (not sound or bad > (sound + len(faults)) / 2):
        place, _, reason = faults[0]
        extent = f" ({len(faults):,} of {sound + len(faults):,} rows are bad)" if faults[1:] else ""
        raise Unreadable(f"{place}: {reason}{extent}")


@contextmanager
def _malformed(what: str) -> Iterator[None]:
    """Parsers trust the format's specification. Where a file breaks it, that file is at fault, not the run."""
    try:
        yield
    except KeyError as error:
        raise Unreadable(f"malformed {what}: it has no {error}") from error
    except ValueError as error:
        raise Unreadable(f"malformed {what}: {complaint(error)}") from error
    except (TypeError, AttributeError, IndexError, ArithmeticError) as error:
        raise Unreadable(f"malformed {what}: a field has the wrong type ({error})") from error
