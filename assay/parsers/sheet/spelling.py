"""How one table spells its headers, dates and numbers. All its cells are the evidence, and doubt is refused."""

import re
from datetime import date, datetime
from functools import lru_cache

from dateutil import parser as dates

from assay.model.errors import Unreadable
from assay.model.numbers import Notation, read_number

Spellings = dict[str, int]
"""Each distinct text in some columns, and the first line that has it."""

SCALE = re.compile(
    r"\b(?:in )?(?:(?:thousand|million|billion)s|000s)\b|'000\b"
    r"|(?:\$|\bUSD) ?(?:000s?|k|m[mn]?|bn?|thousand|million|billion)\b|\((?:000|m[mn]?|bn)\)",
    re.I,
)

_NUMERIC_DATE = re.compile(
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[.,]? )?(\d\d?)([/. -]) ?(\d\d?)[/. -] ?(\d{4}|\d\d)(?:[ T,.].*)?", re.I
)
_NOT_GIVEN = (datetime(1, 1, 1), datetime(2, 2, 2))
_NOTATIONS: tuple[Notation, ...] = ("dot", "comma")


def header_key(name: str) -> str:
    """A header without its case, punctuation and unit. A scaled column is found, so that it can be refused."""
    return re.sub(r"[\W_]", "", SCALE.sub("", name).casefold()).removesuffix("usd")


def read_currency(text: str | None) -> str:
    code = (text or "USD").upper()
    if code in ("$", "US$", "DOLLARS"):
        return "USD"
    if not (len(code) == 3 and code.isascii() and code.isalpha()):
        raise ValueError(f"{text!r} is not a currency. Write a code such as USD, and values in whole units")
    return code


def day_comes_first(spellings: Spellings, default: bool | None) -> bool:
    """Whether 03/04/2025 is 3 April in this table."""
    proof: dict[bool, tuple[int, str]] = {}
    doubts = []
    for text, line in spellings.items():
        if match := _NUMERIC_DATE.fullmatch(text):
            first, second = int(match[1]), int(match[3])
            if match[2] == "-" and len(match[4]) == 2:
                raise Unreadable(f"line {line}: the date {text} is ambiguous (year first or last?). Write YYYY-MM-DD")
            if first > 12 or second > 12:
                proof.setdefault(first > 12, (line, text))
            elif first != second:
                doubts.append((line, text))
    if len(proof) == 2:
        (line, text), (other_line, other) = proof[True], proof[False]
        raise Unreadable(
            f"line {line} has the day first ({text}) and line {other_line} the month ({other}). Write YYYY-MM-DD"
        )
    if not proof and doubts and default is None:
        line, text = doubts[0]
        raise Unreadable(f"line {line}: the date {text} is ambiguous (day or month first?). Write YYYY-MM-DD")
    return next(iter(proof), bool(default))


@lru_cache(maxsize=65_536)
def read_date(text: str, day_first: bool) -> date:
    """The date as written. A time of day is a label on it, and never moves it to another day."""
    if re.fullmatch(r"\d{5}(?:[.,]\d+)?", text):
        # It counts from 1900 or from 1904, by a setting of the workbook.
        raise ValueError(f"{text!r} is a spreadsheet's day number. Format the column as dates, or write YYYY-MM-DD")
    day_first = day_first and bool(_NUMERIC_DATE.fullmatch(text))
    try:
        # Whatever the text leaves out, dateutil takes from the default, so two defaults must agree.
        day, again = (
            dates.parse(text, default=given, ignoretz=True, dayfirst=day_first).date() for given in _NOT_GIVEN
        )
    except (ValueError, OverflowError):
        raise ValueError(f"{text!r} is not a date. Write YYYY-MM-DD") from None
    if day != again or not 1900 <= day.year < 2200 or (text.isdigit() and not text.startswith(f"{day:%Y%m%d}")):
        raise ValueError(f"{text!r} is not a full date. Write YYYY-MM-DD")
    return day


def notations(columns: dict[str, Spellings], separator: str | None) -> dict[str, Notation]:
    """Whether 1,234 is a thousand or nearly one in each column.

    Columns can differ: a European spreadsheet leaves $10.50 as text, and writes the number beside it with a comma.
    A table with no separator is typed, like a workbook. Its numbers come here with a point, but its text may not.
    """
    evidence = {column: _evidence(spellings, typed=not separator) for column, spellings in columns.items()}
    proven: set[Notation] = {proof for proof, _ in evidence.values() if proof}
    # Locales with a decimal comma seldom separate cells with commas.
    settled = len(proven) == 1 or (not proven and separator in (",", None))
    for proof, doubts in evidence.values():
        if doubts and not proof and not settled:
            line, text = doubts[0]
            raise Unreadable(
                f"line {line}: the number {text} is ambiguous (thousands or decimals?). "
                f"Write {re.sub('[.,]', '', text)} or {text}0"
            )
    shared: Notation = "comma" if proven == {"comma"} else "dot"
    return {column: proof or shared for column, (proof, _) in evidence.items()}


def _evidence(spellings: Spellings, *, typed: bool) -> tuple[Notation | None, list[tuple[int, str]]]:
    """The notation that a column's numbers prove, if any, and those of them that could be read either way."""
    proof: dict[Notation, tuple[int, str]] = {}
    doubts = []
    for text, line in spellings.items():
        if "," in text or "." in text:
            possible = _NOTATIONS[:1] if typed and re.fullmatch(r"-?\d+\.\d+", text) else _NOTATIONS
            readings = [notation for notation in possible if _reads(text, notation)]
            if len(readings) == 1:
                proof.setdefault(readings[0], (line, text))
            elif readings:
                doubts.append((line, text))
    if len(proof) == 2:
        (line, text), (other_line, other) = proof["dot"], proof["comma"]
        raise Unreadable(
            f"line {line} has a decimal point ({text}) and line {other_line} a decimal comma ({other}). Use one of them"
        )
    return next(iter(proof), None), doubts


def _reads(text: str, notation: Notation) -> bool:
    # No thousands mark follows a lone zero, so 0,125 is an eighth.
    if re.match(r"\D*0," if notation == "dot" else r"\D*0\.", text):
        return False
    try:
        read_number(text, notation)
    except ValueError:
        return False
    return True
