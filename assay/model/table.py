"""A table is declared once, as the class of its records.

The DDL, the Arrow schema, the dbt source and the column docs all derive from that class.
"""

import inspect
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, get_args, get_origin

from annotated_types import Ge, Gt, Le
from pydantic import BaseModel, ConfigDict
from pydantic.fields import FieldInfo

if TYPE_CHECKING:
    import pyarrow as pa

_SQL_TYPES = {str: "VARCHAR", int: "BIGINT", float: "DOUBLE", bool: "BOOLEAN", date: "DATE", datetime: "TIMESTAMPTZ"}


@dataclass(frozen=True)
class Column:
    name: str
    type: type
    nullable: bool
    description: str
    limits: tuple[tuple[str, Any], ...] = ()
    """Its declared range or choices."""

    @property
    def sql_type(self) -> str:
        return _SQL_TYPES[self.type]


SYSTEM_TIME = (
    Column("recorded_from", datetime, False, "When this store recorded the row."),
    Column("recorded_to", datetime, True, "When this store withdrew the row. Null while it stands."),
)


@dataclass(frozen=True)
class Table:
    name: str
    description: str
    columns: tuple[Column, ...]
    key: tuple[str, ...]

    def __str__(self) -> str:
        return f"silver.{self.name}"

    @property
    def docs(self) -> dict[str, str]:
        return {column.name: column.description for column in self.columns}

    @property
    def ddl(self) -> str:
        columns = (f'"{c.name}" {c.sql_type}{"" if c.nullable else " NOT NULL"}' for c in self.columns + SYSTEM_TIME)
        return f"CREATE TABLE IF NOT EXISTS {self} ({', '.join(columns)})"

    @property
    def arrow_schema(self) -> "pa.Schema":
        # A command that only reads needs no Arrow, which takes a tenth of a second to import.
        import pyarrow as pa

        types = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_(), date: pa.date32()}
        types[datetime] = pa.timestamp("us", "UTC")
        return pa.schema(pa.field(column.name, types[column.type]) for column in self.columns)

    def to_arrow(self, rows: list[tuple[Any, ...]]) -> "pa.Table":
        import pyarrow as pa

        schema = self.arrow_schema
        return pa.table(list(zip(*rows, strict=True)), schema=schema) if rows else schema.empty_table()


_DECLARED: list[type["Record"]] = []


class Record(BaseModel):
    """One row. A subclass that names a `table` declares it; `key` identifies a row at one point in both times."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)

    table: ClassVar[Table]

    def __init_subclass__(cls, table: str = "", key: str = "") -> None:
        super().__init_subclass__()

    @classmethod
    def __pydantic_init_subclass__(cls, **declared: Any) -> None:
        if declared:
            description = inspect.cleandoc(cls.__doc__ or "")
            cls.table = Table(declared["table"], description, tuple(cls._columns()), tuple(declared["key"].split()))
            _DECLARED.append(cls)

    @classmethod
    def tables(cls) -> tuple[Table, ...]:
        """The tables declared so far whose records are of this kind."""
        # Not in the order of import: it differs between commands, and each would take the other for a new version.
        declared = sorted(_DECLARED, key=lambda record: record.__module__)
        return tuple(record.table for record in declared if issubclass(record, cls))

    @classmethod
    def _columns(cls) -> Iterator[Column]:
        for name, field in cls.model_fields.items():
            types = set(_plain_types(field.annotation))
            (kind,) = types - {type(None)}
            yield Column(name, kind, type(None) in types, field.description or "", tuple(_limits(field)))

    def as_row(self) -> tuple[Any, ...]:
        return tuple(vars(self).values())


def _limits(field: FieldInfo) -> Iterator[tuple[str, Any]]:
    for choice in (field.annotation, *get_args(field.annotation)):
        if get_origin(choice) is Literal:
            yield "value_set", get_args(choice)
    for bound in field.metadata:
        match bound:
            case Ge(least):
                yield "min_value", least
            case Gt(least):
                yield from (("min_value", least), ("strict_min", True))
            case Le(most):
                yield "max_value", most


def _plain_types(annotation: Any) -> Iterator[type]:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is None:
        yield annotation
    elif origin is Literal:
        yield type(arguments[0])
    else:
        for argument in arguments[:1] if origin is Annotated else arguments:
            yield from _plain_types(argument)
