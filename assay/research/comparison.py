"""Where two databases differ in one table or view, told without holding either's rows in memory."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import duckdb

from assay.store.derivation import standing

_LONGEST_VALUE = 60
_DIGEST = "md5_number(t::VARCHAR)::VARCHAR"


class Fault(NamedTuple):
    """A `Failure` that has yet to be given its check's name."""

    subject: str
    expected: str
    observed: str
    locator: str | None = None


def differences(
    published: duckdb.DuckDBPyConnection,
    fresh: duckdb.DuckDBPyConnection,
    relation: str,
    by: str = "''",
    ignoring: Sequence[str] = (),
) -> Iterator[Fault]:
    """One fault for each value of the expression `by` whose rows differ. That value is its subject."""
    # A text's id depends on the release of the Parquet writer, and not on its words alone.
    rows = f"(SELECT COLUMNS(lambda name: name NOT IN {['text_id', *ignoring]}) FROM {standing(relation)}) AS t"
    totals = f"SELECT {by}, (count(*), sum(md5_number_lower(t::VARCHAR))) FROM {rows} GROUP BY 1"
    ours, theirs = (dict(con.execute(totals).fetchall()) for con in (published, fresh))
    for group in sorted(ours.keys() | theirs.keys()):
        if ours.get(group) != theirs.get(group):
            within = f"{rows} WHERE {by} = $group"
            (lost, old), (gained, new) = (
                _lacking(published, fresh, within, group),
                _lacking(fresh, published, within, group),
            )
            shown = [name for name in old | new if old.get(name) != new.get(name)] if old and new else list(old | new)
            yield Fault(
                group,
                f"the published rows of {relation}",
                f"{lost:,} missing{_example(old, shown)} and {gained:,} new{_example(new, shown)}",
                old.get("locator") or new.get("locator"),
            )


def _lacking(
    having: duckdb.DuckDBPyConnection, lacking: duckdb.DuckDBPyConnection, rows: str, group: str
) -> tuple[int, dict[str, Any]]:
    """How many of one side's rows the other lacks, and the first of them."""
    digests = lacking.sql(f"SELECT {_DIGEST} FROM {rows}", params={"group": group}).to_arrow_table()
    having.register("theirs", digests)
    found = having.execute(
        f"""WITH extra(digest) AS (SELECT {_DIGEST} FROM {rows} EXCEPT ALL FROM theirs)
            SELECT (SELECT count(*) FROM extra), t FROM {rows} AND {_DIGEST} IN (FROM extra) ORDER BY t LIMIT 1""",
        {"group": group},
    ).fetchall()
    having.unregister("theirs")
    return found[0] if found else (0, {})


def _example(row: dict[str, Any], columns: list[str]) -> str:
    """A few of the columns that tell it from its counterpart, after its first, which says whose it is."""
    names = [name for name in dict.fromkeys([*list(row)[:1], *columns]) if name in row][:5]
    return f" (first: {', '.join(f'{name}={str(row[name])[:_LONGEST_VALUE]}' for name in names)})" if row else ""
