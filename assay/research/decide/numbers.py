"""A number as a person types it in the moves file, and back."""

import math
import re

from assay.evidence.amounts import read_claim
from assay.model.errors import AssayError
from assay.research.decide.moves import Given, Term

AUTO = "auto"
EXAMPLES = {"USD": '"$120M"', "%": '"35%"', "years": '"3 years"'}

_PLACEHOLDER = re.compile(r"(?i)\(?\bplaceholder\b\)?:?")
_SPAN = re.compile(r"(?i)(.*?) ?(?:(y|yrs?|years?)|(mos?|months?))")
_LONGEST_YEARS, _LARGEST_SUM = 50, 1e13
# Below this, a bare number is more likely millions than dollars.
_SMALLEST_BARE_SUM = 10_000
# The arithmetic divides by these, or by what they leave of the whole.
_ABOVE_ZERO = ("discount rate", "market cap", "amount")
_BELOW_ONE = ("discount rate", "discount today", "discount if forced")


def read(typed: object, term: Term) -> Given | None:
    """None for a blank. Raises ValueError, which says how to write it."""
    if isinstance(typed, bool) or not isinstance(typed, str | int | float):
        raise ValueError(f"it must be one number, such as {EXAMPLES[term.unit]}")
    if isinstance(typed, float) and not math.isfinite(typed):
        raise ValueError(f"{typed} is not a number")
    text, is_placeholder = _PLACEHOLDER.subn(
        "", f"{typed:f}".rstrip("0").rstrip(".") if type(typed) is float else str(typed)
    )
    if (text := " ".join(text.split())).lower() in ("", AUTO, "?", "tbd"):
        return None
    value = {"USD": _dollars, "%": _fraction, "years": _years}[term.unit](text)
    if not value and term.name in _ABOVE_ZERO:
        raise ValueError("it must be more than 0")
    if value == 1 and term.name in _BELOW_ONE:
        raise ValueError('it must be less than 100%. For one percent, write "1%"')
    return Given(value=value, is_placeholder=bool(is_placeholder))


def _number(text: str, unit: str) -> tuple[float, int, str | None]:
    """Its value, its power of ten and its currency."""
    try:
        amount = read_claim(re.sub(r"(?i) ?(?:usd|dollars)$", "", text) if unit == "USD" else text)
    except AssayError:
        raise ValueError(
            f"{text!r} is not one number. Write it like {EXAMPLES[unit]}, with a point for decimals"
        ) from None
    if amount.value < 0:
        raise ValueError(f"{text!r} is negative. Write its size, and the formula gives it its sign")
    return float(amount.value), amount.scale, amount.currency


def _dollars(text: str) -> float:
    value, scale, currency = _number(text, "USD")
    if scale < 0 or currency not in (None, "$"):
        raise ValueError(f"{text!r} is not in US dollars. Write it like {EXAMPLES['USD']}")
    if not scale and 0 < value < _SMALLEST_BARE_SUM:
        raise ValueError(f'is {text} in dollars or in millions? For millions, write "${value:g}M"')
    if value > _LARGEST_SUM:
        raise ValueError(f"{text!r} is more than ten trillion dollars")
    return value


def _fraction(text: str) -> float:
    value, scale, currency = _number(text, "%")
    if scale > 0 or currency:
        raise ValueError(f"{text!r} is not a share. Write it like {EXAMPLES['%']}")
    if not scale and 1 < value <= 100:
        raise ValueError(f'does {text} mean {text}%? Write "{text}%" or {value / 100:g}')
    if value > 1:
        raise ValueError(f"{text!r} is more than 100%")
    return value


def _years(text: str) -> float:
    span = _SPAN.fullmatch(text)
    value, scale, currency = _number(span[1] if span else text, "years")
    years = value / 12 if span and span[3] else value
    if scale or currency or years > _LONGEST_YEARS:
        raise ValueError(f'{text!r} is not a span of up to {_LONGEST_YEARS} years. Write "3 years" or "18 months"')
    return years


def placeholder(term: Term) -> str:
    value = term.placeholder or 0
    return f"{value:.0%} placeholder" if term.unit == "%" else f"{value:g} year{'s' * (value != 1)} placeholder"
