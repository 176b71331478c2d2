"""Whether some words state a fact of a key. A fact is a date, a number or a term, by how it is written."""

import re
from collections.abc import Iterable
from decimal import Decimal

from assay.evidence import amounts, mentions, quotes
from assay.evidence.amounts import Amount
from assay.model.errors import AssayError

# "$6 billion" is a fair rounding of $5,975 million, but not of $6,271 million.
_LOOSEST = Decimal("0.02")


def states(text: str, wordings: Iterable[str]) -> bool:
    return any(_says(text, wording) for wording in wordings)


def _says(text: str, wording: str) -> bool:
    if day := _day(wording):
        return day in mentions.days_in(text)
    try:
        wanted = amounts.read_claim(wording)
    except AssayError:
        return quotes.stands_in(wording.casefold(), text.casefold())
    # A number counts inside quotation marks as well as outside.
    unquoted = re.sub('["“”«»„]', " ", text)
    return any(_agrees(said, wanted) for said in mentions.mentions(unquoted, verified=(), titles=()).amounts)


def _day(wording: str) -> mentions.Day | None:
    """The date that is all of a wording, whose only word can be its month."""
    day = max(mentions.days_in(wording), key=len, default=())
    return day if day and len(re.findall(r"\d+(?:st|nd|rd|th)?|[^\W\d]+", wording)) == len(day) else None


def _agrees(said: Amount, wanted: Amount) -> bool:
    """Signs are left out, since words such as "a loss of" and "fell" carry them."""
    if said.currency not in (None, wanted.currency):
        return False
    # A table's row, quoted without its header. Two digits would match by chance.
    digits = str(abs(wanted.digits))
    if not said.scaled_by and str(abs(said.digits)) == digits and len(re.findall(r"\d", digits)) > 2:
        return True
    if said.is_percent != wanted.is_percent:
        return False
    error = abs(abs(said.value) - abs(wanted.value))
    # Either may be the other rounded, but $63.5 billion is not a finer $63 billion.
    is_rounded = 2 * error <= _step(said) or 2 * error < _step(wanted)
    return is_rounded and error <= _LOOSEST * abs(wanted.value)


def _step(amount: Amount) -> Decimal:
    return Decimal(10) ** (int(amount.digits.as_tuple().exponent) + amount.scale)
