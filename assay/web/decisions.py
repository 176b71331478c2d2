"""From the form in which a person decides an item of the queue to the decision in bronze."""

import re
from datetime import datetime
from typing import Annotated, NamedTuple

from fastapi import Form
from pydantic import BaseModel

from assay.model.decisions import Decision
from assay.model.errors import AssayError
from assay.model.time import now
from assay.research.deciding import DONE, NotWaiting, decide
from assay.store.home import Home

_LONGEST = 2_000
_LEADING_ID = re.compile(r"^[0-9a-f]{10,}\S* (?=would )")


class Typed(BaseModel):
    """Any text at all, so that a refusal can show it again."""

    item: str = ""
    action: str = ""
    who: str = ""
    reason: str = ""
    value: str = ""
    fields: str = ""
    """A line of `name = text` for each."""


Submitted = Annotated[Typed, Form()]


class Refusal(NamedTuple):
    typed: Typed
    error: AssayError

    @property
    def reason(self) -> str:
        """The page shows the item, and says itself that nothing was recorded."""
        return _LEADING_ID.sub("it ", str(self.error)).removesuffix(". Nothing was recorded")

    @property
    def status(self) -> int:
        return 409 if isinstance(self.error, NotWaiting) else 422


def words(text: str, what: str) -> str:
    """What a person must give, on one line."""
    if not (line := " ".join(text.split())):
        raise AssayError(f"give {what}")
    if len(line) > _LONGEST:
        raise AssayError(f"{what} may have at most {_LONGEST:,} characters")
    return line


def check_present(known_at: datetime | None) -> None:
    if known_at:
        raise AssayError("this page shows the store as it once stood, which cannot be changed. Show it as it is now")


def record(home: Home, typed: Typed, known_at: datetime | None) -> Decision:
    check_present(known_at)
    if typed.action not in DONE:
        raise AssayError("choose a decision")
    lines = [line.partition("=") for line in typed.fields.splitlines() if line.strip()]
    if not all(name.strip() and equals for name, equals, _ in lines):
        raise AssayError("write each field on its own line, like `date = 2025-12-02`")
    value, fields = typed.value.strip() or None, {name.strip(): text.strip() for name, _, text in lines}
    if typed.action == "correct" and not (value or fields):
        raise AssayError("a correction needs the right number, or another field")
    if typed.action != "correct" and (value or fields):
        raise AssayError("you typed a correction and chose another decision. Choose Correct, or clear the correction")
    asked = {
        "action": typed.action,
        "target": words(typed.item, "the item"),
        "who": words(typed.who, "your name"),
        "reason": words(typed.reason, "a reason"),
    }
    decision = Decision.model_validate(asked | {"decided_at": now(), "value": value, "fields": fields})
    return decide(home, decision, if_waiting=True)
