"""What becomes of each row of a file: it is kept, a duplicate, skipped on purpose, or quarantined."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any, Literal, NamedTuple

from assay.model.decisions import Decision
from assay.model.parsed import Rule
from assay.parsers.contract import Shape

Outcome = Literal["kept", "duplicates", "quarantined", "skipped"]


class Skip(Exception):
    """The row is left out on purpose: it has no value, or none that Assay uses."""


class Doubt(Exception):
    """The row is well formed, but claims to know the future."""


@dataclass(slots=True)
class RawRow:
    """A row as its file gives it."""

    key: str
    """What its locator has after `#r`."""
    values: dict[str, Any]
    wording: str = ""
    """The text at that locator."""
    corrected: dict[str, int] | None = None
    """Where each field that a person corrected stands in the decision's row."""

    @property
    def place(self) -> str:
        return f"row {self.key}"

    def worded(self) -> str:
        return self.wording

    def correct(self, decision: Decision, number: str | None, names: Sequence[str]) -> None:
        """`number` is the field that holds the row's number, and `names` are all that a row can have."""
        _, positions = decision.as_text()
        self.corrected = {}
        for name, position in positions.items():
            if (column := name or number) is None or column not in names:
                choice = f"Choose from: {', '.join(names)}" if names else "It can only be rejected"
                raise ValueError(f"it has no field {name!r}. {choice}" if name else f"name the field. {choice}")
            if column in self.corrected:
                raise ValueError(f"{column} is corrected both by name and as the row's number. Keep to one of them")
            self.values = self.values | {column: decision.value if name is None else decision.fields[name]}
            self.corrected[column] = position

    def check(self, shape: type[Shape], accepted: frozenset[str]) -> None:
        for name, breach in shape.breaches(self.values).items():
            if breach not in accepted and name not in (self.corrected or ()):
                raise ValueError(breach)


class Claim(NamedTuple):
    """What a record asserts. Two claims about one thing are a duplicate or a contradiction."""

    about: Hashable
    name: str
    value: object


@dataclass(slots=True)
class Reading:
    """One row on its way to a table. Its records wait until all rows are read, as a later one can contradict it."""

    row: RawRow
    number: int
    decisions: Sequence[Decision]
    records: list[tuple[str, tuple[Any, ...], Claim | None]] = field(default_factory=list)
    day: date | None = None
    """Its own date of publication, if rows have one."""
    cited: bool = False
    outcome: Outcome | None = None
    fault: tuple[Rule, str] | None = None

    @property
    def released(self) -> bool:
        return any(decision.action == "release" for decision in self.decisions)

    @property
    def rejection(self) -> Decision | None:
        return self.decisions[-1] if self.decisions and self.decisions[-1].action == "reject" else None

    @property
    def correction(self) -> Decision | None:
        return next((decision for decision in reversed(self.decisions) if decision.action == "correct"), None)

    def quarantine(self, rule: Rule, reason: str) -> None:
        self.outcome, self.fault, self.records = "quarantined", (rule, reason), []


def settle(readings: list[Reading]) -> None:
    """Decide the outcome of the rows that were sound by themselves. One that gave no record is left without any."""
    claims: defaultdict[Hashable, list[tuple[Reading, Claim]]] = defaultdict(list)
    for reading in readings:
        for _, _, claim in reading.records:
            if claim:
                claims[claim.about].append((reading, claim))
    for rivals in claims.values():
        if len(rivals) > 1:
            _settle_rivals(rivals)
    for reading in readings:
        if reading.records:
            reading.outcome = "kept"


def _settle_rivals(rivals: list[tuple[Reading, Claim]]) -> None:
    first = {claim.value: reading for reading, claim in reversed(rivals)}
    released, seen = {claim.value for reading, claim in rivals if reading.released}, set()
    for reading, claim in rivals:
        if len(first) > 1 and not (reading.released and len(released) == 1):
            # Nothing tells which is right, so none is kept.
            value, other = next(pair for pair in first.items() if pair[0] != claim.value)
            reason = f"{claim.name} is {_plain(claim.value)}, but {other.row.place} gives {_plain(value)}"
            reading.quarantine("contradiction", reason)
        elif claim.value in seen and reading.records:
            reading.records = [record for record in reading.records if record[2] is not claim]
            reading.outcome = "duplicates"
        elif reading.records:
            seen.add(claim.value)


def _plain(value: object) -> str:
    return f"{value:.15g}" if isinstance(value, float) else str(value)
