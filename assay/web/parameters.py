"""What a form may ask for, and the page of a list that it gets."""

from collections.abc import Sequence
from typing import Annotated, Any, TypeVar

from fastapi import HTTPException, Query
from pydantic import BaseModel, ConfigDict, Field, model_validator

from assay.research.screen import Rule
from assay.store.snapshot import Snapshot

T = TypeVar("T")
PAGE_SIZE = 50
Page = Annotated[int, Query(ge=1, le=10**6)]


def page_of(rows: Sequence[T], page: int, size: int) -> tuple[list[T], dict[str, Any]]:
    """That page's rows, and what its pager needs."""
    return list(rows[(page - 1) * size : page * size]), {"page": page, "has_more": len(rows) > page * size}


class Form(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    page: Page = 1

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: dict[str, Any]) -> dict[str, Any]:
        """A browser sends the fields that were left empty too."""
        return {
            name: [each for each in value if each != ""] if isinstance(value, list) else value
            for name, value in given.items()
            if value != ""
        }

    @property
    def offset(self) -> int:
        return (self.page - 1) * PAGE_SIZE

    def paged(self, rows: Sequence[T]) -> list[T]:
        if self.page > 1 and len(rows) <= self.offset:
            raise HTTPException(404, f"this list ends before page {self.page:,}")
        return page_of(rows, self.page, PAGE_SIZE)[0]


class Thresholds(Form):
    runway_years: Annotated[float, Field(ge=0.01, le=100)] | None = None
    burn_percent: Annotated[float, Field(ge=0.01, le=10_000)] | None = None

    def rule(self, snapshot: Snapshot) -> Rule:
        # Rounded, so that 7 percent is the very number that a setting of 0.07 is.
        share = self.burn_percent and round(self.burn_percent / 100, 12)
        return Rule(snapshot, runway_years=self.runway_years, burn_to_cap=share)

    @property
    def thresholds(self) -> dict[str, str]:
        """For a link that must keep them."""
        given = {"runway_years": self.runway_years, "burn_percent": self.burn_percent}
        return {name: f"{value:.12g}" for name, value in given.items() if value}
