"""Whether a page says what a person or a model claims that it says."""

from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from typing import Any

from assay.evidence import amounts, gate, margins, quotes
from assay.evidence.amounts import Amount
from assay.model.errors import AssayError, Unverified
from assay.model.locator import Locator, Passage
from assay.store import texts
from assay.store.snapshot import Row, Snapshot

_BEST_FIRST = ("exact", "as printed", "rounded")


class Verdict(dict[str, Any]):
    """A row that is true only if the claim is `verified`. Otherwise its `reason` says why not."""

    def __bool__(self) -> bool:
        return bool(self["verified"])


def verify_quote(snapshot: Snapshot, quote: str, locator: Locator) -> Verdict:
    def judge(document: Row, passage: Passage) -> Row:
        if not quotes.tokens(quote):
            return {"reason": "the quote is empty"}
        if not (reason := gate.quote_fault(passage, quote)):
            return {"pages": [locator.page_no] if locator.page_no else []}
        pages = around(snapshot, document, locator)
        if crossed := crossing(quote, document, pages, locator)[0]:
            return {"pages": crossed}
        if quotes.is_fragment(quote, passage.text):
            reason = "the quote starts or ends inside a word or a number"
        elif other := next((page for page in pages.values() if quotes.stands_in(quote, page.text)), None):
            reason = f"the quote is not on this page, but at {Locator(locator.doc_id, other.part)}"
        return {"reason": reason, "nearest": quotes.nearest(quote, passage.text)}

    return _verdict(snapshot, locator, judge, pages=[])


def crossing(
    quote: str, document: Row, pages: dict[int, Passage], locator: Locator
) -> tuple[list[int], tuple[int, ...]]:
    # A call's page is a speaker's turn, and no quote joins two speakers.
    return (
        quotes.crossing(quote, pages, locator.page_no) if locator.page_no and document["kind"] != "call" else ([], ())
    )


def verify_number(snapshot: Snapshot, number: float | Decimal | str, locator: Locator) -> Verdict:
    claim = amounts.read_claim(number)

    def judge(document: Row, passage: Passage) -> Row:
        printed = amounts_at(snapshot, document, passage)
        if matches := best_matches(printed, claim):
            how, amount = matches[0]
            said = {"printed": amount.printed, "value": float(amount.value), "scale": amount.scale}
            line = gate.line(passage, amount.position)
            return {"match": {"how": how, **said, "scaled_by": amount.scaled_by, "line": line}}
        reason = f"it does not state {claim.printed}"
        if not (miss := _near_miss(printed, claim)):
            return {"reason": reason}
        reason += f". It prints {miss.printed}, which is {miss.value.normalize():,f}"
        return {"reason": reason, "nearest": gate.line(passage, miss.position)}

    return _verdict(snapshot, locator, judge, match=None)


def best_matches(printed: list[Amount], claim: Amount) -> list[tuple[str, Amount]]:
    """The numbers that bear a claim out most closely, each with how it does."""
    matches = [(how, amount) for amount in printed if (how := amounts.bears_out(amount, claim))]
    best = min((how for how, _ in matches), key=_BEST_FIRST.index, default=None)
    return [match for match in matches if match[0] == best]


def amounts_at(snapshot: Snapshot, document: Row, passage: Passage) -> list[Amount]:
    """The numbers of a page or a row, with their scales, and without those in its margins."""
    locator = Locator(document["doc_id"], passage.part)
    tagged = snapshot.rows("SELECT position, scale, value FROM gold.figures WHERE locator = ?", [str(locator)])
    text = passage.text
    if locator.page_no:
        text = margins.blanked(around(snapshot, document, locator, margins.NEARBY), locator.page_no)
    return list(amounts.on_page(text, {figure["position"]: (figure["scale"], figure["value"]) for figure in tagged}))


def _near_miss(printed: list[Amount], claim: Amount) -> Amount | None:
    """The same digits with another sign or scale, or else a value within a twentieth."""
    unsigned = replace(claim, digits=abs(claim.digits))

    def distance(amount: Amount) -> Decimal:
        return Decimal(0) if abs(amount.digits) == unsigned.digits else abs(abs(amount.value) - unsigned.value)

    return min((amount for amount in printed if 20 * distance(amount) <= unsigned.value), key=distance, default=None)


def _verdict(snapshot: Snapshot, locator: Locator, judge: Callable[[Row, Passage], Row], **unmatched: Any) -> Verdict:
    row = {"reason": None, "locator": str(locator), "citation": None, "url": None, "nearest": None, **unmatched}
    try:
        document, passage = gate.read(snapshot, locator)
    except Unverified:
        raise  # A damaged store says nothing about the claim.
    except AssayError as absent:
        row["reason"] = str(absent)
    else:
        row |= {"citation": gate.citation(document, passage), "url": document["source_url"]} | judge(document, passage)
    return Verdict(verified=not row["reason"], **row)


def around(
    snapshot: Snapshot, document: Row, locator: Locator, reach: int = quotes.REACH + margins.NEARBY
) -> dict[int, Passage]:
    numbers = range(locator.page_no - reach, locator.page_no + reach + 1) if locator.page_no else ()
    wanted = {str(Locator(locator.doc_id, f"p{number}")): number for number in numbers}
    found = texts.get(snapshot.con, snapshot.home, [document["text_id"]], list(wanted))
    return {number: found[place] for place, number in wanted.items() if place in found}
