"""What a common share is exchanged for: cash, stock and contingent value rights."""

import re
from collections.abc import Iterator

from assay.signals.findings.deals import cvrs
from assay.signals.findings.deals.text import REVISED, SUPERSEDED, Money, Span, Term, Text, priced

_GAP = r"(?:[^.;$]|\.(?=\d))"
_CLAUSE = re.compile(
    rf"(?P<converted>\b(?:converted|exchanged|cancell?ed)\b{_GAP}{{0,160}}?\b(?:into|for|represent)\b"
    rf"(?:{_GAP}{{0,90}}?\bright(?: of the holder thereof)? to receive"
    rf"|,? (?=(?:\(\w\) )?[$\d]|that number|a number|one )))"
    r"|\b(?:holders?|stockholders|shareholders|you)\b[^.;$]{0,60}? (?:will|shall|would) (?:be entitled to )?receive\b"
    r"|(?P<bought>\bto (?:purchase|acquire|exchange)\b|\bwill acquire\b|\bbe acquired\b|\btender offer for\b"
    r"|\bacquisition of\b)"
)
_OTHER_SECURITY = re.compile(
    r"(?i)\boptions?\b|warrant|\b[RP]SUs?\b|restricted|\baward|preferred|\bnotes\b|\bunits?\b|ESPP|fractional"
    r"|(?:stock|shares?|interests?)(?:,? [^,]{0,40},)? of (?:the )?"
    r"(?:Merger Sub|Purchaser|Sub\b|Acquisition Sub|Surviving)"
    r"|(?:Merger Sub|Purchaser) (?:Common|Shares?)"
)
_SUBJECT = re.compile(r"(?i)\b(?:each|every|all)\b(?! (?:of the Company|case|such|holder|party))")
_EXCEPTED = re.compile(r"(?i)\((?:[^()]|\([^()]*\))*\)|\b(?:other than|except|excluding|including|together with)\b.*")
_NEXT_LIMB = re.compile(
    r"; (?:and )?WHEREAS|(?:\(\w+\)|[,;] and) (?:[A-Z][\w ]{0,40}\. )?[Ee]ach (?![^.;]{0,200}Elect)"
)
_NEW_PRICE = re.compile(
    r"(?i)\b(?:increas|rais|reduc|decreas|lower)\w+ (?:\w+ ){0,5}(?:consideration|offer price|purchase price)\b"
    r"[^$;]{0,120}\bto (?=\$)"
)
_NAMED_PART = re.compile(
    r"\b(?:(?:Per|Share|Common|Exchange|Stock|Cash|Merger|Offer|Closing|Base|Upfront|Election|Mixed|Transaction"
    r"|Company|ADS|CVR)[ -]){1,5}"
    r"(?:Consideration|Price|Amount|Ratio)\b"
)
_NOT_THE_PRICE = re.compile(
    r"(?i)(?:(?:par|nominal) value|(?:exercise|closing|trading|average|conversion|sale|strike) price|VWAP|preference"
    r"|dividends?)"
    r"\b[^$;()]{0,60}$|\b(?:from|up to|than|divid\w+(?: \(\w\))?|valued? (?:at|of)|approximately|between|exceeds?"
    r"|nearest) $"
    r"|(?:quotient|implied|contingent (?:cash )?payments?|total (?:potential )?(?:consideration|value))[^$;]{0,60}$"
)
_PAR = re.compile(r"(?i)(?: per share)?,? (?:par|nominal) value|(?: in cash)? (?:per|for each) (?:CVR|contingent)")
_PER_SHARE = re.compile(
    r"(?i)(?:,? (?:net|in cash|without)\b[a-z ,]{0,100}?)?,? (?:per|a|for each) (?:\w+ ){0,3}(?:share|ADS)\b"
)
_FOR_EACH_SHARE = re.compile(r"(?i)\b(?:each|per) (?:\w+ ){0,3}share|exchange ratio")
_PRICE_PER_SHARE = re.compile(r"(?i)(?:per.share[\w ]{0,40}|share price) (?:of|equal to) (?:\(\w\) )?$")
_ISSUED = (
    r"(?:validly|duly|fully|newly|of an?\b"
    r"|(?:[A-Z][\w.&-]* |common |ordinary |new ){0,4}(?:[Ss]hares?|ADSs?|American|Common Stock))"
)
_RATIO = re.compile(
    rf"(?<![\w$.,])(?<!Section )(?P<shares>\d{{0,2}}\.\d+|(?<=receive )\d)\)?"
    rf"(?= \([^()]{{0,90}}Exchange Ratio|(?: \([^()]*\))? {_ISSUED})"
    r'|(?:Exchange Ratio ?" (?:shall )?(?:means?|be|is)|(?i:exchange ratio) of)(?: equal to)?,? '
    r"(?P<named>\d{0,2}\.\d+)(?![\d%])"
    r"|(?:(?<=receive )|(?<=into ))(?P<one>one) (?:\(1\) )?(?:[a-z, -]{0,60} )?(?:share of (?!common stock)|Parent )"
)
_STOCK = re.compile(
    r"Exchange Ratio|(?:Stock|Share) Election|(?<!Per )(?<!Per-)(?<!Common )(?:Stock|Share) Consideration"
    r"|Parent (?:Class \w )?(?:Common|Ordinary|ADS|Shares?\b|Stock\b)|(?i:non-?assessable) (?:\w+ )?shares?"
    r"|(?:number|fraction) of (?:an? )?(?:\w+ )?(?:shares?|ADSs) of (?!(?:the )?(?:Company|Common))"
)
_ELECTION = re.compile(r"(?i)\b(?:cash|stock|share|mixed) election|at the election of|\belect to receive")
_PARTIAL = re.compile(r"(?i)\b(?:purchase|for) up to [\d,.]{4,}(?: million)? (?:of the \w+ )?shares")
_LONGEST_CLAUSE = 1200


def consideration(text: Text) -> Iterator[Term]:
    """From the first clause with a number, an amendment's before any other, or else the first that names stock."""
    vague: list[Term] = []
    clauses = sorted(_clauses(text), key=lambda clause: not REVISED.search(text.before(clause[0].start, 600)))
    for clause, must_be_per_share in clauses:
        spans = _with_definitions(text, clause)
        cash = next((m for span in spans for m in _cash(text, span, must_be_per_share and span is clause)), None)
        ratio = next((match for span in spans for match in _RATIO.finditer(text.words, *span)), None)
        stock = ratio or _first(_STOCK, text, spans)
        if cash or (ratio and (not must_be_per_share or _FOR_EACH_SHARE.search(text[text.sentence(clause.start)]))):
            yield from _terms(text, spans, cash, stock)
            return
        if stock and not vague and not must_be_per_share:
            vague = list(_terms(text, spans, None, stock))
    yield from vague


def _terms(text: Text, spans: list[Span], cash: Money | None, stock: re.Match[str] | None) -> Iterator[Term]:
    whole = next(span for span in [*spans, spans[0]] if not cash or span.start <= cash.span.start < span.stop)
    whole = Span(max(whole.start, cash.span.start - 150), min(whole.stop, cash.span.stop + 300)) if cash else whole
    if cash and (final := _final(text, cash)):
        yield priced("cash_per_share", final)
    yield Term("has_stock", Span(*stock.span()) if stock else whole, holds=bool(stock))
    if stock and stock.lastgroup:
        value, formula = (1.0, "one") if stock["one"] else (float(stock[stock.lastgroup]), None)
        yield Term("exchange_ratio", Span(*stock.span(stock.lastgroup)), value=value, formula=formula)
    if stock and (election := _first(_ELECTION, text, spans)):
        yield Term("has_election", Span(*election.span()), holds=True)
    if partial := _PARTIAL.search(text.words, *text.sentence(spans[0].start)):
        yield Term("is_partial", Span(*partial.span()), holds=True)
    yield from cvrs.terms(text, spans, cash, whole)


def _final(text: Text, cash: Money) -> Money | None:
    """The price after any amendment. None if one speaks of another price a share in words that are not understood."""
    for match in REVISED.finditer(text.words, cash.span.stop):
        sentence = text.sentence(match.start())
        raised = _NEW_PRICE.search(text.words, *sentence)
        cash = next(_cash(text, Span(raised.end(), raised.end() + 1), False), cash) if raised else cash
        stated = {money.value for money in _cash(text, sentence, True)}
        if stated and text.amended(cash).value not in stated:
            return None
    return text.amended(cash)


def _first(pattern: re.Pattern[str], text: Text, spans: list[Span]) -> re.Match[str] | None:
    return next((match for span in spans if (match := pattern.search(text.words, *span))), None)


def _clauses(text: Text) -> Iterator[tuple[Span, bool]]:
    """What follows each statement that common shares are bought or converted, and whether it may be of a total."""
    for match in _CLAUSE.finditer(text.words):
        lead = text.before(match.start(), 900).rpartition("; (")[2]
        bare = _EXCEPTED.sub("", lead)
        subjects = list(_SUBJECT.finditer(bare))
        subject = bare[subjects[-1].start() :] if subjects else bare[-150:]
        if match["converted"] and (_OTHER_SECURITY.search(subject) or not re.search(r"(?i)share|stock", lead)):
            continue
        if not match["converted"] and _OTHER_SECURITY.search(bare[-60:] + text.after(match.end(), 50)):
            continue
        if SUPERSEDED.search(lead):
            continue
        tail = text.after(match.end(), _LONGEST_CLAUSE)
        if re.match(r"[^$]{0,250}(?:following(?: consideration)?[^$:]{0,120}:)", tail):
            tail = text.words[match.end() : match.end() + 2 * _LONGEST_CLAUSE]
        end = _NEXT_LIMB.search(tail)
        yield Span(match.end(), match.end() + (end.start() if end else len(tail))), not match["converted"]


def _with_definitions(text: Text, clause: Span) -> list[Span]:
    """A clause, and the definitions of the prices that it refers to, and of those that they refer to."""
    spans, seen = [clause], set()
    for span in spans:
        for match in _NAMED_PART.finditer(text.words, *span):
            if match[0] not in seen and '"' not in text.words[match.start() - 2 : match.start()]:
                seen.add(match[0])
                spans += _definition(text, match[0])
    return spans


def _definition(text: Text, name: str) -> list[Span]:
    for match in re.finditer(
        rf'" ?{re.escape(name)}[,.]? ?"(?P<means>,? (?:shall )?(?:means?|be|equal)\b)?', text.words
    ):
        sentence = text.sentence(match.start())
        if match["means"] and not re.match(r" (?:has|have|as defined|the meaning)", text.after(match.end(), 15)):
            return [Span(match.start(), min(sentence.stop, match.end() + _LONGEST_CLAUSE))]
        if (
            not match["means"]
            and re.match(r"[^()]{0,150}\)", text.words[match.end() : match.end() + 150])
            and ((lead := text.before(match.start(), 600)).count("(") > lead.count(")") or lead.endswith("the "))
        ):
            lead = re.split(r"WHEREAS|to receive(?=.{0,20}[$\d])", lead)[-1]
            return [Span(match.start() - len(lead), match.end())]
    return []


def _cash(text: Text, span: Span, must_be_per_share: bool) -> Iterator[Money]:
    for money in text.money(span):
        before, after = text.before(money.span.start, 100), text.after(money.span.stop, 150)
        is_per_share = _PER_SHARE.match(after) or _PRICE_PER_SHARE.search(before)
        is_other = _NOT_THE_PRICE.search(before) or _PAR.match(after)
        if money.fits_a_share and not is_other and (is_per_share or not must_be_per_share):
            yield money
