"""Anything table-shaped as rows of text: CSV, xlsx, Parquet, and JSON lists of objects."""

import csv
import io
import math
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime, time
from functools import cached_property, partial
from itertools import chain, islice
from typing import Annotated, Any
from zoneinfo import ZoneInfo

from pydantic import AliasPath, AwareDatetime, BaseModel, Field, PositiveFloat, ValidationError

from assay.model.errors import Unreadable
from assay.parsers import limits
from assay.parsers.content import ZIP_MAGIC, Content, one_line, printable

Line = tuple[int, list[str]]
Rows = Iterator[Line]
_HEADER_WITHIN = 40
_SEPARATORS = ",;\t|~"


@dataclass(frozen=True)
class Grid:
    rows: Callable[[], Rows]
    """Each row's number, as its owner's editor shows it, and its cells. It can be called again."""
    separator: str | None = None
    """Set for text, whose numbers and dates are spelled as a person's locale has them."""
    cut_short: bool = False
    """Whether the last line lacks its line break."""
    odd_quotes: bool = False
    prefix: str = ""
    """What a row's locator has before its number: `2.` on the second worksheet."""

    @cached_property
    def top(self) -> list[Line]:
        """The rows among which a header is sought."""
        return list(islice(self.rows(), _HEADER_WITHIN))


def grids(content: Content) -> list[Grid]:
    """Each way to read the content as a table: one for each worksheet, or one for each separator."""
    if content.data.startswith(ZIP_MAGIC):
        return _worksheets(content.data)
    if content.data.startswith(b"PAR1"):
        return [Grid(partial(_parquet, content.data))]
    if content.json is not None:
        return [Grid(partial(_objects, objects))] if (objects := _json_rows(content.json)) else []
    # Stooq's bulk files put their headers in angle brackets.
    if content.first_tag not in ("", "ticker") or _is_binary(content):
        return []
    text = _unfenced(content.text)
    cut_short, odd_quotes = not text.endswith("\n"), text.count('"') % 2 == 1
    return [Grid(partial(_delimited, text, separator), separator, cut_short, odd_quotes) for separator in _SEPARATORS]


def _is_binary(content: Content) -> bool:
    """Text with a NUL in it is refused: a crash leaves NULs where data was, and 1?5 must not be read as 15."""
    before, nul, _ = content.text.partition("\x00")
    if not nul:
        return False
    if content.head[:40].count("\x00") == 20 and content.head[:40].replace("\x00", "").isprintable():
        raise Unreadable("it looks like UTF-16 with no byte-order mark. Save it as UTF-8")
    if "\n" in before and printable(before) == before:
        line = before.count("\n") + 1
        raise Unreadable(f"line {line} has a NUL byte, so the file may be damaged. Remove it, or export the file again")
    return True


def _unfenced(text: str) -> str:
    """A table copied from Markdown keeps its code fence. Emptying those lines keeps the others' numbers."""
    return re.sub(r"(?m)^```\w*$", "", text) if "```" in text else text


def _delimited(text: str, separator: str) -> Rows:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        yield from _stacked(_numbered(reader))
    except csv.Error as error:
        raise Unreadable(f"line {reader.line_num}: not a table ({error})") from None


def _stacked(rows: Rows, *, ragged: bool = False) -> Rows:
    """Give each ticker its own rows where `yfinance` has written three header rows. Other tables pass through."""
    top = list(islice(rows, _HEADER_WITHIN))
    rows = chain(top, rows)
    for place in range(2, len(top)):
        line, (corner, *others) = top[place]
        if corner.casefold() == "date" and not any(others):
            # A workbook merges the cells of the upper level.
            upper, lower = top[place - 2][1][1:], top[place - 1][1][1:]
            upper += [""] * (len(lower) - len(upper))
            for column in range(1, len(upper)):
                upper[column] = upper[column] or upper[column - 1]
            for fields, tickers in ((upper, lower), (lower, upper)):
                if "close" in map(str.casefold, fields) and "date" not in map(str.casefold, fields):
                    yield from top[: place - 2]
                    yield from _by_ticker(line, fields, tickers, islice(rows, place + 1, None), ragged)
                    return
    yield from rows


def _by_ticker(header_line: int, fields: list[str], tickers: list[str], rows: Rows, ragged: bool) -> Rows:
    """A worksheet is `ragged`: it leaves out the empty cells at the end of a row."""
    names = list(dict.fromkeys(fields))
    yield header_line, ["Date", "Ticker", *names]
    for line, (day, *cells) in rows:
        if ragged:
            cells += [""] * (len(fields) - len(cells))
        if not any(cells):
            yield line, [day, *cells]
        elif len(cells) < len(fields) or any(cells[len(fields) :]):
            raise Unreadable(f"line {line} has {len(cells) + 1} cells, and the header {len(fields) + 1}")
        else:
            by_column = dict(zip(zip(tickers, fields, strict=False), cells, strict=False))
            for ticker in filter(None, dict.fromkeys(tickers)):
                yield line, [day, ticker, *(by_column.get((ticker, name), "") for name in names)]


def _numbered(rows: Iterable[Iterable[Any]]) -> Rows:
    cells = 0
    for number, row in enumerate(rows, 1):
        texts = [value.strip() if type(value) is str and value.isprintable() else _cell(value) for value in row]
        cells += len(texts)
        if number > limits.TABLE_ROWS or cells > limits.TABLE_CELLS:
            raise Unreadable(f"too large: the limit is {limits.TABLE_ROWS:,} rows and {limits.TABLE_CELLS:,} cells")
        if any(texts):
            yield number, texts


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return one_line(value)
    if isinstance(value, datetime) and value.time() == time.min:
        return value.date().isoformat()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)


def _worksheets(data: bytes) -> list[Grid]:
    import openpyxl

    archive = limits.open_zip(data)
    if not limits.is_workbook(archive):
        raise Unreadable("a zip inside a zip is not opened. Unpack the outer one first")
    limits.check_size(sum(member.file_size for member in archive.infolist()))

    def rows(sheet: Any) -> Rows:
        # Some writers declare a sheet smaller than it is.
        sheet.reset_dimensions()
        try:
            yield from _stacked(_numbered(sheet.iter_rows(values_only=True)), ragged=True)
        except (*limits.ZIP_ERRORS, SyntaxError, ValueError, LookupError) as error:
            raise Unreadable(f"damaged workbook: {error}") from None

    try:
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    except (*limits.ZIP_ERRORS, SyntaxError, ValueError, LookupError, OSError) as error:
        raise Unreadable(f"damaged workbook: {error}") from None
    return [Grid(partial(rows, sheet), prefix=f"{n}." if n > 1 else "") for n, sheet in enumerate(book.worksheets, 1)]


def _parquet(data: bytes) -> Rows:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(io.BytesIO(data))
        limits.check_size(sum(file.metadata.row_group(n).total_byte_size for n in range(file.num_row_groups)))
        yield 0, file.schema_arrow.names
        yield from _numbered(row.values() for batch in file.iter_batches() for row in batch.to_pylist())
    except (pa.ArrowException, OSError) as error:
        raise Unreadable(f"truncated or damaged Parquet: {error}") from None


def _objects(objects: list[dict[str, Any]]) -> Rows:
    names = list(dict.fromkeys(name for row in objects for name in row))
    yield 0, names
    yield from _numbered(map(row.get, names) for row in objects)


def _json_rows(body: Any) -> list[dict[str, Any]]:
    match body:
        case {"chart": {"result": [_, *_] as results}}:
            return [row for result in results for row in _yahoo_chart(result)]
        # Nasdaq's screener, as its API wraps it.
        case {"data": {"rows": list(rows)} | {"table": {"rows": list(rows)}}} | list(rows):
            return rows if all(isinstance(row, dict) for row in rows) else []
    return []


class _Split(BaseModel):
    date: AwareDatetime
    numerator: PositiveFloat
    denominator: PositiveFloat


class _Chart(BaseModel):
    symbol: str = Field(validation_alias=AliasPath("meta", "symbol"))
    zone: ZoneInfo = Field(validation_alias=AliasPath("meta", "exchangeTimezoneName"))
    currency: str = Field(validation_alias=AliasPath("meta", "currency"))
    timestamp: list[AwareDatetime] = []
    closes: list[Annotated[float | str | None, Field(union_mode="left_to_right")]] = Field(
        [], validation_alias=AliasPath("indicators", "quote", 0, "close")
    )
    splits: dict[str, _Split] = Field({}, validation_alias=AliasPath("events", "splits"))


def _yahoo_chart(result: Any) -> Iterator[dict[str, Any]]:
    """Yahoo divides earlier closes by later splits. A market cap needs the price as it traded."""
    try:
        chart = _Chart.model_validate(result)
    except ValidationError as error:
        first = error.errors()[0]
        raise Unreadable(f"malformed Yahoo chart: {'.'.join(map(str, first['loc']))}: {first['msg']}") from None
    closes, zone = chart.closes, chart.zone
    if len(closes) != len(chart.timestamp):
        raise Unreadable(f"malformed Yahoo chart: it has {len(chart.timestamp)} timestamps and {len(closes)} closes")
    splits = {
        split.date.astimezone(zone).date(): split.numerator / split.denominator for split in chart.splits.values()
    }
    for moment, adjusted in zip(chart.timestamp, closes, strict=True):
        day = moment.astimezone(zone).date()
        later = math.prod(ratio for effective, ratio in splits.items() if effective > day)
        yield {
            "date": day,
            "ticker": chart.symbol,
            # A close that is no number is left for its row to refuse.
            "close": adjusted * later if isinstance(adjusted, float) else adjusted,
            "currency": chart.currency,
            "split factor": splits.get(day),
            "split-adjusted close": adjusted,
        }
