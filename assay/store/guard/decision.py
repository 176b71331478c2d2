"""What the guard says of some SQL."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, get_args

Verdict = Literal["allow", "ask", "deny"]
"""From the mildest. `ask` is for what cannot be classified."""


@dataclass(frozen=True)
class Decision:
    verdict: Verdict
    reason: str


ALLOW = Decision("allow", "it only reads")
NOT_ONE_SELECT = Decision("deny", "only a single SELECT statement can be run")


def strictest(decisions: Iterable[Decision]) -> Decision:
    return max(decisions, key=lambda decision: get_args(Verdict).index(decision.verdict), default=ALLOW)
