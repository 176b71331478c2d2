"""Daily prices and market caps, in the layouts of the common publishers."""

import re
from datetime import date

from assay.model.identifiers import best_alias
from assay.model.parsed import Identity, Quote
from assay.parsers.draft import Draft
from assay.parsers.sheet import Layout, Row, Sheet

LAYOUT = Layout(
    "quotes",
    columns={
        "date": ["trade date", "quote date", "price date", "as of", "timestamp", "datetime"],
        "ticker": ["symbol"],
        "cik": [],
        "name": ["company", "company name"],
        # Never the adjusted close: dividends and later splits make it useless for a market cap.
        "close": ["close/last", "closing price", "close price", "last sale", "last", "price"],
        "market_cap": ["market capitalization", "market capitalisation", "mkt cap"],
        "split": ["split factor"],
        "currency": [],
    },
    needs=[{"date", "close"}, {"date", "market_cap"}, {"ticker", "market_cap"}],
    dates=("date",),
    numbers=("close", "market_cap", "split"),
    month_first_if="Close/Last",
)

# Screeners list these under the company's name, some with a cap made from the company's share count.
_NOT_COMMON = re.compile(
    r"\b(?:warrants?|rights|units?$|units? ,?each|preferred|preference|notes? due|debentures)\b|\bright$|%", re.I
)
_DEPOSITARY = re.compile(r"american deposit[ao]ry", re.I)


def _read(draft: Draft, sheet: Sheet) -> None:
    named: dict[tuple[str | None, ...], None] = {}
    stated: dict[tuple[object, ...], Row] = {}
    for row in sheet.rows():
        with row.checked():
            name = row.text("name")
            if name and _NOT_COMMON.search(name) and not _DEPOSITARY.search(name):
                continue
            # A screener prints 0.00 for a cap that it does not know, and a price file nothing on a holiday.
            given = [measure for measure in LAYOUT.numbers if row.text(measure) and row.number(measure) != 0]
            if not given:
                continue
            cik, ticker = row.company(draft)
            day = _trade_date(draft, row)
            for measure in given:
                earlier = stated.setdefault((cik, ticker, day, measure), row)
                if earlier is not row and earlier.number(measure) != row.number(measure):
                    raise ValueError(f"line {earlier.line} gives another {measure} for the same ticker and day")
                if earlier is row and not (measure == "split" and row.number(measure) == 1):
                    unit = (row.text("currency") or "USD").upper()
                    row.cite(
                        draft,
                        Quote,
                        measure,
                        subject=best_alias(cik, ticker),
                        measure=measure,
                        unit=unit,
                        valid_from=day,
                    )
            named[cik, ticker, name] = None
    for cik, ticker, name in named:
        draft.add(Identity, cik=cik, ticker=ticker, name=name)


def _trade_date(draft: Draft, row: Row) -> date:
    if "date" not in row.sheet.columns:
        return draft.published
    if (day := row.date("date")) > draft.source.imported_on:
        raise ValueError(f"the trade date {day} is in the future")
    return draft.row_dated(day)


PARSER = LAYOUT.parser("1", _read)
