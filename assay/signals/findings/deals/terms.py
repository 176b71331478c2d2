"""The terms of the deal in each file, from whichever of its parts states them first."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from assay.evidence.gate import quote_fault
from assay.model.deals import DealTerm, TermName
from assay.model.identifiers import name_alias
from assay.signals.findings import as_frame
from assay.signals.findings.deals import genres
from assay.signals.findings.deals.consideration import consideration
from assay.signals.findings.deals.genres import Genre
from assay.signals.findings.deals.names import Party, spelled
from assay.signals.findings.deals.parties import sides
from assay.signals.findings.deals.payments import payments
from assay.signals.findings.deals.protections import mae, termination_fee
from assay.signals.findings.deals.text import Term, Text
from assay.signals.prose import Pages, with_pages

_COVER = 1000


def deal_terms(parts: pd.DataFrame, pages: pd.DataFrame) -> pd.DataFrame:
    """Both frames have the file's main document as `doc_id`, and the document itself as `part_id`."""
    deals: dict[str, dict[str, DealTerm]] = {}
    parts = parts.rename(columns={"doc_id": "main_id", "part_id": "doc_id"})
    read = with_pages(parts, pages.assign(doc_id=pages.part_id))
    for part, held in sorted(read, key=lambda pair: (len(pair[0].doc_id), pair[0].doc_id)):
        stated: dict[str, DealTerm] = {term.term: term for term in _cited(part, held)}
        known = deals.get(part.main_id, {})
        if {"target", "structure"} <= stated.keys() and (not known or _is_same_deal(known, stated)):
            kept = {name: term for name, term in known.items() if not _is_respelled(term, stated.get(name))}
            deals[part.main_id] = stated | kept
    return as_frame(DealTerm, (term for terms in deals.values() for term in terms.values()))


def _is_respelled(first: DealTerm, later: DealTerm | None) -> bool:
    """A cover's capitals give way to the name as an exhibit writes it."""
    return bool(later and later.words and first.words == later.words.upper() != later.words)


def _is_same_deal(known: dict[str, DealTerm], stated: dict[str, DealTerm]) -> bool:
    """A release shortens names, so their starts are compared."""
    first, second = (
        {name_alias(terms[side].words or "")[:10] for side in ("target", "acquirer") if side in terms}
        for terms in (known, stated)
    )
    return bool(first & second) and (first <= second or second <= first or _target(known) == _target(stated))


def _target(terms: dict[str, DealTerm]) -> str:
    return name_alias(terms["target"].words or "") if "target" in terms else ""


def _cited(part: Any, pages: Pages) -> Iterator[DealTerm]:
    if not (genre := genres.genre_of(pages, part.form)):
        return
    text = genres.read(part.doc_id, pages, genre)
    for term in terms_of(text, genre):
        locator, quote = text.place(term.span)
        page = pages.get(int(locator.rpartition("#p")[2]))
        # A page's end can part a number from its scale.
        if quote and not quote_fault(page, quote, None if term.formula else term.value):
            yield DealTerm(
                doc_id=part.main_id,
                company_key=part.company_key,
                valid_from=part.valid_from,
                claim_class="derived" if term.formula and part.claim_class == "verified" else part.claim_class,
                locator=locator,
                quote=quote,
                term=term.name,
                **{name: getattr(term, name) for name in ("words", "holds", "value", "currency", "formula")},
            )


def terms_of(text: Text, genre: Genre) -> list[Term]:
    """Empty unless the document has a deal of its own, between parties that it names."""
    if not (structure := genres.structure(text, genre)):
        return []
    named = sides(text, genre, structure.words)
    # A company's offer for its own shares has no acquirer. A recommendation is always of another's offer.
    is_recommendation = genre is Genre.TENDER and "solicitation/recommendation" in text.words[:_COVER].lower()
    if not named.target or not (named.acquirer or is_recommendation):
        return []
    terms = [structure, *genres.status(text, genre)]
    parties: dict[TermName, Party | None] = {"target": named.target, "acquirer": named.acquirer}
    terms += [Term(side, party.span, spelled(text, party.name)) for side, party in parties.items() if party]
    if genre is Genre.AGREEMENT:
        terms += genres.signed_on(text, named.target.span)
    if structure.words not in ("licence", "assets"):
        terms += [*consideration(text), *mae(text), *termination_fee(text, named)]
    if genre in (Genre.REPORT, Genre.RELEASE) and not any(term.name == "cash_per_share" for term in terms):
        terms += payments(text)
    return list({term.name: term for term in reversed(terms)}.values())
