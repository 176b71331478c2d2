"""Tables in Databricks. Rows are staged, and then one MERGE changes a table, which is never emptied first."""

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, Protocol

from assay.model.errors import AssayError
from assay.research.exports.statements import Statements, batched, identifier, parts
from assay.research.exports.tables import Gold, Written, exporting, missing_extra

_HOST, _PATH, _TOKEN = _CREDENTIALS = "DATABRICKS_SERVER_HOSTNAME", "DATABRICKS_HTTP_PATH", "DATABRICKS_TOKEN"
# The connector's own is 15 minutes, in silence, even for a host that was mistyped.
_ATTEMPTS = 6

Parameters = dict[str, int | str]


class Warehouse(Protocol):
    def run(self, sql: str, parameters: Parameters | None = None) -> None: ...

    def ask(self, sql: str) -> list[Any] | None:
        """None in a dry run."""


@dataclass
class DryRun:
    statements: list[dict[str, Any]] = field(default_factory=list)

    def run(self, sql: str, parameters: Parameters | None = None) -> None:
        # Text is given by its size, since all of it together is the whole store.
        bound = {
            name: f"{len(value.encode()):,} bytes of JSON" if isinstance(value, str) else value
            for name, value in (parameters or {}).items()
        }
        self.statements.append({"sql": sql, "parameters": bound})

    def ask(self, sql: str) -> None:
        self.run(sql)


@dataclass(frozen=True)
class _Live:
    cursor: Any
    token: str = field(repr=False)

    def run(self, sql: str, parameters: Parameters | None = None) -> None:
        with _reported(self.token):
            self.cursor.execute(sql, parameters)

    def ask(self, sql: str) -> list[Any]:
        self.run(sql)
        with _reported(self.token):
            return list(self.cursor.fetchall())


@contextmanager
def connected() -> Iterator[Warehouse]:
    given = {name: os.environ.get(name, "").strip() for name in _CREDENTIALS}
    if missing := [name for name, value in given.items() if not value]:
        raise AssayError(f"Databricks needs {', '.join(missing)} in the environment. --dry-run needs no credentials")
    # An HTTP library would quote such a header in its complaint, escaped beyond recognition.
    if not (given[_TOKEN].isascii() and given[_TOKEN].isprintable()):
        raise AssayError(f"{_TOKEN} has a character that no token has")
    try:
        from databricks import sql
    except ImportError:
        raise missing_extra("databricks") from None
    # It logs the server's own words, which may repeat the token.
    logging.getLogger("databricks").setLevel(logging.CRITICAL + 1)
    with _reported(given[_TOKEN]):
        connection = sql.connect(
            server_hostname=given[_HOST],
            http_path=given[_PATH],
            access_token=given[_TOKEN],
            enable_telemetry=False,
            _retry_stop_after_attempts_count=_ATTEMPTS,
        )
    with closing(connection):
        yield _Live(connection.cursor(), given[_TOKEN])


@contextmanager
def _reported(token: str) -> Iterator[None]:
    try:
        yield
    # Besides its own errors, the connector lets through those of Thrift and urllib3.
    except Exception as error:  # noqa: BLE001
        raise AssayError(f"Databricks: {str(error).replace(token, '***') or type(error).__name__}") from None


def export(gold: Gold, warehouse: Warehouse, catalog: str, schema: str, say: Callable[[str], object]) -> list[Written]:
    written = []
    with exporting(gold.snapshot.home):
        warehouse.run(f"CREATE SCHEMA IF NOT EXISTS {identifier(catalog, schema)}")
        for name in gold.names:
            say(name)
            sql = Statements(gold, gold.table(name), catalog, schema)
            try:
                _prepare(warehouse, sql)
                written.append(Written(name, _merge(warehouse, sql), sql.target))
            except AssayError as error:
                raise AssayError(f"{sql.target}: {error}") from None
    return written


def _prepare(warehouse: Warehouse, sql: Statements) -> None:
    warehouse.run(sql.create())
    if (properties := warehouse.ask(f"SHOW TBLPROPERTIES {sql.target}")) is not None:
        sql.gold.check_may_replace({row[0]: row[1] for row in properties}.get("assay.synthetic"))
    if (described := warehouse.ask(f"DESCRIBE TABLE {sql.target}")) is not None:
        # Headings follow the columns, and then the partition's columns again.
        theirs = {row[0]: row[1] for row in described if row[0] and not row[0].startswith("#")}
        if added := sql.table.added_to(theirs, sql.types):
            warehouse.run(sql.add(added))


def _merge(warehouse: Warehouse, sql: Statements) -> int:
    rows = sent = 0
    warehouse.run(sql.create_stage())
    try:
        for number, batch in enumerate(batched(sql.rows())):
            rows += len(batch)
            for part, payload in enumerate(parts(batch)):
                warehouse.run(sql.insert(), {"batch": number, "part": part, "payload": payload})
                sent += 1
        # MERGE would delete whatever the stage lacks.
        if (counted := warehouse.ask(sql.count())) is not None and counted[0][0] != sent:
            raise AssayError(f"{counted[0][0]} of {sent} parts were staged, so the table was left as it was")
        warehouse.run(sql.merge())
        warehouse.run(sql.stamp())
    finally:
        # A failure here must not hide the one that led here, and a stage that is left does no harm.
        with suppress(AssayError):
            warehouse.run(f"DROP TABLE IF EXISTS {sql.stage}")
    return rows
