"""What a parser relies on in a source's files. One row that breaks it is quarantined. Many are schema drift."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict, ValidationError

from assay.model.metadata import Survey
from assay.parsers.content import Content

_NEW_VALUE = "has the new value"
_KINDS = {str: "text", bool: "true or false", int: "a number", float: "a number", list: "a list", dict: "an object"}


class Shape(BaseModel):
    """The fields that are read from one kind of record. A `Literal` is an enum on which the parser branches."""

    model_config = ConfigDict(strict=True, defer_build=True)

    unread: ClassVar[str | None] = ""
    """The other fields that the source is known to send. None if they are not worth a note."""
    once: ClassVar[bool] = False
    """Whether a file has only one such record, so that there are no others to tell an odd one from a change."""

    @classmethod
    def breaches(cls, record: Any) -> dict[str, str]:
        """What is wrong with each field, in words that are the same wherever the same thing is wrong."""
        try:
            cls.model_validate(record)
        except ValidationError as error:
            return {
                (
                    name := str(next(iter(fault["loc"]), "the record"))
                ): f"{name} {_change(fault['type'], fault['input'])}"
                for fault in error.errors()
            }
        return {}

    @classmethod
    def drift(cls, records: Sequence[Any]) -> list[str]:
        counts = Counter(breach for record in records for breach in cls.breaches(record).values())
        # A new value of an enum is by nature rare, but a field is lost or retyped throughout.
        return [
            breach
            for breach, count in counts.items()
            if cls.once or (count > 1 and (_NEW_VALUE in breach or count > len(records) / 2))
        ]

    @classmethod
    def new_fields(cls, records: Sequence[Any]) -> set[str]:
        if cls.unread is None:
            return set()
        sent = set().union(*(record for record in records if isinstance(record, dict)))
        return sent - {*cls.model_fields, *cls.unread.split()}


def _change(fault: str, found: object) -> str:
    if fault == "missing":
        return "is missing"
    if fault == "literal_error":
        return f"{_NEW_VALUE} {found!r:.60}"
    if fault == "string_pattern_mismatch":
        return "is not a number"
    return f"is of another type ({_KINDS.get(type(found), 'null')})"


Records = Iterable[tuple[type[Shape], Sequence[Any]]]


@dataclass(frozen=True)
class Contract:
    source: str
    """Whose writes a drift stops."""
    records: Callable[[Content], Records]
    """A file's records of each shape, outermost first. None at all if the file is not from this source."""

    def survey(self, content: Content) -> Survey | None:
        survey = None
        for shape, records in self.records(content):
            survey = survey or Survey(source=self.source)
            survey.new_fields += sorted(shape.new_fields(records))
            survey.drift += shape.drift(records)
            if survey.drift and shape.once:
                break  # What lies within it may be out of reach.
        return survey
