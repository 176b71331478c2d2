"""Attention in the press, and what GDELT's client and its parser both know of its answers."""

import json
import re
from datetime import date
from typing import Any

from pydantic import Field

from assay.model.parsed import Dated, FromDocument

MOST_ARTICLES = 250

# A browser saves plain text inside a page of its own.
_START = r"(?:\s|<[^<>]{0,300}>){0,40}"
REFUSAL = re.compile(rf"{_START}Please limit requests to one every 5 seconds", re.I)
COMPLAINT = re.compile(
    rf"{_START}((?:The specified phrase is too|One or more of your (?:keywords|parenthetical)|Timespan is too"
    r"|Your (?:search contained|query was too)|Queries containing OR|Parentheses may only|Invalid query (?:start|end))"
    r"[^<\n]{0,200})",
    re.I,
)
_ESCAPE = re.compile(r'(\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})|\\')


def decoded(text: str) -> Any:
    """GDELT's JSON, whose headlines can hold control characters and stray backslashes."""
    return json.loads(_ESCAPE.sub(lambda escape: escape[1] or "", text), strict=False)


class PressCount(Dated, FromDocument, table="press_counts", key="locator"):
    """Each point of a GDELT timeline, and each article of a list."""

    subject: str | None
    """The alias of the company that it is about."""
    topic: str | None
    """The name that the import gives, or else what was searched for."""
    day: date
    """The day, in UTC, on which GDELT saw the articles."""
    articles: int = Field(ge=0)
    """How many it saw."""
    monitored: int | None
    """All the articles that it saw meanwhile, on any subject. Null for a list."""
    whole_day: bool
    """Whether the file holds all of that day."""
    headline: str | None
    """An article's title."""
    article_url: str | None
    """An article's address. Null for a timeline."""
    locator: str
    """The row that gives it."""
