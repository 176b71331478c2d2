"""Daily prices and market caps, in the layouts of the common publishers."""

import re
from dataclasses import replace
from typing import Any

from assay.model.errors import Unreadable
from assay.model.identifiers import best_alias
from assay.model.parsed import Identity, Quote
from assay.parsers.content import Content
from assay.parsers.contract import Contract, Records, Shape
from assay.parsers.draft import Draft
from assay.parsers.sheet import Layout, Row, Sheet, note_empty, read_rows
from assay.parsers.sheet.spelling import read_currency
from assay.parsers.sieve import Skip

LAYOUT = Layout(
    "quotes",
    columns={
        "date": ["trade date", "quote date", "price date", "as of", "timestamp", "datetime"],
        "ticker": ["symbol"],
        "cik": [],
        "name": ["company", "company name"],
        # Never the adjusted close: dividends and later splits make it useless for a market cap.
        "close": [
            *("unadjusted close", "close unadj", "raw close"),
            *("close", "close/last", "closing price", "close price", "last sale", "last price", "last", "price"),
        ],
        "market_cap": ["market capitalization", "market capitalisation", "mkt cap"],
        "split": ["split factor"],
        "currency": [],
    },
    needs=[{"date", "close"}, {"date", "market_cap"}, {"ticker", "market_cap"}],
    dates=("date",),
    numbers=("close", "market_cap", "split"),
    month_first_if="Close/Last",
)
_ADJUSTED = Layout(
    "adjusted prices",
    columns={"date": LAYOUT.columns["date"], "adj close": ["adjusted close"]},
    needs=[{"date", "adj close"}],
)

# What the services send in place of prices, mostly with status 200, so that a download saves it.
_REFUSALS = {
    r"^Get your apikey": "Stooq's request for an API key. Download it again with a key",
    r"^Exceeded the daily hits limit": "Stooq's notice of its daily limit. Download it again tomorrow",
    r"^No data\s*$": "Stooq's answer that it has no data. Check the symbol and the dates",
    r"^.{0,40}run over your": "Tiingo's notice of its request limit. Download it again later",
    r"^.{0,40}Ticker \S+ not found": "Tiingo's answer that it does not know the ticker",
    r"^\[\s*\]\s*$": "an empty list. Check the symbol and the dates",
    r"^(?:Edge: )?Too Many Requests": "a notice of too many requests. Download it again later",
    r'^\{\s*"(?:chart|finance)":\s*\{\s*"result":\s*null': "Yahoo's error reply. The symbol may be delisted",
}

# Screeners list these under the company's name, some with a cap made from the company's share count.
_NOT_COMMON = re.compile(
    r"\b(?:warrants?|rights|units?$|units? ,?each|preferred|preference|notes? due|debentures)\b|\bright$|%", re.I
)
_DEPOSITARY = re.compile(r"american deposit[ao]ry", re.I)
_SMALLEST_CAP = 100_000


def _recognises(content: Content) -> bool:
    for pattern, cause in _REFUSALS.items():
        if re.match(pattern, content.head, re.I | re.S):
            raise Unreadable(f"it holds no prices, but {cause}")
    if LAYOUT.sheets(content):
        return True
    if _ADJUSTED.sheets(content):
        raise Unreadable("its only close is adjusted, which misstates market caps. Export the unadjusted close too")
    return False


def _read(draft: Draft, sheets: list[Sheet]) -> None:
    named: dict[tuple[str | None, ...], None] = {}
    caps, empty = [], []

    def read(row: Row) -> None:
        name = row.text("name")
        if name and _NOT_COMMON.search(name) and not _DEPOSITARY.search(name):
            raise Skip
        # A screener prints 0.00 for a cap that it does not know, and a price file nothing on a holiday.
        given = {measure: value for measure in LAYOUT.numbers if row.text(measure) and (value := row.number(measure))}
        if given.get("split") == 1:
            del given["split"]
        if not given:
            empty.append(row.line)
            raise Skip
        cik, ticker = row.company(draft)
        day = draft.row_dated(row.date("date")) if "date" in row.sheet.columns else draft.published
        fields = {"subject": best_alias(cik, ticker), "unit": read_currency(row.text("currency")), "valid_from": day}
        for measure, value in given.items():
            if value < 0:
                raise ValueError(f"{measure} {row.text(measure)} is negative. Correct it, or leave the cell empty")
            row.cite(draft, Quote, measure, about=(measure, cik, ticker, day), measure=measure, **fields)
        named[cik, ticker, name] = None
        if "market_cap" in given:
            caps.append((given["market_cap"], row.line))

    read_rows(draft, sheets, Quote, read)
    # Some screeners export caps in millions without saying so.
    if caps and (middle := sorted(caps)[len(caps) // 2])[0] < _SMALLEST_CAP:
        raise Unreadable(f"line {middle[1]}: a market cap of {middle[0]:g} looks like millions. Write whole dollars")
    for cik, ticker, name in named:
        draft.add(Identity, cik=cik, ticker=ticker, name=name)
    note_empty(draft, empty)


class _Chart(Shape):
    once, unread = True, "events timestamp"
    meta: dict[str, Any]
    indicators: dict[str, Any]


class _ChartDays(Shape):
    once, unread = True, None
    timestamp: list[int]


class _ChartMeta(Shape):
    once, unread = True, None
    symbol: str
    currency: str
    exchangeTimezoneName: str


class _ChartBars(Shape):
    once, unread = True, "open high low volume"
    close: list[Any]


class _ChartClose(Shape):
    close: float | None


class _ChartSplit(Shape):
    # A split that is lost misstates every earlier close.
    once, unread = True, "splitRatio"
    date: int
    numerator: float
    denominator: float


def _is_chart(content: Content) -> bool:
    match content.json:
        case {"chart": {"result": [dict()]}}:
            return True
    return False


def _chart_records(content: Content) -> Records:
    [chart] = content.json["chart"]["result"]
    yield _Chart, [chart]
    yield _ChartMeta, [chart["meta"]]
    [bars] = chart["indicators"].get("quote") or [{}]
    # For days with no trading, Yahoo sends neither moments nor bars.
    if bars or "timestamp" in chart:
        yield _ChartBars, [bars]
        yield _ChartDays, [chart]
        yield _ChartClose, [{"close": close} for close in bars["close"]]
    yield _ChartSplit, list(chart.get("events", {}).get("splits", {}).values())


class _TiingoHeader(Shape):
    once, unread = True, "high low open volume adjClose adjHigh adjLow adjOpen adjVolume divCash"
    date: str
    close: str
    splitFactor: str


def _tiingo_header(content: Content) -> dict[str, str]:
    """Empty unless it starts as Tiingo's replies do, and has columns that only they have."""
    names = content.head.partition("\n")[0].split(",")
    return dict.fromkeys(names, "") if names[0] == "date" and {"adjHigh", "adjLow", "adjOpen"} <= set(names) else {}


PARSER = replace(LAYOUT.parser("1", _read), recognises=_recognises)
YAHOO = replace(PARSER, name="yahoo", recognises=_is_chart, contract=Contract("Yahoo", _chart_records))
TIINGO = replace(
    PARSER,
    name="tiingo",
    recognises=lambda content: bool(_tiingo_header(content)),
    contract=Contract("Tiingo", lambda content: [(_TiingoHeader, [_tiingo_header(content)])]),
)
