"""A person's table of acquisitions: one row for each target."""

import re

from assay.model.identifiers import best_alias
from assay.model.parsed import Identity
from assay.model.scores import OwnDeal
from assay.parsers.draft import Draft
from assay.parsers.sheet import Layout, Row, Sheet, read_rows
from assay.parsers.sieve import Skip

LAYOUT = Layout(
    "deals",
    columns={
        "ticker": ["target ticker", "target symbol", "ticker", "symbol", "target"],
        "cik": ["target cik", "cik"],
        "acquirer": ["acquiror", "buyer", "acquired by", "acquirer name", "acquirer ticker"],
        "announced": ["announced on", "announced date", "date announced", "announcement date", "announce date"],
        "closed": [
            *(
                "closed on",
                "closed date",
                "date closed",
                "closing date",
                "completed",
                "completed on",
                "completion date",
            ),
            *("date completed", "acquired", "acquired on", "acquisition date"),
        ],
        "date": ["deal date"],
        "status": ["deal status"],
    },
    needs=[
        {target, *others}
        for target in ("ticker", "cik")
        for others in (["announced", "closed"], *(["acquirer", day] for day in ("announced", "closed", "date")))
    ],
    dates=("announced", "closed", "date"),
)
_DONE = re.compile(r"(?i)completed?|closed|done")
_PENDING = re.compile(r"(?i)pending|announced|open|proposed")
_FAILED = re.compile(r"(?i)terminated|withdrawn|failed|cancell?ed|abandoned|rejected|blocked")


def _read(draft: Draft, sheets: list[Sheet]) -> None:
    targets: set[tuple[str | None, str | None]] = set()

    def read(row: Row) -> None:
        status = row.text("status") or ""
        if _FAILED.fullmatch(status):
            raise Skip
        if status and not (_DONE.fullmatch(status) or _PENDING.fullmatch(status)):
            raise ValueError(f"its status is {status!r}. Write completed, pending or terminated")
        first = "announced" if "announced" in row.sheet.columns else "date"
        announced, closed = (row.date(column) if row.text(column) else None for column in (first, "closed"))
        if _PENDING.fullmatch(status):
            closed = None
        elif "closed" not in row.sheet.columns:
            closed = announced
        elif status and not closed:
            raise ValueError(f"its status is {status!r}, but it has no closing date")
        if not (known := closed or announced):
            raise ValueError("it has no date")
        if announced and announced > known:
            raise ValueError(f"it closed on {closed}, before it was announced on {announced}")
        cik, ticker = row.company(draft)
        draft.add(
            OwnDeal,
            subject=best_alias(cik, ticker),
            announced_on=announced,
            closed_on=closed,
            locator=draft.row_locator(),
            valid_from=draft.row_dated(known),
        )
        draft.doubt_future(known)
        targets.add((cik, ticker))

    read_rows(draft, sheets, OwnDeal, read)
    for cik, ticker in sorted(targets, key=str):
        draft.add(Identity, cik=cik, ticker=ticker)
    if any("closed" not in sheet.columns for sheet in sheets):
        draft.notes.append("has no closing dates, so each deal is taken to have closed on the one date that it gives")


PARSER = LAYOUT.parser("1", _read)
