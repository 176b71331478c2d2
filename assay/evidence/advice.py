"""Advice on a stock, which Assay never gives."""

import re

_TRADE = r"(?:buy|sell|short|hold|accumulate|trim|dump|purchase|own|avoid)(?:ing)?"
_STOCK_TIP = re.compile(
    rf"""\b{_TRADE}\ (?:(?!back\b|new\b|newly\b|for\b|and\b|to\b|with\b)\S+\ ){{0,3}}
            (?:stock|shares|equity|calls|puts|(?:call|put)\ options|the\ dip)\b(?!\ of\ (?:the\ )?(?:drug|vaccine))
        | \bprice\ (?:target|objective) | \btarget\ (?:share\ |stock\ )?price\b
        | \b(?:strong|rated?|rating:?(?:\ of)?|(?:upgrade|downgrade)\w*(?:\ \S+)?\ to|is\ a)\ (?:an?\ )?
            (?:buy|sell|hold|short|overweight|underweight|outperform|underperform)\b(?!-|\ (?:of|term|trial|study|run))
        | \b(?:buy|sell|hold|overweight|underweight|outperform)\ (?:rating|recommendation)
        | \b(?:go|going|get|stay)\ (?:long|short)\b(?!\ of\b|-) | \b(?:long|short)\ position
        | \b(?:investors|shareholders|holders)\ should | \b(?:stock|shares)\ (?:is|are|looks?)\ (?:under|over)valued""",
    re.IGNORECASE | re.VERBOSE,
)
_OFFERING = re.compile(r"(?i)\bsell(?:ing)?(?= (?:\S+ ){0,4}(?:stock|shares|equity)\b)")
_ISSUES = re.compile(r"(?i)\b(?:offering|placement|at.the.market|ATM|raise|fund|finance|runway|new)\b")


def stock_tip(text: str, ticker: str | None) -> str | None:
    """The words that advise an investor, if any do. A company that sells its shares to raise money advises nobody."""
    text = " ".join(text.split())
    if _ISSUES.search(text):
        text = _OFFERING.sub("issue", text)
    of_ticker = ticker and re.search(
        rf"(?i)\b(?:{_TRADE}|long|(?:over|under)weight|invest in) (?:more )?\$?{re.escape(ticker)}(?![\w'’-])", text
    )
    found = of_ticker or _STOCK_TIP.search(text)
    return found[0] if found else None
