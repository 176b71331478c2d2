"""An operation is declared once. It is a route of the API and, if the MCP server lists it, a tool."""

import inspect
import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, TypeVar, cast, get_type_hints
from urllib.parse import urlencode

from pydantic import ValidationError, create_model
from pydantic_core import ErrorDetails
from starlette.requests import Request

from assay.model.time import now
from assay.research.reader import Reader
from assay.store.faults import FAILURES
from assay.store.snapshot import Row, Snapshot
from assay.web.api import citing
from assay.web.api.parameters import Asked
from assay.web.api.shapes import Cited, Listing, Shape
from assay.web.refusals import explained
from assay.web.snapshots import Snapshots
from assay.web.visits import Links

A = TypeVar("A", bound=Asked)


class Refused(Exception):
    def __init__(self, status: int, detail: str) -> None:
        super().__init__(detail)
        self.status, self.detail = status, detail


@dataclass
class Found:
    """All of an answer's rows, in their order, or at least as far as `Asked.reach`."""

    rows: list[Row]
    notes: list[str] = field(default_factory=list)
    beside: Row = field(default_factory=dict)
    """The operation's own fields of the envelope."""
    whole: bool = True
    """False if the library was asked only for `reach` rows."""


@dataclass(frozen=True)
class Call:
    snapshot: Snapshot
    known_at: datetime
    origin: str | None
    """Where the workbench is served, if that is known."""

    @property
    def reader(self) -> Reader:
        return Reader(self.snapshot)

    @property
    def times(self) -> dict[str, str]:
        return {"as_of": str(self.snapshot.as_of), "known_at": self.known_at.isoformat().replace("+00:00", "Z")}

    def cited(self, rows: list[Row]) -> list[Row]:
        links = Links(Request({"type": "http", "query_string": urlencode(self.times).encode()}))
        return citing.cited(self.snapshot, rows, links if self.origin else None, self.origin or "")


@dataclass(frozen=True)
class Operation:
    name: str
    description: str
    asked: type[Asked]
    row: type[Shape]
    listing: type[Listing[Any]]
    find: Callable[[Call, Any], Found]
    live: bool
    """Whether it reads what is kept between refreshes, such as drafts and decisions."""

    def read(self, given: Mapping[str, Any]) -> Asked:
        try:
            return self.asked.model_validate(given)
        except ValidationError as error:
            raise Refused(422, "; ".join(dict.fromkeys(map(self._fault, error.errors())))) from None

    def _fault(self, fault: ErrorDetails) -> str:
        reason = fault["msg"].removeprefix("Value error, ")
        if fault["type"] == "extra_forbidden":
            reason = f"there is no such parameter. Choose from {', '.join(self.asked.model_fields)}"
        return f"{fault['loc'][0]}: {reason}" if fault["loc"] else reason

    @property
    def parameters(self) -> dict[str, Any]:
        """Their JSON schema. One that may be left out is not thereby one that may be null."""
        schema = self.asked.model_json_schema()
        for each in schema["properties"].values():
            each |= each.pop("anyOf", [{}])[0]
            del each["title"]
            if each.get("default", ()) is None:
                del each["default"]
        return schema

    def answer(
        self, snapshots: Snapshots, asked: Asked, origin: str | None, address: Callable[[Row], str] | None = None
    ) -> Listing[Any]:
        """`address` makes the link to the next page from its changed parameters. Raises only Refused."""
        try:
            with snapshots.open(asked.as_of, asked.known_at) as snapshot:
                return self._page(Call(snapshot, self._pinned(snapshot), origin), asked, address)
        except Refused:
            raise
        except Exception as error:
            if not isinstance(error, FAILURES):
                logging.getLogger("assay").exception("%s failed", self.name)
            raise Refused(*explained(error)) from error

    def _pinned(self, snapshot: Snapshot) -> datetime:
        """Not the present, since a refresh stamps its snapshot a little before readers can open it."""
        if self.live or snapshot.moment == "-infinity":
            return min(snapshot.known_at or now(), now())
        return datetime.fromisoformat(snapshot.moment).astimezone(UTC)

    def _page(self, call: Call, asked: Asked, address: Callable[[Row], str] | None) -> Listing[Any]:
        snapshot, found, end = call.snapshot, self.find(call, asked), asked.offset + asked.limit
        rows, has_more = found.rows[asked.offset : end], len(found.rows) > end
        standing = {
            "this is the demo: its companies and figures are synthetic": snapshot.settings.get("demo_clock"),
            "the settings have changed since this was published. A refresh applies them": snapshot.settings_edited,
            "the store had published nothing by then": snapshot.moment == "-infinity",
        }
        return self.listing(
            rows=call.cited(rows) if issubclass(self.row, Cited) else rows,
            total=len(found.rows) if found.whole or not has_more else None,
            next_offset=end if has_more else None,
            next=address({**call.times, "offset": end}) if has_more and address else None,
            as_of=snapshot.as_of,
            known_at=call.known_at,
            notes=[*found.notes, *(note for note, holds in standing.items() if holds)],
            **found.beside,
        )


def operation(
    row: type[Shape], beside: type[Shape] | None = None, *, live: bool = False
) -> Callable[[Callable[[Call, A], Found]], Operation]:
    """The function gives the name, the description and the parameters. `beside` adds fields to the envelope."""

    def declare(find: Callable[[Call, A], Found]) -> Operation:
        generic: Any = Listing
        name, bases = find.__name__, (beside, generic[row]) if beside else generic[row]
        listing = cast(Any, create_model(f"{name.title().replace('_', '')}Listing", __base__=bases))
        asked = get_type_hints(find)["asked"]
        return Operation(name, inspect.getdoc(find) or "", asked, row, listing, find, live)

    return declare
