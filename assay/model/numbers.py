"""Printed text to a number, and back. Parsers and the citation gate both read numbers here."""

import re
from decimal import Decimal
from typing import Literal

Notation = Literal["dot", "comma", "words", "zero"]

_DECORATION = re.compile(r"US\$|USD|[$\s'’]")
_DIGITS = {
    notation: re.compile(
        rf"(?:(?:\d{{1,3}}(?:{group}\d{{2,3}})*{group}\d{{3}}|\d+)(?:{mark}\d*)?|{mark}\d+)(?:[eE][-+]?\d{{1,3}})?"
    )
    for notation, group, mark in [("dot", ",", r"\."), ("comma", r"\.", ",")]
}
_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = (
    {word: n for n, word in enumerate(_SMALL.split())}
    | {word: 20 + 10 * n for n, word in enumerate(_TENS.split())}
    | dict.fromkeys(["no", "none", "nil", "and"], 0)
)
NUMBER_WORDS = frozenset(f"{_SMALL} {_TENS}".split())
# Beyond these no currency has an amount, and products and ratios could overflow.
_TINIEST, _HUGEST = 1e-30, 1e30
_MAGNITUDES = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}


def read_number(printed: str, notation: Notation = "dot", scale: int = 0) -> float:
    """The value of `printed` times ten to the `scale`. Raises ValueError for anything but one number."""
    if notation == "zero":
        return 0.0
    number = Decimal(_from_words(printed)) if notation == "words" else _from_digits(printed, notation)
    # Scaled as a decimal, so that 10,369.1 million is a whole number of dollars.
    if abs(scale) > 30 or (number and not _TINIEST < abs(number.scaleb(scale)) < _HUGEST):
        raise ValueError(f"{printed!r} is out of range")
    return float(number.scaleb(scale))


def _from_digits(printed: str, notation: str) -> Decimal:
    if printed.isascii() and printed.isdigit():
        return Decimal(printed)
    text = _DECORATION.sub("", printed).replace("−", "-").replace("–", "-").removeprefix("+")
    sign = 1
    if text[:1] + text[-1:] == "()":
        sign, text = -1, text[1:-1]
    elif text.startswith("-"):
        sign, text = -1, text[1:]
    elif text.endswith("-"):
        sign, text = -1, text[:-1]
    if not _DIGITS[notation].fullmatch(text):
        raise ValueError(f"{printed!r} is not a number")
    return sign * Decimal(text.replace(",", "") if notation == "dot" else text.replace(".", "").replace(",", "."))


def _from_words(printed: str) -> int:
    total = group = 0
    for word in re.findall(r"\w+", printed.lower()) or [""]:
        if word in _WORDS:
            group += _WORDS[word]
        elif word == "hundred":
            group *= 100
        elif word in _MAGNITUDES:
            total, group = total + group * _MAGNITUDES[word], 0
        else:
            raise ValueError(f"{printed!r} is not a number in words")
    return total + group


def dollars(value: float, unit: str = "USD", *, cents: bool = False) -> str:
    size = abs(value)
    # A report that is kept in millions gives no tenths.
    decimals = 0 if size >= 1e9 and not size % 1e6 else 1
    amount = f"{size / 1e6:,.{decimals}f}M" if size >= 1e6 else f"{size:,.{2 * cents}f}"
    return f"{'-' * (value < 0)}{'$' if unit == 'USD' else unit + ' '}{amount}"
