"""What a check found."""

import hashlib
from datetime import datetime

from pydantic import BaseModel, ConfigDict

from assay.model.errors import Unverified

# The check that is made within each write.
SHAPE = "shape_holds"


class Failure(BaseModel):
    """One place at which a check does not hold."""

    model_config = ConfigDict(frozen=True)

    check: str
    subject: str
    """The company, file or table at fault, as a person would name it."""
    expected: str
    observed: str
    company_key: str | None = None
    locator: str | None = None

    @property
    def failure_id(self) -> str:
        """The same for the same failure, in every run and every store."""
        said = [self.check, self.company_key or self.subject, self.locator, self.expected, self.observed]
        return hashlib.sha256(repr(said).encode()).hexdigest()[:10]

    def __str__(self) -> str:
        return f"{self.subject}: expected {self.expected}, but found {self.observed}"


class CheckResult(BaseModel):
    """One check in one run."""

    model_config = ConfigDict(frozen=True)

    run_id: str
    check: str
    checked_at: datetime
    blocking: bool
    """Whether a failure stops publication. Otherwise it is a warning on its subject."""
    companies: list[str] | None = None
    """The companies that the run changed, and so checked. None if the check is not made company by company."""
    failures: list[Failure] = []

    @property
    def passed(self) -> bool:
        return not self.failures


class Blocked(Unverified):
    """A blocking check failed, so nothing was published."""

    def __init__(self, failures: list[Failure]) -> None:
        super().__init__(failures)
        self.failures = failures

    def __str__(self) -> str:
        first, more = self.failures[0], len(self.failures) - 1
        others = f", and {more:,} more" if more else ""
        return f"nothing was published. {first.check}: {first}{others}. `assay audit` lists the failures"
