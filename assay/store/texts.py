"""Page and row text, in Parquet files named by their own hash. They are only ever added, so publishing skips them."""

import glob
import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from assay.model.errors import Unverified
from assay.model.locator import Passage
from assay.store.home import Home, write_file

_COLUMNS = ("doc_id", *Passage._fields)


def path_of(home: Home, text_id: str) -> Path:
    return home.texts / f"{text_id}.parquet"


def id_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def put(home: Home, doc_id: str, passages: list[Passage]) -> str:
    return keep(home, encode(doc_id, passages))


def encode(doc_id: str, passages: list[Passage]) -> bytes:
    import pyarrow as pa
    import pyarrow.parquet as pq

    columns = list(zip(*((doc_id, *passage) for passage in passages), strict=True)) or [()] * len(_COLUMNS)
    buffer = pa.BufferOutputStream()
    table = pa.table(columns, schema=pa.schema((name, pa.string()) for name in _COLUMNS))
    pq.write_table(table, buffer, compression="zstd", row_group_size=20_000, write_statistics=["doc_id"])
    return bytes(buffer.getvalue())


def keep(home: Home, data: bytes) -> str:
    text_id = id_of(data)
    if not path_of(home, text_id).exists():
        write_file(path_of(home, text_id), data)
    return text_id


def get(con: duckdb.DuckDBPyConnection, home: Home, text_ids: Iterable[str], locators: list[str]) -> dict[str, Passage]:
    """The text at each locator that those files hold. A file that is not as it was written is refused."""
    paths = [intact(home, text_id) for text_id in set(text_ids)]
    if not paths:
        return {}
    rows = con.execute(
        """SELECT doc_id || '#' || part AS locator, part, printed_page, text FROM read_parquet(?)
           WHERE locator IN (SELECT unnest(string_split(?, ' ')))""",
        [[glob_escaped(path) for path in paths], " ".join(locators)],
    ).fetchall()
    return {locator: Passage(*passage) for locator, *passage in rows}


def pages(home: Home, text_id: str) -> list[Passage]:
    """A document's pages, without the rows of its hidden numbers."""
    import pyarrow.parquet as pq

    rows = pq.ParquetFile(intact(home, text_id)).read(list(Passage._fields)).to_pylist()
    return [Passage(**row) for row in rows if row["part"][0] == "p"]


@contextmanager
def only(con: duckdb.DuckDBPyConnection, text_ids: Iterable[str]) -> Iterator[None]:
    """Show the views some texts alone. Merely to list them all takes longer than to read a few."""
    [(every, folder)] = con.execute("SELECT getvariable('texts'), getvariable('text_folder')").fetchall()
    files = [f"{glob.escape(folder)}/{text_id}.parquet" for text_id in set(text_ids)]
    con.execute("SET VARIABLE texts = ?", [files or every])
    try:
        yield
    finally:
        con.execute("SET VARIABLE texts = ?", [every])


def intact(home: Home, text_id: str) -> Path:
    path = path_of(home, text_id)
    if not path.exists() or id_of(path.read_bytes()) != text_id:
        raise Unverified(f"the stored text {path} is missing or altered. Delete it and run `assay refresh`")
    return path


def glob_escaped(path: Path) -> str:
    """DuckDB takes every path for a pattern."""
    return glob.escape(str(path))
