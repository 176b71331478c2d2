"""Judge another engine's SQL. Engines disagree on where strings and comments end, so it is read by its own rules."""

import logging

from assay.store.guard.decision import ALLOW, NOT_ONE_SELECT, Decision, strictest
from assay.store.guard.sql import judge


def judge_dialect(sql: str, dialect: str) -> Decision:
    if dialect == "duckdb":
        return judge(sql)
    # Most command lines hold no such SQL, and need not wait for this import.
    import sqlglot
    from sqlglot import exp

    # It warns of each statement that it keeps as text.
    logging.getLogger("sqlglot").setLevel(logging.ERROR)
    try:
        parsed = [each for each in sqlglot.parse(sql, dialect) if each and not isinstance(each, exp.Semicolon)]
        translated = ";".join(statement.sql("duckdb", comments=False) for statement in parsed)
    except (sqlglot.errors.SqlglotError, RecursionError):
        return strictest([Decision("ask", f"it cannot be parsed as {dialect} SQL"), judge(sql)])
    match parsed:
        case _ if dialect == "mysql" and ("/*!" in sql or "/*M!" in sql):
            return strictest([Decision("ask", "MySQL runs what is inside a /*! comment"), judge(translated)])
        case [exp.Show()]:
            return ALLOW
        case [exp.Command() as command] if command.name.upper() in ("EXPLAIN", "SHOW"):
            return judge(translated)
        # A stray word or two parses as a column and its alias.
        case [exp.Query() | exp.Values() | exp.Describe() | exp.Condition() | exp.Alias()]:
            return judge(translated)
    return NOT_ONE_SELECT
