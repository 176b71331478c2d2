"""Management's own word on how long the cash will last."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import date
from typing import Any, get_args

import pandas as pd

from assay.model.footnotes import Basis, RunwayGuidance
from assay.model.months import MONTH, MONTHS
from assay.signals.findings import as_frame
from assay.signals.findings.footnotes.horizons import Horizon, horizons
from assay.signals.findings.footnotes.notes import sentences_with
from assay.signals.prose import Pages, with_pages

_CASH = re.compile(
    r"(?i)\b(?:cash|(?:capital|financial) resources|funds|liquidity|working capital|proceeds|runway"
    r"|sufficient capital)\b"
)
_LASTS = re.compile(
    r"(?i)\brunway\b|\b(?:(?:in)?sufficient|adequate|enough)\b.{,70}?\bto (?:\w+ ){0,4}?(?:fund|finance|meet"
    r"|satisfy|support|sustain|continue|operate|cover)\b"
    r"|\b(?:fund|finance|support|sustain) (?:[\w’'-]+,? ){0,6}?(?:operations|operating(?! lease)|company|activities"
    r"|business)\b"
)
# Before the horizon, these make the sentence a supposition, a memory, a rule or someone else's.
_NO_GUIDANCE = re.compile(
    r"(?i)\b(?:if|whether|unless|may|might|could|no assurance|cannot|previous(?:ly)?|prior guidance|believed|would have"
    r"|(?:was|were) (?:expected|sufficient)|needs?(?: to raise| additional| substantial)|requires?|obligated|agreed"
    r"|covenant"
    r"|ability to (?:fund|continue)|in order to|intends? to (?:use|raise|seek)|plans? to (?:use|raise|seek|fund))\b"
)
_NEGATED = re.compile(r"(?i)\b(?:not|insufficient)\b(?! (?:only|including|limited|taking|giving))")
# A horizon that follows one of these belongs to a trial, a contract or the earlier guidance.
_ANOTHER_CLAUSE = re.compile(
    r"(?i);|\b(?:which|expected in|matur\w+|expir\w+|compared|versus|previous\w*|prior|due|paid|payable)\b"
)
_REACH = 260
_ADDITIONS = {
    "proceeds": r"proceeds",
    "borrowing": r"\bloan|credit (?:agreement|facilit)|drawdown|borrowing|tranche|commercial paper",
    "revenue": r"revenues?\b|\bsales\b|(?:flows?|generated) from operat",
    "milestones": r"milestone",
}
_EXCLUDED = re.compile(r"(?i)\b(?:without|excluding|not including|before giving)\b[^,]*")
_YEAR_END = re.compile(rf"(?i)\byears? end(?:ed|ing) ({MONTH}) (\d\d?)")


def runway_guidance(texts: pd.DataFrame, pages: pd.DataFrame) -> pd.DataFrame:
    """How long each report, release or prospectus says that the cash will last."""
    found = []
    for text, own in with_pages(texts, pages):
        said: dict[tuple[Any, ...], list[dict[str, Any]]] = {}
        for statement in _statements(text.doc_id, own, text.valid_from.date()):
            said.setdefault(tuple(statement[name] for name in ("basis", "earliest", "latest")), []).append(statement)
        shared = {name: getattr(text, name) for name in ("doc_id", "company_key", "valid_from", "claim_class")}
        for statement_no, repeats in enumerate(sorted(said.values(), key=_precedence), 1):
            fullest = max(repeats, key=lambda statement: (len(statement["counts_on"] or ""), -len(statement["quote"])))
            found.append(RunwayGuidance(statement_no=statement_no, **shared, **fullest))
    return as_frame(RunwayGuidance, found)


def _precedence(repeats: list[dict[str, Any]]) -> tuple[int, bool, int]:
    """A prospectus gives the runway without the offering and with it. The second is what holds from then on."""
    order = [basis for basis in get_args(Basis) if basis != "floor"] + ["floor"]
    with_proceeds = any("proceeds" in (statement["counts_on"] or "") for statement in repeats)
    return order.index(repeats[0]["basis"]), not with_proceeds, -len(repeats)


def _statements(doc_id: str, pages: Pages, published: date) -> Iterator[dict[str, Any]]:
    year_end_month = _year_end_month(pages)
    for sentence in sentences_with(_LASTS, doc_id, pages):
        text = sentence.text
        for start, horizon in guidance_in(text, published, year_end_month):
            counted = _EXCLUDED.sub("", text[:start])
            additions = [name for name, pattern in _ADDITIONS.items() if re.search(pattern, counted, re.IGNORECASE)]
            place = sentence.place(start, start + len(horizon.horizon))
            yield horizon._asdict() | place._asdict() | {"counts_on": ", ".join(additions) or None}


def guidance_in(text: str, published: date, year_end_month: int | None = None) -> Iterator[tuple[int, Horizon]]:
    """The horizons that a sentence gives for the company's cash, each with where it starts."""
    claims = list(_LASTS.finditer(text))
    for start, horizon in horizons(text, published, year_end_month) if claims and _CASH.search(text) else ():
        claim = next((claim for claim in reversed(claims) if claim.end() <= start), None)
        if not claim or start - claim.end() > _REACH or _ANOTHER_CLAUSE.search(text, claim.end(), start):
            continue
        if _NO_GUIDANCE.search(re.sub(r"\bMay \d|cash needs|, if [\w ]+,", "", text[: claim.end()])):
            continue
        if not _NEGATED.search(text, max(0, claim.start() - 90), claim.end()):
            yield start, horizon
        elif horizon.basis == "floor":
            yield start, horizon._replace(basis="shortfall", earliest=published, latest=horizon.earliest)
        elif horizon.earliest and horizon.horizon.lower().startswith(("beyond", "past")):
            # "Not beyond March" is until March. "Not through March" says only when it will not last to.
            [(_, until)] = horizons(re.sub(r"^\w+", "through", horizon.horizon), published, year_end_month)
            yield start, until._replace(horizon=f"not {horizon.horizon}")
        elif horizon.latest and horizon.latest > published:
            yield start, horizon._replace(basis="shortfall", earliest=published)


def _year_end_month(pages: Pages) -> int | None:
    """A year of 52 or 53 weeks that ends in a month's first days belongs to the month before."""
    ends = (end for page in pages.values() for end in _YEAR_END.findall(page.text))
    months = Counter((MONTHS.index(month.capitalize()) - (int(day) < 8)) % 12 + 1 for month, day in ends)
    return months.most_common(1)[0][0] if months else None
