"""The gate for sentences. One that its sources do not bear out is withheld and logged, and nothing turns that off."""

import math
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from simpleeval import InvalidExpression

from assay.evidence import claims, gate, mentions, quotes
from assay.evidence.grounds import Grounds, Passed, Place
from assay.model.briefs import Section
from assay.model.errors import AssayError
from assay.model.locator import CLAIM_CLASSES, ClaimClass, Locator, split_terms
from assay.model.sentences import Quantity, Sentence, Source, Statement, Withheld, evaluate, length
from assay.store.snapshot import Snapshot

_LONGEST = 10_000
# Any other number in a formula is an operand, and has an origin.
_CONSTANTS = {"0", "1", "2", "4", "12", "365"}


class _Fault(Exception):
    def __init__(self, reason: str, source: str | None = None, page_says: str | None = None) -> None:
        self.reason, self.source, self.page_says = reason, source, page_says


class Gate:
    """Serves one `output`, such as an answer, and keeps what it `withheld` from it.

    Raises Unverified only for a damaged store, which says nothing of a sentence.
    """

    def __init__(self, snapshot: Snapshot, output: str) -> None:
        self.snapshot, self.output = snapshot, output
        self.withheld: list[Withheld] = []
        self.figures: dict[str, gate.Evidence] = {}
        self._places: dict[str, Place | AssayError] = {}

    def admit(self, sentences: Iterable[Sentence]) -> tuple[Statement, ...]:
        """Those that pass, in their order."""
        return tuple(filter(None, self.sift(sentences)))

    def sift(self, sentences: Iterable[Sentence]) -> list[Statement | None]:
        """With None in the place of each that is withheld."""
        self._fetch(sentences := list(sentences))
        verdicts = list(map(self.judge, sentences))
        for verdict in verdicts:
            if isinstance(verdict, Withheld):
                self.withhold(verdict)
        return [verdict if isinstance(verdict, Statement) else None for verdict in verdicts]

    def withhold(self, withheld: Withheld) -> None:
        """Count and log it. What failed before it became a sentence comes here too."""
        self.withheld.append(withheld)
        gate.log(self.snapshot, self.output, withheld)

    def section(self, heading: str, sentences: Iterable[Sentence] = (), **fields: Any) -> Section:
        return Section(heading=heading, statements=self.admit(sentences), **fields)

    def judge(self, sentence: Sentence) -> Statement | Withheld:
        """As `admit`, but for one sentence, and it logs nothing."""
        self._fetch([sentence])
        try:
            return self._passed(sentence)
        except _Fault as fault:
            source = fault.source or " ".join(source.locator for source in sentence.sources) or None
            return Withheld(
                claim=sentence.text[:_LONGEST],
                reason=fault.reason,
                source=source,
                page_says=fault.page_says,
                model=sentence.model,
            )

    def _fetch(self, sentences: list[Sentence]) -> None:
        """Reading many places costs little more than reading one."""
        parts = [part for sentence in sentences for quantity in sentence.quantities for part in quantity.parts()]
        ids = {figure_id for part in parts for _, figure_id in split_terms(part.terms)}
        if unread := ids - self.figures.keys():
            self.figures |= gate.reread(self.snapshot, unread)
        sources = [*(s for sentence in sentences for s in sentence.sources), *(p.source for p in parts if p.source)]
        named = {source.locator for source in sources} | {self.figures[n].locator for n in ids & self.figures.keys()}
        wanted = {}
        for locator in named - self._places.keys():
            try:
                wanted[locator] = Locator.parse(locator)
            except AssayError as malformed:
                self._places[locator] = malformed
        found = gate.read_all(self.snapshot, wanted.values()) if wanted else {}
        for locator, parsed in wanted.items():
            read = found[parsed]
            self._places[locator] = read if isinstance(read, AssayError) else Place(self.snapshot, *read)

    def _passed(self, sentence: Sentence) -> Statement:
        if not any(map(str.isalnum, sentence.text)) or len(sentence.text) > _LONGEST:
            raise _Fault(f"it is empty, or longer than {_LONGEST:,} characters")
        if sentence.model and (sentence.nature == "assumption" or sentence.dates):
            raise _Fault("a model may assume nothing")
        today = None if sentence.model else self.snapshot.as_of
        grounds = Grounds(bool(sentence.model), set(_classes_of(sentence)), [*sentence.dates, today])
        for source in sentence.sources:
            passed = self._source(source, grounds)
            if source.quote or not sentence.model:
                grounds.sources.append(passed)
        if sentence.model and not (grounds.sources or sentence.quantities):
            raise _Fault("a model must quote the words that it relies on")
        for quantity in sentence.quantities:
            self._quantity(quantity, grounds)
        # Arithmetic on assumptions alone has no page.
        if not (grounds.citations or sentence.nature == "assumption" or _is_assumed(sentence, grounds)):
            raise _Fault("it cites nothing")
        self._wording(sentence, grounds)
        return Statement(
            **{name: getattr(sentence, name) for name in Sentence.model_fields if name != "claim_class"},
            claim_class=max(grounds.classes, key=CLAIM_CLASSES.index),
            locators=tuple(dict.fromkeys(citation.locator for citation in grounds.citations)),
            citations=grounds.cited(),
        )

    def _place(self, locator: str) -> Place:
        if isinstance(place := self._places[locator], AssayError):
            raise _Fault(str(place), locator)
        if place.document["kind"] == "work":
            raise _Fault("it cites a work made with Assay, which is no evidence", locator)
        return place

    def _source(self, source: Source, grounds: Grounds) -> Passed:
        place, quote = self._place(source.locator), source.quote
        if quote and not quotes.stands_in(quote, place.passage.text):
            verdict = claims.verify_quote(self.snapshot, quote, place.locator)
            if not verdict:
                raise _Fault(verdict["reason"], source.locator, verdict["nearest"])
        grounds.cite(place, quote)
        grounds.classes.add(place.claim_class)
        return Passed(place, quote)

    def _quantity(self, quantity: Quantity, grounds: Grounds) -> None:
        grounds.quantities.append(quantity)
        if quantity.source:
            # Words such as "a loss of" carry the sign.
            size, (locator, quote) = abs(quantity.value), (quantity.source.locator, quantity.source.quote)
            if not self._source(quantity.source, grounds).states(lambda said: math.isclose(abs(said.value), size)):
                raise _Fault(f"it does not state {quantity.value:,.15g} ({quantity.name})", locator, quote)
        elif quantity.reason:
            grounds.classes.add("verified" if quantity.threshold else "assumption")
        elif not math.isclose(sourced := self._worked_out(quantity, grounds), quantity.value, abs_tol=1e-6):
            raise _Fault(f"{quantity.name} is given as {quantity.value:,.15g}", page_says=f"{sourced:,.15g}")

    def _worked_out(self, quantity: Quantity, grounds: Grounds) -> float:
        if quantity.terms:
            return self._sum(quantity.terms, grounds)
        if quantity.between:
            grounds.dates += quantity.between
            return length(quantity.between, quantity.unit)
        if quantity.members is not None or quantity.tally:
            return quantity.value if quantity.tally else len(quantity.members or ())
        if not quantity.formula:
            raise _Fault(f"{quantity.name} has no origin")
        for operand in quantity.operands.values():
            self._quantity(operand, grounds)
        if constants := set(re.findall(r"(?<![\w.])[\d.][\w.]*", quantity.formula)) - _CONSTANTS:
            raise _Fault(f"the formula of {quantity.name} has the number {min(constants)}, with no origin")
        grounds.classes.add("derived")
        with suppress(ArithmeticError, SyntaxError, TypeError, InvalidExpression):
            return evaluate(quantity.formula, quantity.operands)
        raise _Fault(f"the formula of {quantity.name} has no value")

    def _sum(self, terms: str, grounds: Grounds) -> float:
        ids = [figure_id for _, figure_id in split_terms(terms)]
        if missing := set(ids) - self.figures.keys():
            raise _Fault(f"the store had no figure {min(missing)} on {self.snapshot.as_of}")
        for figure in map(self.figures.__getitem__, ids):
            grounds.cite(self._place(figure.locator), figure.line)
            grounds.dates += [figure.period_start, figure.period_end]
            grounds.classes |= {figure.claim_class, "derived" if ids[1:] else "verified"}
        return gate.total(terms, self.figures)

    def _wording(self, sentence: Sentence, grounds: Grounds) -> None:
        whole = [f"“{' '.join(source.quote.split())}”" for source in grounds.sources if source.quote]
        said = mentions.mentions(sentence.text, whole, [*grounds.titles, *grounds.brands_in(sentence.text)])
        for quote in said.quotes:
            # Code cuts a long quote short. A model could cut a "not".
            for piece in filter(quotes.tokens, [quote] if sentence.model else quote.split("…")):
                if not grounds.say(piece):
                    nearest = next(filter(None, (quotes.nearest(piece, text) for text in grounds.quotable)), None)
                    raise _Fault(f"its sources do not say {piece[:80]!r}", page_says=nearest)
        if sentence.nature == "assumption":
            return
        page_says = grounds.quoted or None
        for amount in said.amounts:
            if not grounds.bear_out(amount):
                raise _Fault(f"{amount.printed} is not in its sources, nor computed from them", page_says=page_says)
        for day in said.days:
            if not grounds.date_it(day):
                raise _Fault(f"the date {'-'.join(f'{n:02}' for n in day)} is not in its sources", page_says=page_says)
        if sentence.model and (fault := grounds.strays(sentence.text, said.prose, sentence.nature == "opinion")):
            raise _Fault(fault, page_says=page_says)


def _classes_of(sentence: Sentence) -> Iterator[ClaimClass]:
    yield sentence.claim_class
    if sentence.nature != "fact":
        yield "assumption"
    elif sentence.model:
        yield "background"  # Its wording is cited, but cannot be read again on the page.


def _is_assumed(sentence: Sentence, grounds: Grounds) -> bool:
    return not sentence.model and any(quantity.reason and not quantity.threshold for quantity in grounds.quantities)
