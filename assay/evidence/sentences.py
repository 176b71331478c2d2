"""The gate for sentences. One that its sources do not bear out is withheld and logged, and nothing turns that off."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Any

from assay.evidence import amounts, claims, gate, mentions, paraphrase, quotes
from assay.evidence.amounts import Amount
from assay.model.briefs import Section
from assay.model.errors import AssayError
from assay.model.locator import CLAIM_CLASSES, ClaimClass, Locator, Passage, split_terms
from assay.model.sentences import Citation, Quantity, Sentence, Source, Statement, Withheld, evaluate
from assay.store import logs
from assay.store.snapshot import Row, Snapshot

# Any other number in a formula is an operand, and has an origin.
_CONSTANTS = {"0", "1", "2", "4", "12", "365"}


class _Fault(Exception):
    def __init__(self, reason: str, source: str | None = None, page_says: str | None = None) -> None:
        self.reason, self.source, self.page_says = reason, source, page_says


class Gate:
    """Serves one `output`, such as an answer, and keeps what it `withheld` from it."""

    def __init__(self, snapshot: Snapshot, output: str) -> None:
        self.snapshot, self.output = snapshot, output
        self.withheld: list[Withheld] = []
        self._places: dict[str, _Place] = {}
        self._figures: dict[str, gate.Evidence] = {}

    def admit(self, sentences: Iterable[Sentence]) -> tuple[Statement, ...]:
        """Those that pass, in their order."""
        passed = []
        for sentence in sentences:
            if isinstance(verdict := self.judge(sentence), Statement):
                passed.append(verdict)
            else:
                self.withheld.append(verdict)
                logs.append(self.snapshot.home, "withheld", output=self.output, **verdict.model_dump())
        return tuple(passed)

    def section(self, heading: str, sentences: Iterable[Sentence] = (), **fields: Any) -> Section:
        return Section(heading=heading, statements=self.admit(sentences), **fields)

    def judge(self, sentence: Sentence) -> Statement | Withheld:
        """As `admit`, but for one sentence, and it logs nothing."""
        try:
            return self._passed(sentence)
        except _Fault as fault:
            source = fault.source or " ".join(source.locator for source in sentence.sources) or None
            return Withheld(
                claim=sentence.text, reason=fault.reason, source=source, page_says=fault.page_says, model=sentence.model
            )

    def _passed(self, sentence: Sentence) -> Statement:
        if not sentence.text.strip():
            raise _Fault("it is empty")
        if sentence.model and (sentence.nature == "assumption" or sentence.dates):
            raise _Fault("a model may assume nothing")
        grounds = _Grounds(sentence.dates, {sentence.claim_class, *_classes_of(sentence)})
        for source in sentence.sources:
            if sentence.model and not source.quote and not sentence.quantities:
                raise _Fault("a model must quote the words that it relies on", source.locator)
            self._source(source, grounds, whole=not sentence.model)
        for quantity in sentence.quantities:
            self._quantity(quantity, grounds)
        if not grounds.citations and sentence.nature != "assumption" and not grounds.is_all_assumed:
            raise _Fault("it cites nothing")
        self._wording(sentence, grounds)
        return Statement(
            **{name: getattr(sentence, name) for name in Sentence.model_fields if name != "claim_class"},
            claim_class=max(grounds.classes, key=CLAIM_CLASSES.index),
            locators=tuple(dict.fromkeys(citation.locator for citation in grounds.citations)),
            citations=tuple(dict.fromkeys(grounds.citations)),
        )

    def _place(self, locator: str) -> "_Place":
        if locator not in self._places:
            try:
                document, passage = gate.read(self.snapshot, Locator.parse(locator))
            except AssayError as absent:
                raise _Fault(str(absent), locator) from None
            self._places[locator] = _Place(self.snapshot, document, passage)
        return self._places[locator]

    def _source(self, source: Source, grounds: "_Grounds", *, whole: bool) -> list[Amount]:
        """Add a source to the grounds, and return its numbers."""
        place, quote = self._place(source.locator), source.quote
        if quote and not quotes.stands_in(quote, place.passage.text):
            verdict = claims.verify_quote(self.snapshot, quote, Locator.parse(source.locator))
            if not verdict:
                raise _Fault(verdict["reason"], source.locator, verdict["nearest"])
        grounds.cite(place, quote)
        grounds.classes.add(place.claim_class)
        stated = place.amounts_in(quote) if quote else place.amounts
        if quote or whole:
            grounds.amounts += stated
            grounds.quotable.append(quote if quote and not whole else place.passage.text)
        return stated

    def _quantity(self, quantity: Quantity, grounds: "_Grounds") -> None:
        grounds.quantities.append(quantity)
        if quantity.formula:
            for operand in quantity.operands.values():
                self._quantity(operand, grounds)
            if constants := set(re.findall(r"(?<![\w.])[\d.]\S*?(?![\w.])", quantity.formula)) - _CONSTANTS:
                raise _Fault(f"the formula of {quantity.name} has the number {min(constants)}, with no origin")
            sourced = evaluate(quantity.formula, quantity.operands)
            grounds.classes.add("derived")
        elif quantity.terms:
            sourced = self._sum(quantity.terms, grounds)
        elif quantity.source:
            stated = self._source(quantity.source, grounds, whole=False)
            # Words such as "a loss of" carry the sign.
            if not any(math.isclose(abs(float(amount.value)), abs(quantity.value)) for amount in stated):
                said = quantity.source.quote
                raise _Fault(
                    f"it does not state {quantity.value:,.15g} ({quantity.name})", quantity.source.locator, said
                )
            return
        elif quantity.members is not None:
            sourced = len(quantity.members)
        elif quantity.reason:
            grounds.classes |= set() if quantity.threshold else {"assumption"}
            return
        else:
            raise _Fault(f"{quantity.name} has no origin")
        if not math.isclose(sourced, quantity.value, rel_tol=1e-9, abs_tol=1e-6):
            raise _Fault(f"{quantity.name} is given as {quantity.value:,.15g}", page_says=f"{sourced:,.15g}")

    def _sum(self, terms: str, grounds: "_Grounds") -> float:
        ids = [figure_id for _, figure_id in split_terms(terms)]
        if not self._figures.keys() >= set(ids):
            try:
                self._figures |= gate.verify(self.snapshot, [terms])
            except AssayError as fault:
                raise _Fault(str(fault).removeprefix("withheld: ")) from None
        for figure in map(self._figures.__getitem__, ids):
            grounds.cite(self._place(figure.locator), figure.line, is_quote=False)
            grounds.dates += [figure.period_start, figure.period_end]
            grounds.classes |= {figure.claim_class, "derived" if ids[1:] else "verified"}
        return gate.total(terms, self._figures)

    def _wording(self, sentence: Sentence, grounds: "_Grounds") -> None:
        said = mentions.mentions(sentence.text, grounds.known)
        for quote in said.quotes:
            # Code cuts a long quote short. A model could cut a "not".
            pieces = [quote] if sentence.model else quote.split("…")
            for piece in filter(quotes.tokens, pieces):
                if not any(quotes.stands_in(piece, text) for text in grounds.quotable):
                    nearest = next(filter(None, (quotes.nearest(piece, text) for text in grounds.quotable)), None)
                    raise _Fault(f"its sources do not say {piece[:80]!r}", page_says=nearest)
        if sentence.nature == "assumption":
            return
        page_says = " ".join(citation.quote for citation in grounds.citations if citation.quote) or None
        for amount in said.amounts:
            if not grounds.bear_out(amount):
                raise _Fault(f"{amount.printed} is not in its sources, nor computed from them", page_says=page_says)
        for day in said.days:
            if not grounds.date_it(day, self.snapshot.as_of, bool(sentence.model)):
                raise _Fault(f"the date {'-'.join(f'{n:02}' for n in day)} is not in its sources", page_says=page_says)
        if sentence.model and (fault := paraphrase.fault(said.prose, grounds.words, grounds.titles, sentence.nature)):
            raise _Fault(fault, page_says=page_says)


def _classes_of(sentence: Sentence) -> list[ClaimClass]:
    """A model's wording is cited, but cannot be read again on the page."""
    return ["assumption"] if sentence.nature != "fact" else ["background"] if sentence.model else []


@dataclass
class _Place:
    snapshot: Snapshot
    document: Row
    passage: Passage

    @property
    def locator(self) -> Locator:
        return Locator(self.document["doc_id"], self.passage.part)

    @property
    def claim_class(self) -> ClaimClass:
        return "synthetic" if self.document["synthetic"] else "verified" if self.locator.page_no else "background"

    @cached_property
    def amounts(self) -> list[Amount]:
        return claims.amounts_at(self.snapshot, self.document, self.passage)

    @cached_property
    def days(self) -> set[mentions.Day]:
        return mentions.days_in(self.passage.text)

    def amounts_in(self, quote: str) -> list[Amount]:
        """The page gives a quote's numbers their scale, which a table states in its header."""
        own = list(amounts.on_page(quote, {}))
        bare = {amount.printed for amount in own if not amount.scaled_by}
        return own + [amount for amount in self.amounts if amount.printed in bare]


@dataclass
class _Grounds:
    """All that one sentence may draw on."""

    worked_out: tuple[date, ...]
    classes: set[Any]
    citations: list[Citation] = field(default_factory=list)
    places: list[_Place] = field(default_factory=list)
    known: list[str] = field(default_factory=list)
    quotable: list[str] = field(default_factory=list)
    amounts: list[Amount] = field(default_factory=list)
    quantities: list[Quantity] = field(default_factory=list)
    dates: list[date | None] = field(default_factory=list)

    def cite(self, place: _Place, quote: str | None, *, is_quote: bool = True) -> None:
        document, citation = place.document, gate.citation(place.document, place.passage)
        self.citations.append(
            Citation(
                locator=str(place.locator),
                citation=citation,
                url=document["source_url"],
                published_at=document["published_at"],
                quote=quote,
            )
        )
        self.places.append(place)
        self.dates += [document["published_at"], document["period_end"]]
        self.known += [citation, document["title"], document["company"] or ""]
        self.known += [f"“{' '.join(quote.split())}”"] if quote and is_quote else []

    @property
    def is_all_assumed(self) -> bool:
        """Arithmetic on assumptions alone has no page."""
        return "assumption" in self.classes and any(quantity.reason for quantity in self.quantities)

    @property
    def titles(self) -> str:
        return " ".join(f"{place.document['title']} {place.document['ticker'] or ''}" for place in self.places)

    @property
    def words(self) -> str:
        cited = [citation.quote or "" for citation in self.citations]
        return " ".join([*cited, *(quantity.name.replace("_", " ") for quantity in self.quantities)])

    def bear_out(self, claim: Amount) -> bool:
        if any(amounts.rounds_to(q.value, q.unit == "%", q.is_money, claim) for q in self.quantities):
            return True
        return any(amounts.bears_out(amount, claim) for amount in self.amounts)

    def date_it(self, day: mentions.Day, today: date, by_model: bool) -> bool:
        if day in mentions.days_of([*self.dates, *self.worked_out, None if by_model else today]):
            return True
        if day in mentions.days_in(f"{self.titles} {self.words}"):
            return True
        return not by_model and any(day in place.days for place in self.places)
