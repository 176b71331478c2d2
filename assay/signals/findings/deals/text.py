"""A deal document as one string to search, any stretch of which can be cited, and the money that it names."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

from assay.evidence.amounts import read_claim
from assay.model.deals import TermName
from assay.signals.prose import Pages, Place, Prose, paragraphs

STRAIGHT = str.maketrans("“”„‘’‑\x93\x94\x92", '"""\'\'-""\'')

# Text that was copied from a web page keeps its page numbers and rules in mid-sentence.
_FURNITURE = re.compile(r"(?<= )(?:(?:-? ?(?:[A-Z]-)?\d{1,3} ?-? )?_{8,} |-\d{1,3}- |Table of Contents |\| )")
_CURRENCIES = {"$": "USD", "US$": "USD", "U.S.$": "USD", "C$": "CAD", "CAD$": "CAD", "CDN$": "CAD", "A$": "AUD"}
_CURRENCIES |= {"€": "EUR", "£": "GBP"} | {code: code for code in ("USD", "EUR", "GBP", "CHF", "CAD")}
_MONEY = re.compile(
    rf"(?<![A-Za-z])(?P<sign>{'|'.join(map(re.escape, _CURRENCIES))}) ?"
    r"(?P<number>(?:(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?|\.\d+)(?![.,]?\d)(?: ?(?i:million|billion|mm?|bn?)\b)?)"
)
_UNITS = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
_COUNTS = {word: n for n, word in enumerate(f"{_UNITS} eighteen nineteen".split(), 1)}
_COUNTS |= {
    f"{stem}ty": 10 * n for n, stem in enumerate(["twen", "thir", "for", "fif", "six", "seven", "eigh", "nine"], 2)
}
_SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9}
_SPELLED = re.compile(
    rf"(?i)\b(?:{'|'.join(_COUNTS)})(?:[ ,-]+(?:{'|'.join(_COUNTS | _SCALES)}|hundred|and)){{1,14}}"
    r" (?:U\.S\. |United States )?dollars(?![^$.]{0,25}\$)"
)
# Only a change that was made, and not one that a condition would bring.
_CHANGED = r"(?i)(?<!be )\b(?:increas|decreas|reduc|rais|lower|chang)\w+\b[^$;]{0,160}"
_FROM = re.compile(rf"{_CHANGED}\bfrom (?:[a-z]+ ){{0,5}}$|\b(?:replac|delet|strik|references? to)[^$;]{{0,120}}$")
_THEN_TO = re.compile(r'(?i)\b(?:to|with|therefor|thereof|inserting|substituting)\b[a-z ]{0,30}"?$')
_TO = re.compile(rf"{_CHANGED}\bto $")
_THEN_FROM = re.compile(r"(?i)\bfrom (?:[a-z]+ ){0,5}$")
# Wording that marks a term as one that no longer holds, or as the one that took its place.
SUPERSEDED = re.compile(
    r"(?i:\b(?:previous|earlier|prior|original|initial|unsolicited|non-binding)(?:ly)? (?:\w+ )?"
    r"(?:propos|offer(?! period| expir)|bid|acqui(?!sition proposal)|provided)"
    r"|\bas (?:originally|initially) \w+"
    r"|\b(?:before|prior to) (?:the|its) amendment|\b(?:counter-?)?proposed (?:an?|that|to)\b|\bdraft\b)"
    r"|(?:Prior|Previous|Former|Terminated) (?:\w+ )?Agreement"
)
REVISED = re.compile(
    r"(?i:under|pursuant to|terms of|result of|effect to|amended by) (?:the|this) (?:[A-Z]\w+ ){0,2}"
    r"(?:Amendment|Amended (?:and Restated )?(?:Merger )?Agreement)"
    r"|\bAmendment\b(?: No\. \d)?[^.$]{0,40} (?:provide|increase|raise|reduce|decrease|lower|revise|change)"
    r"|\b(?:is|was|been|hereby) amended (?:to|so|such|and restated)|\bwill (?:instead|now)\b"
)


class Span(NamedTuple):
    start: int
    stop: int


class Money(NamedTuple):
    span: Span
    value: float
    currency: str | None = "USD"
    formula: str | None = None

    @property
    def fits_a_share(self) -> bool:
        """Above a par value, and below a total."""
        return 0.01 < self.value < 5000


class Term(NamedTuple):
    name: TermName
    span: Span
    """What its quote must hold."""
    words: str | None = None
    holds: bool | None = None
    value: float | None = None
    currency: str | None = None
    formula: str | None = None


def priced(name: TermName, money: Money) -> Term:
    return Term(name, money.span, value=money.value, currency=money.currency, formula=money.formula)


def total(amounts: Sequence[Money]) -> Money:
    if len(amounts) == 1:
        return amounts[0]
    formula = " + ".join(f"{amount.value:,.2f}".removesuffix(".00") for amount in amounts)
    value = round(sum(amount.value for amount in amounts), 6)
    return Money(Span(amounts[0].span.start, amounts[-1].span.stop), value, amounts[0].currency, formula)


class Text:
    """`words` has straight quotation marks, and lacks page furniture and the sections that `skipped` matches."""

    def __init__(self, doc_id: str, pages: Pages, skipped: Sequence[re.Pattern[str]] = ()) -> None:
        self._whole = _joined(doc_id, paragraphs(doc_id, pages))
        plain = self._whole.text.translate(STRAIGHT)
        cuts = sorted(match.span() for pattern in (_FURNITURE, *skipped) for match in pattern.finditer(plain))
        self._origins = [0, *accumulate((stop for _, stop in cuts), max)]
        stops = [*(start for start, _ in cuts), len(plain)]
        kept = [plain[start:stop] for start, stop in zip(self._origins, stops, strict=True)]
        self._offsets = [0, *accumulate(map(len, kept[:-1]))]
        self.words = "".join(kept)

    def __getitem__(self, span: Span) -> str:
        return self.words[span.start : span.stop]

    @cached_property
    def _sentences(self) -> list[int]:
        return [0, *accumulate(len(sentence.text) + 1 for sentence in Prose("", self.words, 1, 0).sentences())]

    def sentence(self, at: int) -> Span:
        index = bisect_right(self._sentences, at)
        return Span(self._sentences[index - 1], self._sentences[index] - 1)

    def before(self, at: int, reach: int) -> str:
        """The words that lead up to a position, within its sentence."""
        return self.words[max(at - reach, self.sentence(at).start) : at]

    def after(self, at: int, reach: int) -> str:
        return self.words[at : min(at + reach, self.sentence(at - 1).stop)]

    def money(self, span: Span) -> Iterator[Money]:
        for match in _MONEY.finditer(self.words, span.start, span.stop + 40):
            if match.start() < span.stop:
                value = float(read_claim(f"${match['number'].lower()}").value)
                yield Money(Span(*match.span()), value, _CURRENCIES[match["sign"]])

    def spelled_money(self, span: Span) -> Iterator[Money]:
        """Amounts in words, unless digits repeat them."""
        for match in _SPELLED.finditer(self.words, *span):
            whole = group = 0
            for word in re.findall("[a-z]+", match[0].lower()):
                group = group * 100 if word == "hundred" else group + _COUNTS.get(word, 0)
                if word in _SCALES:
                    whole, group = whole + group * _SCALES[word], 0
            yield Money(Span(*match.span()), float(whole + group), formula=match[0])

    def amended(self, old: Money) -> Money:
        """What an amendment puts in an amount's place, or else the amount."""
        for was, now in self._amendments:
            if was.value == old.value and old.value / 3 <= now.value <= old.value * 3:
                old = now
        return old

    @cached_property
    def _amendments(self) -> list[tuple[Money, Money]]:
        found = []
        for first, second in pairwise(self.money(Span(0, len(self.words)))):
            lead, between = self.before(first.span.start, 200), self.after(first.span.stop, 250)
            gap = between[: second.span.start - first.span.stop]
            if gap != between and _FROM.search(lead) and _THEN_TO.search(gap):
                found.append((first, second))
            elif gap != between and _TO.search(lead) and _THEN_FROM.search(gap):
                found.append((second, first))
        return found

    def place(self, span: Span) -> Place:
        """The sentence around a span, or as much of it as a quote can hold."""
        first = self._origin(self.sentence(span.start).start)
        last = self._origin(self.sentence(span.stop - 1).stop - 1) + 1
        return self._whole.part(first, last).place(
            self._origin(span.start) - first, self._origin(span.stop - 1) + 1 - first
        )

    def _origin(self, at: int) -> int:
        index = bisect_right(self._offsets, at) - 1
        return self._origins[index] + at - self._offsets[index]


def _joined(doc_id: str, parts: Sequence[Prose]) -> Prose:
    """Lawyers' sentences run over paragraphs and lists, so a document is read as one paragraph."""
    breaks: list[int] = []
    start = 0
    for part in parts:
        breaks += [start] * (part.page_no - 1 - len(breaks))
        breaks += [start + at for at in part.breaks]
        start += len(part.text) + 1
    return Prose(doc_id, " ".join(part.text for part in parts), 1, 0, tuple(breaks))
