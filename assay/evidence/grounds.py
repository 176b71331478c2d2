"""The pages that a sentence cites, and all that it may draw from them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

from assay.evidence import amounts, claims, gate, mentions, paraphrase, quotes
from assay.evidence.advice import stock_tip
from assay.evidence.amounts import Amount
from assay.model.locator import ClaimClass, Locator, Passage
from assay.model.sentences import Citation, Quantity
from assay.store.snapshot import Row, Snapshot


@dataclass
class Place:
    snapshot: Snapshot
    document: Row
    passage: Passage

    @property
    def locator(self) -> Locator:
        return Locator(self.document["doc_id"], self.passage.part)

    @property
    def claim_class(self) -> ClaimClass:
        return gate.class_at(self.document, self.locator)

    @cached_property
    def amounts(self) -> list[Amount]:
        return claims.amounts_at(self.snapshot, self.document, self.passage)

    @cached_property
    def days(self) -> set[mentions.Day]:
        return mentions.days_in(self.passage.text)


@dataclass(frozen=True)
class Passed:
    """A source that stands: a whole page, or a quote on it."""

    place: Place
    quote: str | None

    @property
    def text(self) -> str:
        return self.quote or self.place.passage.text

    def states(self, test: Callable[[Amount], object]) -> bool:
        """The page gives a quote's bare numbers their scale, which a table states in its header."""
        own = list(amounts.on_page(self.quote or "", {}))
        if any(test(amount) for amount in own if amount.scaled_by):
            return True
        bare = {amount.printed for amount in own if not amount.scaled_by}
        if self.quote and not bare:
            return False
        on_page = [amount for amount in self.place.amounts if not self.quote or amount.printed in bare]
        overleaf = [amount for amount in own if amount.printed in bare - {each.printed for each in on_page}]
        return any(map(test, on_page + overleaf))


@dataclass
class Grounds:
    by_model: bool
    classes: set[ClaimClass]
    dates: list[date | None]
    sources: list[Passed] = field(default_factory=list)
    quantities: list[Quantity] = field(default_factory=list)
    citations: list[Citation] = field(default_factory=list)
    places: list[Place] = field(default_factory=list)

    def cite(self, place: Place, words: str | None) -> None:
        document = place.document
        self.places.append(place)
        self.citations.append(
            Citation(
                locator=str(place.locator),
                citation=gate.citation(document, place.passage),
                url=document["source_url"],
                published_at=document["published_at"],
                quote=words,
            )
        )
        # A model would take the year of filing for the year of the figures.
        self.dates += [document["period_end"], None if self.by_model else document["published_at"]]

    def cited(self) -> tuple[Citation, ...]:
        """A page is listed bare only if none of its words are cited."""
        quoted = {citation.locator for citation in self.citations if citation.quote}
        return tuple(dict.fromkeys(c for c in self.citations if c.quote or c.locator not in quoted))

    @property
    def titles(self) -> list[str]:
        names = (place.document[name] for place in self.places for name in ("title", "company", "ticker"))
        return [*(citation.citation for citation in self.citations), *filter(None, names)]

    @property
    def quoted(self) -> str:
        return " ".join(citation.quote for citation in self.citations if citation.quote)

    @property
    def quotable(self) -> list[str]:
        """Code may quote any words of a cited page. A model quotes only what it said that it relies on."""
        if self.by_model:
            return [source.quote for source in self.sources if source.quote]
        return [*(source.text for source in self.sources), *(place.passage.text for place in self.places)]

    def say(self, quote: str) -> bool:
        if any(quotes.stands_in(quote, text) for text in self.quotable):
            return True
        overleaf = (claims.verify_quote(place.snapshot, quote, place.locator) for place in self.places)
        return not self.by_model and any(overleaf)

    def bear_out(self, claim: Amount) -> bool:
        if any(amounts.rounds_to(q.value, q.unit == "%", q.is_money, claim) for q in self.quantities):
            return True
        return any(source.states(lambda amount: amounts.bears_out(amount, claim)) for source in self.sources)

    def date_it(self, day: mentions.Day) -> bool:
        if day in mentions.days_of(self.dates) or day in mentions.days_in(" ".join([*self.titles, self.quoted])):
            return True
        return not self.by_model and any(day in place.days for place in self.places)

    def strays(self, text: str, prose: str, is_opinion: bool) -> str | None:
        """How a model's own words go beyond these grounds, if they do."""
        titles = " ".join(self.titles)
        named = [f"{quantity.name} {quantity}" for quantity in self.quantities]
        if is_opinion:
            tickers = [None, *(place.document["ticker"] for place in self.places)]
            if tip := next(filter(None, (stock_tip(prose, ticker) for ticker in tickers)), None):
                return f"{tip!r} is advice on a stock"
            return paraphrase.opinion_fault(prose, " ".join([titles, *named, *(p.passage.text for p in self.places)]))
        quoted = [paraphrase.lead_in(each.quote, each.place.passage.text) for each in self.sources if each.quote]
        return paraphrase.fact_fault(text, quoted + named, titles)
