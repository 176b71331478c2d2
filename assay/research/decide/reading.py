"""Reads a moves file. It forgives spelling, never guesses at a number, and names every fault with its line."""

import re
import tomllib
from collections.abc import Callable, Collection, Mapping
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from assay.evidence.advice import stock_tip
from assay.model.conditions import Condition
from assay.model.errors import AssayError
from assay.model.locator import Locator
from assay.model.sentences import Source
from assay.model.success import STAGES
from assay.parsers.content import Content, one_line
from assay.research.decide import numbers
from assay.research.decide.moves import COMPANY_TERMS, MOST_MOVES, TERMS, Claim, Given, Move, Plan, Term

_LARGEST_FILE, _LONGEST_TEXT, _LONGEST_LIST = 200_000, 2_000, 20
_HEADER = re.compile(r"""(?i)\s*\[\[\s*["']?moves?["']?\s*\]\]""")
_OTHER_NAMES = {
    "moves": "move",
    "probability": "chance",
    "fund_a_trial": "trial",
    "fund_trial": "trial",
    "raise_money": "raise",
    "out_license": "license_out",
    "in_license": "license_in",
}


def text_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(_LARGEST_FILE + 1)
    except OSError as error:
        raise AssayError(f"{path} cannot be read: {error.strerror}") from None
    if len(data) > _LARGEST_FILE:
        raise AssayError(f"{path} is over {_LARGEST_FILE:,} bytes, which no moves file needs")
    return Content(data).text.removeprefix("\ufeff")


def read(text: str, name: str, ticker: str | None) -> Plan:
    """Raises AssayError with every fault."""
    lines = text.split("\n")
    try:
        stated = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise AssayError(f"{name} is not TOML: {error}{_hint(str(error), lines)}") from None
    starts = [n for n, line in enumerate(lines) if _HEADER.match(line)]
    faults: list[tuple[int, str]] = []
    top = _Table(stated, lines, 0, faults)
    company, tables = top.take("company", _text, needed=True), top.take("move", _tables) or []
    given = top.numbers(COMPANY_TERMS)
    top.refuse_the_rest()
    # Moves that are written inline have no header to count lines from.
    starts = starts if len(starts) == len(tables) else [0] * len(tables)
    moves = [_move(_Table(table, lines, start, faults), ticker) for table, start in zip(tables, starts, strict=True)]
    if faults:
        raise AssayError("\n".join(f"{name}, line {line}: {fault}" for line, fault in sorted(faults)))
    return Plan(company=company, given=given, moves=tuple(filter(None, moves)))


def _hint(error: str, lines: list[str]) -> str:
    at = re.search(r"at line (\d+)", error)
    line = one_line(lines[int(at[1]) - 1] if at else lines[-1])[:120]
    if "overwrite" in error:
        return f"\n  {line}\nThat key is given twice. Each move starts with [[move]]"
    return f'\n  {line}\nPut the value in straight quotes, as in cost = "$120M"' if "=" in line else ""


def _move(table: "_Table", ticker: str | None) -> Move | None:
    def advice_free(typed: object) -> str:
        if tip := stock_tip(text := _text(typed), ticker):
            raise ValueError(f"{tip!r} is a stock recommendation. A move is something that the company itself does")
        return text

    readers: dict[str, Callable[[Any], Any]] = {
        "drug": _text,
        "stage": lambda typed: _one_of(re.sub(r"(?i)^(?:phase)?[ _]?(\d)$", r"phase_\1", str(typed)), STAGES),
        "indication": advice_free,
        "on_approval": _yes_or_no,
        "rivals": _each(_text),
        "claims": _each(lambda typed: Claim(**_entry(typed, advice_free, "text", "versus"))),
        "must_hold": _each(_condition),
        "evidence": _each(_source),
        "proposed_by": _text,
    }
    title = table.take("title", advice_free, needed=True)
    kind = table.take("kind", lambda typed: _one_of(_text(typed), TERMS), needed=True)
    fields = {key: value for key, reader in readers.items() if (value := table.take(key, reader)) is not None}
    if not kind:
        return None
    given = table.numbers(TERMS[kind])
    table.refuse_the_rest(f" of a {kind} move")
    if "drug" not in fields and (kind in ("launch", "promote") or fields.get("claims")):
        table.fault("kind", 'a launch, a promotion or a claim needs its drug, as in drug = "NAME"')
    return Move(title=title, kind=kind, given=given, **fields) if title else None


class _Table:
    """Hands out each key once, so that what is left is what nobody knows."""

    def __init__(self, stated: Mapping[str, Any], lines: list[str], start: int, faults: list[tuple[int, str]]) -> None:
        self.lines, self.start, self.faults = lines, start, faults
        self.left: dict[str, Any] = {}
        self.known: list[str] = []
        for key, value in stated.items():
            if _spelled(key) in self.left:
                self.fault(_spelled(key), "it is given twice")
            self.left[_spelled(key)] = value

    def take(self, key: str, reader: Callable[[Any], Any], *, needed: bool = False) -> Any:
        self.known.append(key)
        if (typed := self.left.pop(key, "")) == "":
            return self.fault(key, "it is missing") if needed else None
        try:
            return reader(typed)
        except (ValueError, AssayError) as error:
            return self.fault(key, str(error))

    def numbers(self, terms: Mapping[str, Term]) -> dict[str, Given]:
        read = {key: self.take(key, partial(numbers.read, term=term)) for key, term in terms.items()}
        return {key: given for key, given in read.items() if given}

    def refuse_the_rest(self, of: str = "") -> None:
        for key in self.left:
            advice = "It belongs above the first [[move]]" if key in COMPANY_TERMS else _choices(key, self.known)
            self.fault(key, f"there is no such key{of}. {advice}")

    def fault(self, key: str, reason: str) -> None:
        line = self.start
        for n, text in enumerate(self.lines[self.start :], self.start):
            if n > self.start and _HEADER.match(text):
                break
            if "=" in text and _spelled(text.partition("=")[0].strip(" \t\"'")) == key:
                line = n
                break
        self.faults.append((line + 1, f"{key[:40]}: {reason}"))


def _spelled(name: str) -> str:
    spelt = re.sub(r"[\s_-]+", "_", name.strip().lower()).replace("licence", "license")
    return _OTHER_NAMES.get(spelt, spelt)


def _choices(typed: str, known: Collection[str]) -> str:
    near = get_close_matches(typed, known, 2, 0.7)
    return f"Did you mean {' or '.join(near)}?" if near else f"Choose from {', '.join(known)}"


def _one_of(typed: str, known: Collection[str]) -> str:
    if _spelled(typed) not in known:
        raise ValueError(f"{typed!r} is unknown. {_choices(_spelled(typed), known)}")
    return _spelled(typed)


def _text(typed: object) -> str:
    if not isinstance(typed, str) or not 0 < len(text := one_line(typed)) <= _LONGEST_TEXT:
        raise ValueError(f"it must be text in quotes, of 1 to {_LONGEST_TEXT:,} characters")
    return text


def _yes_or_no(typed: object) -> bool:
    return _one_of(str(typed), ("true", "yes", "false", "no")) in ("true", "yes")


def _tables(typed: object) -> list[dict[str, Any]]:
    if not isinstance(typed, list) or not all(isinstance(each, dict) for each in typed):
        raise ValueError("each move starts with a line [[move]], in two pairs of brackets")
    if len(typed) > MOST_MOVES:
        raise ValueError(f"there are {len(typed)} moves, and at most {MOST_MOVES} are weighed")
    return typed


def _each(reader: Callable[[Any], Any]) -> Callable[[Any], tuple[Any, ...]]:
    def read_all(typed: object) -> tuple[Any, ...]:
        if len(listed := typed if isinstance(typed, list) else [typed]) > _LONGEST_LIST:
            raise ValueError(f"it lists more than {_LONGEST_LIST}")
        return tuple(map(reader, listed))

    return read_all


def _entry(typed: object, reader: Callable[[Any], str], first: str, second: str) -> dict[str, str]:
    """An inline table, or the value of its first key alone."""
    stated = typed if isinstance(typed, dict) else {first: typed}
    entry = {_one_of(key, (first, second)): reader(value) for key, value in stated.items() if value != ""}
    if first not in entry:
        raise ValueError(f"an entry has no {first}")
    return entry


def _condition(typed: object) -> str:
    try:
        return Condition.parse(_text(typed)).text
    except ValidationError as error:
        raise ValueError(error.errors()[0]["msg"].removeprefix("Value error, ")) from None


def _source(typed: object) -> Source:
    entry = _entry(typed, _text, "locator", "quote")
    return Source(locator=str(Locator.parse(entry["locator"])), quote=entry.get("quote"))
