"""The account that is kept of every call to a model."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from time import monotonic
from typing import Literal

from assay.model.errors import AssayError
from assay.model.roles import Role
from assay.store import logs
from assay.store.home import Home

LOG = "model_calls"

Failure = Literal[
    "confidential", "too_long", "over_budget", "not_set_up", "unreachable", "busy", "rejected", "unusable"
]
REFUSALS: tuple[Failure, ...] = ("confidential", "too_long", "over_budget")


class ModelFailed(AssayError):
    """A model gave nothing to use. The message never holds its words or a document's, so it is safe to show and log."""

    def __init__(self, message: str, outcome: Failure = "unusable") -> None:
        super().__init__(message)
        self.outcome = outcome


@dataclass
class Call:
    """One line of the log. It names the documents, and holds none of their text."""

    role: Role
    model: str
    address: str | None
    local: bool
    documents: list[str]
    request: str | None = None
    """The hash of what was asked, which names the reply in the cache."""
    steps: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    outcome: Literal["answered", "cached", "interrupted", Failure] = "answered"
    reason: str | None = None


@contextmanager
def recorded(home: Home, call: Call) -> Iterator[None]:
    started = monotonic()
    try:
        yield
    except ModelFailed as failure:
        call.outcome, call.reason = failure.outcome, str(failure)
        raise ModelFailed(f"the {call.role} model {call.model}: {failure}", failure.outcome) from None
    except BaseException:
        call.outcome = "interrupted"
        raise
    finally:
        logs.append(home, LOG, **asdict(call), seconds=round(monotonic() - started, 3))
