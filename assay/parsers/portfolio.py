"""A person's holdings: a broker's export, a sheet of their own, or a list of tickers under a header."""

import re
from dataclasses import replace
from datetime import date

from assay.model.catalysts import OwnHolding
from assay.model.identifiers import as_ticker
from assay.model.metadata import Metadata
from assay.model.numbers import read_number
from assay.parsers import catalog, quotes
from assay.parsers.content import Content
from assay.parsers.draft import Draft
from assay.parsers.sheet import Layout, Row, Sheet
from assay.parsers.sheet.spelling import header_key, notations
from assay.parsers.sieve import Skip

_QUANTITY = ["quantity", "qty", "qty (quantity)", "shares held", "shares owned", "share quantity", "position"]
LAYOUT = Layout(
    "holdings",
    columns={
        "ticker": [
            *("symbol", "tickers", "symbols", "ticker symbol", "stock symbol", "stock ticker", "security symbol"),
            *("symbol/cusip", "holding ticker", "financial instrument", "instrument", "stock", "holding", "holdings"),
        ],
        "shares": [*_QUANTITY, "number of shares", "no. of shares", "# of shares", "share count", "units"],
        "weight": [
            *("weighting", "portfolio weight", "weight pct", "allocation", "% of portfolio", "percent of portfolio"),
            *("% of account", "percent of account", "% of acct (% of account)", "% of net assets", "% of nav"),
        ],
        "worth": ["market value", "current value", "mkt val (market value)", "position value", "cost basis"],
        # A bare "date" is as often the day of a purchase.
        "as of": ["as of date", "position date", "holdings date", "report date"],
        "trade": ["action", "side", "buy/sell", "transaction type", "trans code", "activity"],
    },
    needs=[{"ticker"}],
    dates=("as of",),
)
_AMOUNTS = ("shares", "weight")
# With any other column, a list of tickers is more likely a broken table of something else.
_REMARKS = {
    "",
    "name",
    "company",
    "companyname",
    "description",
    "note",
    "notes",
    "comment",
    "sector",
    "account",
    "asof",
}
SYMBOL = re.compile(
    r"(?:[A-Z ]{2,13}: ?|\$)?(?P<ticker>[A-Z0-9]{1,6}(?:[./ -][A-Z]{1,2})??)(?:\.(?:O|OQ|N|US)| U[SWNQR])?(?: EQUITY)?"
)
# Cash and its funds, totals, options and bonds.
_NO_STOCK = re.compile(
    r"(?i)^(?:USD|US dollars?)$|\b(?:cash|totals?|pending|money market|sweep)\b|\*\*$|\d{6} ?[CP]\d"
    r"|\d (?:[CP]|call|put)\b"
    r"|^\d{3}[0-9A-Z]{5}\d$"
)
_SENTENCE_WORDS = 5


def _recognises(content: Content) -> bool:
    return not catalog.LAYOUT.sheets(content) and any(_is_holdings(sheet) for sheet in LAYOUT.sheets(content))


def _is_holdings(sheet: Sheet) -> bool:
    if "trade" in sheet.columns:
        return False
    if not quotes.LAYOUT.missing(sheet.header):
        # Beside prices, "shares" can be the company's own.
        keys = set(map(header_key, sheet.header))
        return bool(sheet.columns.keys() & {"weight", "worth"} or keys & set(map(header_key, _QUANTITY)))
    if sheet.columns.keys() & {*_AMOUNTS, "worth"}:
        return True
    place = sheet.columns["ticker"]
    others = {header_key(name) for n, name in enumerate(sheet.header) if n != place}
    below = [cells[place] for line, cells in sheet.grid.top if line > sheet.header_line and cells[place:]]
    # Prose can have the word "Ticker" on a line of its own.
    return others <= _REMARKS and 3 * sum(bool(SYMBOL.fullmatch(cell.upper())) for cell in below) >= 2 * len(below)


def _read(draft: Draft, sheets: list[Sheet]) -> None:
    sheets = list(filter(_is_holdings, sheets))
    rows = [row for sheet in sheets for row in _rows(sheet)]
    days = {row.key: _day(row) for row in rows}
    latest = max(filter(None, days.values()), default=None)
    draft.metadata = Metadata(published=draft.metadata.published or latest)
    draft.is_timeless = True
    in_percent = _in_percent(rows)
    left_out = []

    def read(row: Row) -> None:
        symbol = (row.text("ticker") or "").upper()
        if days[row.key] not in (None, latest) or len(symbol.split()) >= _SENTENCE_WORDS or not symbol:
            raise Skip
        if _NO_STOCK.search(symbol):
            left_out.append(symbol)
            raise Skip
        row.check_width()
        if not (match := SYMBOL.fullmatch(symbol)):
            raise ValueError(f"{row.text('ticker')!r} is not a ticker")
        shares, weight = (_amount(row, column) for column in _AMOUNTS)
        if shares == 0:
            raise Skip
        weight = weight / 100 if weight and in_percent else weight
        draft.add(OwnHolding, row_key=row.key, ticker=as_ticker(match["ticker"]), shares=shares, weight=weight)

    rows_in, asides = sum(sheet.lines_in for sheet in sheets), sum(sheet.asides for sheet in sheets)
    draft.read(OwnHolding, rows, read, rows_in=rows_in, passed_over=asides)
    if left_out:
        draft.notes.append(f"has rows that are no stock, which are skipped: {', '.join(dict.fromkeys(left_out))}")


def _rows(sheet: Sheet) -> list[Row]:
    """The layout declares no numbers, as a ticker with none beside it is a holding too, and a weight has its sign."""
    rows = sheet.rows()
    spellings = {name: {_digits(row, name): row.line for row in rows if row.text(name)} for name in _AMOUNTS}
    sheet.notations = notations(spellings, sheet.grid.separator)
    return rows


def _digits(row: Row, column: str) -> str:
    return row.need(column).replace("%", "").strip()


def _amount(row: Row, column: str) -> float | None:
    try:
        return read_number(_digits(row, column), row.sheet.notations[column]) if row.text(column) else None
    except ValueError as error:
        raise ValueError(f"{column} {error}. Write it in full, like 1234.5, or leave the cell empty") from None


def _day(row: Row) -> date | None:
    try:
        return row.date("as of")
    except ValueError:
        return None


def _in_percent(rows: list[Row]) -> bool:
    """A workbook keeps 5% as 0.05, whatever its header says, so only a sign or the size of a weight tells."""
    weights = [row.values["weight"] for row in rows if row.text("weight")]
    return any("%" in weight or re.match(r"[-(]?(?:[2-9]|[1-9]\d|1[.,]\d*[1-9])", weight) for weight in weights)


PARSER = replace(LAYOUT.parser("1", _read), recognises=_recognises)
