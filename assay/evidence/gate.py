"""The gate: a number is shown only after it has been read again at its locator."""

import math
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import date
from typing import Any

from assay.evidence import amounts, quotes
from assay.model.errors import AssayError, Unverified
from assay.model.locator import ClaimClass, Locator, Passage, line_at, split_terms
from assay.model.numbers import Notation, read_number
from assay.model.sentences import Withheld
from assay.store import logs, texts
from assay.store.snapshot import Row, Snapshot

_CONTEXT = 130
_VIEWS_OF_ROWS = ("figures", "filing_index", "own_deals", "quarantine", "decisions")
_DATED_AS_A_WHOLE = ("negative", "orange_", "purple_", "drugsfda", "work")


@dataclass(frozen=True)
class Evidence:
    """A number that has passed the gate, and where a person can see it."""

    label: str
    value: float
    unit: str
    period_start: date | None
    period_end: date
    claim_class: ClaimClass
    locator: str
    citation: str
    line: str
    url: str | None


def citation(document: Row, passage: Passage) -> str:
    """As people say it: "Merck 10-K FY2025, p. 129"."""
    if passage.part[0] == "r":
        place = f"row {passage.part[1:]}"
    elif document.get("kind") in ("label", "trial"):
        # A page of a label or a study is a section, which goes by its name.
        place = str(passage.printed_page)
    elif document.get("kind") == "call":
        # A call's page is a turn, which goes by its speaker. Whoever quotes it must see how far it can be trusted.
        place = (
            f"turn {passage.part[1:]} ({passage.printed_page})" if passage.printed_page else f"part {passage.part[1:]}"
        )
        place += f", grade {document['grade']}" if document.get("grade") else ""
    else:
        place = f"p. {passage.printed_page}" if passage.printed_page else f"unnumbered page {passage.part[1:]}"
    return f"{document['title']}, {place}"


def class_at(document: Row, locator: Locator) -> ClaimClass:
    return "synthetic" if document["synthetic"] else "verified" if locator.page_no else "background"


def fault(
    passage: Passage | None, position: int, printed: str, notation: Notation, scale: int, value: float
) -> str | None:
    """Why a stored number is not the one in its passage, if it is not."""
    if passage is None:
        return "there is no such page or row"
    if (found := passage.text[position : position + len(printed)]) != printed:
        return f"it reads {found!r}, not {printed!r}"
    stated = read_number(printed, notation, scale)
    # XBRL keeps the sign apart from the print, which may show an expense in parentheses or not.
    if stated != value and (stated < 0 or -stated != value):
        return f"{printed!r} is not {value:,}"
    return None


def quote_fault(passage: Passage | None, quote: str | None, value: float | None = None) -> str | None:
    """Why a passage does not bear out a citation, with any quote and any number read from that, if it does not."""
    if passage is None:
        return "there is no such page or row"
    if quote and not quotes.stands_in(quote, passage.text):
        return f"it does not say {quote[:80]!r}"
    # Words such as "a decrease of" carry the sign.
    if quote and value is not None and all(abs(float(a.value)) != abs(value) for a in amounts.on_page(quote, {})):
        return f"the quote does not state {value:,}"
    return None


def verify(snapshot: Snapshot, terms: Iterable[str | None]) -> dict[str, Evidence]:
    """Re-read every figure that the terms name. Raises Unverified unless all of them hold."""
    ids = {figure_id for listed in terms for _, figure_id in split_terms(listed)}
    evidence = reread(snapshot, ids)
    if missing := ids - evidence.keys():
        raise _refusal(snapshot, min(missing), f"the figure {min(missing)} is cited but not in the store")
    return evidence


def reread(snapshot: Snapshot, ids: Iterable[str]) -> dict[str, Evidence]:
    """As `verify`, but it leaves out a figure that the snapshot lacks."""
    figures = snapshot.rows(
        """SELECT figure.*, title, text_id, source_url FROM gold.figures AS figure JOIN gold.documents USING (doc_id)
           WHERE figure_id IN (SELECT unnest(string_split(?, ' ')))""",
        [" ".join(ids)],
    )
    passages = texts.get(snapshot.con, snapshot.home, (f["text_id"] for f in figures), [f["locator"] for f in figures])
    evidence = {}
    for figure in figures:
        passage = passages.get(figure["locator"])
        problem = fault(passage, *(figure[name] for name in ("position", "printed", "notation", "scale", "value")))
        if problem or not passage:
            says = passage and line(passage, figure["position"])
            raise _refusal(snapshot, f"{figure['label']} is {figure['value']:,}", problem, figure["locator"], says)
        evidence[figure["figure_id"]] = Evidence(
            **{
                name: figure[name]
                for name in ("label", "value", "unit", "period_start", "period_end", "claim_class", "locator")
            },
            citation=citation(figure, passage),
            line=line(passage, figure["position"]),
            url=figure["source_url"],
        )
    return evidence


def locators(terms: Iterable[str | None], evidence: dict[str, Evidence]) -> list[str]:
    return list(dict.fromkeys(evidence[figure_id].locator for listed in terms for _, figure_id in split_terms(listed)))


def quote_at(locator: str | None, terms: str | None, evidence: dict[str, Evidence]) -> str | None:
    """The line of the first of some figures that stands at a locator, in whole words."""
    figures = (evidence[figure_id] for _, figure_id in split_terms(terms))
    return next((re.sub(r"^…\S*\s|\s\S*…$", "", found.line) for found in figures if found.locator == locator), None)


def total(terms: str | None, evidence: dict[str, Evidence]) -> float:
    return sum(sign * evidence[figure_id].value for sign, figure_id in split_terms(terms))


def check(snapshot: Snapshot, name: str, stored: float | None, sourced: float) -> None:
    if stored is not None and not math.isclose(sourced, stored, rel_tol=1e-9, abs_tol=1e-3):
        reason = f"{name} is stored as {stored:,}, but its sources add up to {sourced:,}"
        raise _refusal(snapshot, f"{name} is {stored:,}", reason, page_says=f"{sourced:,}")


def log(snapshot: Snapshot, output: str, withheld: Withheld) -> None:
    logs.append(snapshot.home, "withheld", output=output, **withheld.model_dump())


def _refusal(
    snapshot: Snapshot, claim: str, reason: str | None, source: str | None = None, page_says: str | None = None
) -> Unverified:
    """A stored value that fails shows a damaged store, so all of the output is withheld."""
    log(snapshot, "stored value", Withheld(claim=claim, reason=reason or "", source=source, page_says=page_says))
    return Unverified(f"withheld: at {source}, {reason}" if source else f"withheld: {reason}")


def cite(snapshot: Snapshot, places: Iterable[tuple[Any, ...]]) -> dict[str, Row]:
    """The `citation` and `url` of each place: a locator, a quote or None, and perhaps a number that the quote states.

    Raises Unverified unless all of them hold.
    """
    claims = [place for place in places if place[0]]
    documents, passages = _texts(snapshot, [claim[0] for claim in claims])
    cited = {}
    for locator, *claim in claims:
        passage = passages.get(locator)
        if (problem := quote_fault(passage, *claim)) or not passage:
            says = quotes.nearest(claim[0], passage.text) if passage and claim[0] else None
            raise _refusal(snapshot, claim[0] or locator, problem, locator, says)
        document = documents[Locator.parse(locator).doc_id]
        cited[locator] = {"citation": citation(document, passage), "url": document["source_url"]}
    return cited


def read(snapshot: Snapshot, locator: Locator) -> tuple[Row, Passage]:
    if isinstance(found := read_all(snapshot, [locator])[locator], AssayError):
        raise found
    return found


def read_all(snapshot: Snapshot, wanted: Collection[Locator]) -> dict[Locator, tuple[Row, Passage] | AssayError]:
    """Each locator's document and text, or why the snapshot has none."""
    documents, passages = _texts(snapshot, list(map(str, wanted)))
    # A dataset is visible from its first row on, but each row only from its own date.
    dated_apart = {
        str(locator)
        for locator in wanted
        if not locator.page_no
        and str(locator) in passages
        and not documents[locator.doc_id]["kind"].startswith(_DATED_AS_A_WHOLE)
    }
    for view in _VIEWS_OF_ROWS:
        if dated_apart:
            query = f"SELECT locator FROM gold.{view} WHERE locator IN (SELECT unnest(string_split(?, ' ')))"
            dated_apart -= {row["locator"] for row in snapshot.rows(query, [" ".join(dated_apart)])}

    def at(locator: Locator) -> tuple[Row, Passage] | AssayError:
        if not (document := documents.get(locator.doc_id)):
            return AssayError(f"no document {locator.doc_id} had been published and imported by {snapshot.as_of}")
        if not (passage := passages.get(str(locator))):
            extent = f", which has {document['page_count']} pages" if document["page_count"] else ""
            return AssayError(f"there is no {locator.part} in {document['title']}{extent}")
        if str(locator) in dated_apart:
            return AssayError(f"{locator} had not been published by {snapshot.as_of}")
        return document, passage

    return {locator: at(locator) for locator in wanted}


def _texts(snapshot: Snapshot, locators: list[str]) -> tuple[dict[str, Row], dict[str, Passage]]:
    wanted = " ".join({Locator.parse(locator).doc_id for locator in locators})
    found = snapshot.rows("FROM gold.documents WHERE doc_id IN (SELECT unnest(string_split(?, ' ')))", [wanted])
    passages = texts.get(snapshot.con, snapshot.home, (document["text_id"] for document in found), locators)
    return {document["doc_id"]: document for document in found}, passages


def line(passage: Passage, position: int) -> str:
    """The line that holds a number. In a paragraph, the words around it."""
    start, text = line_at(passage.text, position)
    if passage.part[0] == "r" or len(text) <= 2 * _CONTEXT:
        return text
    left, right = max(0, position - start - _CONTEXT), position - start + _CONTEXT
    return f"{'…' if left else ''}{text[left:right]}{'…' if right < len(text) else ''}"
