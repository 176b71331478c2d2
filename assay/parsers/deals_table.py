"""A person's table of acquisitions: one row for each target."""

import re
from datetime import date

from assay.model.errors import Unreadable
from assay.model.identifiers import as_cik, as_ticker, best_alias, name_alias
from assay.model.scores import OwnDeal
from assay.parsers.draft import Draft
from assay.parsers.portfolio import SYMBOL
from assay.parsers.sheet import Layout, Row, Sheet, read_rows
from assay.parsers.sieve import Skip

_TARGETS, _DATES = ("target ticker", "target cik", "target"), ("announced", "closed", "acquired", "date")
LAYOUT = Layout(
    "deals",
    columns={
        "target ticker": ["target symbol"],
        "target cik": [],
        "target": ["target name", "target company", "acquired company"],
        "ticker": ["symbol"],
        "cik": [],
        "company": ["name", "company name"],
        "acquirer": ["acquiror", "acquired by", "acquirer name", "acquiror name", "acquirer ticker"],
        "buyer": ["bidder"],
        "announced": ["announced on", "announced date", "date announced", "announcement date", "announce date"],
        "closed": [
            *("closed on", "closed date", "date closed", "close date", "closing date", "closing", "completed"),
            *("completed on", "completion date", "date completed", "effective", "effective date", "date effective"),
        ],
        "acquired": ["acquired on", "acquired date", "date acquired", "acquisition date"],
        "date": ["deal date"],
        "status": ["deal status"],
        "type": ["deal type", "transaction type"],
    },
    # Offerings, trials and insiders' purchases have tickers and dates too, so some header must speak of a takeover.
    needs=[
        *({who, "acquirer", day} for who in (*_TARGETS, "ticker", "cik", "company") for day in _DATES),
        *({who, "buyer", day} for who in (*_TARGETS, "ticker", "cik", "company") for day in _DATES[:3]),
        *({who, day} for who in _TARGETS for day in _DATES[:3]),
    ],
    dates=_DATES,
)
_DONE = re.compile(r"(?i)completed?|closed|done|acquired")
_PENDING = re.compile(r"(?i)pending|announced|open|proposed")
_FAILED = re.compile(r"(?i)terminated|withdrawn|failed|cancell?ed|abandoned|rejected|blocked")
_TAKEOVER = re.compile(r"(?i)^(?!.*(?:asset|reverse|licen))(?:.*(?:acqui|merger|tender|buy.?out|take|m&a)|cash|stock)")
_UNDATED = re.compile(r"(?i)tb[ad]|pending")
_LONGEST_TICKER = 5


def _read(draft: Draft, sheets: list[Sheet]) -> None:
    others: set[str] = set()

    def read(row: Row) -> None:
        if (kind := row.text("type")) and not _TAKEOVER.match(kind):
            others.add(kind)
            raise Skip
        announced, closed = _days(row)
        if not (known := closed or announced):
            raise ValueError("it has no date")
        if announced and announced > known:
            raise ValueError(f"it closed on {closed}, before it was announced on {announced}")
        draft.add(
            OwnDeal,
            subject=_target(row),
            announced_on=announced,
            closed_on=closed,
            locator=draft.row_locator(),
            valid_from=draft.row_dated(known),
        )
        draft.doubt_future(known)

    for sheet in sheets:
        _check_header(draft, sheet)
    read_rows(draft, sheets, OwnDeal, read)
    if others:
        draft.notes.append(f"has deals that are no takeovers, which are skipped: {', '.join(sorted(others)[:10])}")


def _check_header(draft: Draft, sheet: Sheet) -> None:
    has = sheet.columns.keys()
    if "target" in has and has & {"ticker", "cik", "company"} and not has & {"acquirer", "buyer", *_TARGETS[:2]}:
        raise Unreadable("it names two companies in a row. Head the buyer's column Acquirer")
    if not has & {"closed", "acquired"}:
        unread = (name for place, name in enumerate(sheet.header) if place not in sheet.columns.values())
        if dated := next((name for name in unread if re.search(r"(?i)date|clos|complet", name)), None):
            raise Unreadable(
                f"if {dated!r} is the day on which each deal was completed, head it Closed. If not, drop it"
            )
        draft.notes.append("has no closing dates, so each deal is taken to have closed on the one date that it gives")


def _days(row: Row) -> tuple[date | None, date | None]:
    def day(column: str | None) -> date | None:
        return row.date(column) if column and not _UNDATED.fullmatch(row.text(column) or "tbd") else None

    status = row.text("status") or ""
    if _FAILED.fullmatch(status):
        raise Skip
    first, last = (
        next((name for name in names if name in row.sheet.columns), None)
        for names in (("announced", "date"), ("closed", "acquired"))
    )
    if _PENDING.fullmatch(status):
        # Its closing date is only what is expected.
        return day(first), None
    if status and not _DONE.fullmatch(status):
        raise ValueError(f"its status is {status!r}. Write completed, pending or terminated")
    if status and not day(last or first):
        raise ValueError(f"its status is {status!r}, but it has no closing date")
    return day(first), day(last or first)


def _target(row: Row) -> str:
    """Its alias. The table adds no company to the store, as it may spell one in any way."""
    cik, ticker = (row.text(f"target {kind}") or row.text(kind) for kind in ("cik", "ticker"))
    name = row.text("target") or row.text("company") or ""
    symbol = SYMBOL.fullmatch(ticker.upper() if ticker else name)
    if ticker and not symbol:
        raise ValueError(f"{ticker!r} is not a ticker")
    if symbol and (ticker or len(symbol["ticker"]) <= _LONGEST_TICKER):
        ticker = as_ticker(symbol["ticker"])
    if not (cik or ticker or name):
        raise ValueError("it names no target")
    return best_alias(cik and as_cik(cik), ticker) or name_alias(name)


PARSER = LAYOUT.parser("1", _read)
