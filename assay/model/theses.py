"""A person's thesis, in the one shape that its file and its kept versions share."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from datetime import date
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, StringConstraints, model_validator

from assay.model.conditions import METRICS, Condition, read_amount, read_day, read_measure
from assay.model.errors import AssayError
from assay.model.locator import Locator
from assay.model.sentences import Frozen, Statement

__all__ = ["Claim", "Condition", "Evidence", "Flag", "Thesis", "slug"]

_LONGEST_NAME = 64


def slug(words: str) -> str:
    """Any words as a name that is safe for a file, on a disk that ignores case too."""
    plain = "".join(char for char in unicodedata.normalize("NFKD", words) if not unicodedata.combining(char))
    if not (name := re.sub(r"[^a-z0-9]+", "-", plain.lower()).strip("-")[:_LONGEST_NAME].rstrip("-")):
        raise ValueError(f"{words!r} makes no name: it needs a letter from a to z, or a digit")
    return name


def _locator(text: str) -> str:
    try:
        return str(Locator.parse(text.lower() if "#p" in text.lower() else text))
    except AssayError as error:
        raise ValueError(error) from None


def _fraction(given: Any) -> Any:
    return read_amount(given, "%") if isinstance(given, str) and "%" in given else given


Name = Annotated[str, AfterValidator(slug)]
Words = Annotated[str, StringConstraints(min_length=1, max_length=4000)]
Day = Annotated[date, BeforeValidator(read_day), Field(ge=date(1990, 1, 1))]


class _Typed(Frozen):
    model_config = ConfigDict(
        str_strip_whitespace=True, coerce_numbers_to_str=True, validate_by_name=True, serialize_by_alias=True
    )

    @model_validator(mode="before")
    @classmethod
    def _as_typed(cls, given: Any) -> Any:
        """A key may be in any case, a list of one needs no brackets, and an empty value says nothing."""
        if not isinstance(given, dict):
            return given
        keyed = {re.sub("[ -]", "_", key.lower()): value for key, value in given.items()}
        if len(keyed) < len(given):
            raise ValueError("a key is given twice, in different spellings")
        lists = {field.alias or name for name, field in cls.model_fields.items() if field.default == ()}
        return {k: [v] if k in lists and isinstance(v, str | dict) else v for k, v in keyed.items() if v != ""}


class Evidence(_Typed):
    """One of: a `locator` with its `quote`, a `finding`, or a `measure`."""

    locator: Annotated[str, AfterValidator(_locator)] | None = None
    quote: Words | None = None
    finding: Annotated[str, StringConstraints(to_lower=True)] | None = None
    """A `finding_id`."""
    measure: Annotated[str, AfterValidator(read_measure)] | None = None
    """A metric as it stood on `added_on`, or a value reported for a quarter."""
    period: Day | None = None
    """The quarter's last day. By default the latest that had been reported on `added_on`."""
    of: Words | None = None
    """The company or drug whose measure it is, if not the thesis's company's."""
    value: Words | None = None
    """The measure as the person saw it, such as `$24.7B`. The gate holds it to the source."""
    note: Words | None = None
    added_by: Words | None = None
    added_on: Day | None = None

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        if sum(map(bool, (self.locator, self.finding, self.measure))) != 1 or bool(self.locator) != bool(self.quote):
            raise ValueError("evidence is one of: a locator with a quote, a finding, or a measure")
        if not self.measure and (self.period or self.of or self.value):
            raise ValueError("period, of and value go only with a measure")
        if self.value:
            read_amount(self.value, self.unit)
        return self

    @property
    def unit(self) -> str:
        return METRICS.get(self.measure or "", "USD")

    @property
    def key(self) -> str:
        """What tells it from a claim's other evidence."""
        return " ".join(f"{self} {self.quote or self.value or ''}".split())

    def __str__(self) -> str:
        """It leaves out the quote and the value, which only the gate may show."""
        pointer = [self.of, self.measure, self.period, self.locator, self.finding and f"finding {self.finding}"]
        return " ".join(map(str, filter(None, pointer)))


class Claim(_Typed):
    """What a person believes. Its author and its dates, if left out, are filled in when it is first kept."""

    id: Name
    """It stays the same when the claim is reworded. By default, the first words of its text."""
    text: Words
    confidence: Annotated[float, BeforeValidator(_fraction), Field(ge=0, le=1)] | None = None
    conditions: tuple[Condition, ...] = ()
    """All of them must hold."""
    author: Words | None = None
    made_on: Day | None = None
    origin: Words | None = None
    """What it came from, such as a memo or a meeting."""
    reviewed_on: Day | None = None
    """Whatever had overtaken its evidence by this day has been seen, and `no new` counts from here."""
    supporting: tuple[Evidence, ...] = Field((), alias="for")
    against: tuple[Evidence, ...] = ()

    def evidence(self) -> Iterator[tuple[str, int, Evidence]]:
        """Each piece, with its side and its place on that side."""
        for side, pieces in (("for", self.supporting), ("against", self.against)):
            yield from ((side, number, piece) for number, piece in enumerate(pieces, 1))

    @model_validator(mode="before")
    @classmethod
    def _named(cls, given: Any) -> Any:
        keyed = {key.lower(): value for key, value in given.items()} if isinstance(given, dict) else {"id": None}
        return given if "id" in keyed else {"id": " ".join(str(keyed.get("text")).split()[:6])} | given


class Thesis(_Typed):
    name: Name
    """Its file's name, without `.toml`."""
    title: Words | None = None
    company: Words | None = None
    """A ticker, a CIK or a name."""
    retired: bool = False
    """A retired thesis keeps its history, and is no longer watched."""
    claims: tuple[Claim, ...] = Field((), max_length=200)

    @model_validator(mode="after")
    def _claims_differ(self) -> Self:
        if twice := [name for name, count in Counter(claim.id for claim in self.claims).items() if count > 1]:
            raise ValueError(f"two claims have the id {twice[0]!r}. Give each its own")
        return self


FlagKind = Literal["broken", "unverified", "restated", "superseded", "stale", "unknown"]


class Flag(Frozen):
    """Why a claim needs another look."""

    flag_id: str
    """The same for as long as its cause is, so that it is told once."""
    thesis: str
    claim: str
    kind: FlagKind
    about: str
    """The condition, or which piece of evidence."""
    reason: str | None = None
    """Code's account, where no page can give one."""
    statements: tuple[Statement, ...] = ()
    """What the sources now say."""

    def __str__(self) -> str:
        return f"{self.kind}: {self.about}" + (f": {self.reason}" if self.reason else "")
