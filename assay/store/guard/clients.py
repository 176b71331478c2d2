"""Database clients: where each takes its SQL from, and which of its own commands only look."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from assay.store.guard.decision import ALLOW, Decision, strictest
from assay.store.guard.dialects import judge_dialect
from assay.store.guard.shell import UNSEEN

_UNSEEN = Decision("ask", "its SQL comes from a file, a variable or other input that cannot be seen")


@dataclass(frozen=True)
class Client:
    """Each list is of words, with spaces between."""

    dialect: str
    sql: str = ""
    """Options whose value is SQL to run in place of the input."""
    setup: str = ""
    """Options whose value is SQL to run before the input."""
    files: str = ""
    """Options that name a file of SQL."""
    valued: str = ""
    """Other options that take a value."""
    informative: str = "--help --version"
    """Options with which it reads no input."""
    whole_word_options: bool = False
    """Whether `-csv` is one option or three."""
    sql_from_operand: int | None = None
    escape: str | None = None
    """What starts a command to the client itself."""
    looking: str = ""
    """Such commands that only describe the database, or format output."""
    acting: str = ""
    """Such commands that write, or reach files or programs."""


_SQLITE = Client(
    "sqlite",
    setup="--cmd",
    files="--init",
    valued="--separator --newline --nullvalue --vfs --mmap --maxsize --storage-version",
    whole_word_options=True,
    sql_from_operand=1,
    escape=".",
    looking="tables schema fullschema indexes indices databases mode header headers width maxrows timer show help quit",
    acting="shell system import output once excel open save backup restore clone load log cd archive",
)
_MYSQL = Client(
    "mysql",
    sql="-e --execute",
    setup="--init-command",
    valued="-u -h -P -D -S",
    informative="--help --version -V",
    escape="\\",
    acting="! T",
)
CLIENTS = {
    "assay sql": Client("duckdb", valued="--home --as-of --known-at", sql_from_operand=0),
    "duckdb": replace(_SQLITE, dialect="duckdb", sql="--c --s", files="--init --f"),
    "sqlite3": _SQLITE,
    "sqlite": _SQLITE,
    "psql": Client(
        "postgres",
        sql="-c --command",
        files="-f --file",
        valued="-d -h -p -U -v -F -R -P -T -o -L",
        informative="--help --version -V -l --list",
        escape="\\",
        looking="d dt dv di dn df du ds l x a t q pset timing conninfo",
        acting="! copy o out w write lo_import lo_export lo_unlink password",
    ),
    "mysql": _MYSQL,
    "mariadb": _MYSQL,
}


def judge_call(client: Client, arguments: list[str], stdin: str | None) -> Iterator[tuple[str, Decision]]:
    """Each text that the client would run, and the decision on it."""
    texts, operands, reads_input = [], [], True
    for option, value in _options(client, arguments):
        if not option:
            operands.append(value)
        elif option in f"{client.sql} {client.setup}".split():
            texts.append(value)
        elif option in client.files.split() and value != "-":
            texts.append(UNSEEN)
        reads_input &= option not in f"{client.sql} {client.informative}".split()
    given = [] if client.sql_from_operand is None else operands[client.sql_from_operand :]
    if stdin is not None or (reads_input and not given):
        given.append(UNSEEN if stdin is None else stdin)
    for text in texts + given:
        yield text, strictest(_judge_text(client, text))


def _options(client: Client, arguments: list[str]) -> Iterator[tuple[str, str]]:
    """Each option with its value. An operand is the value of no option."""
    valued = f"{client.sql} {client.setup} {client.files} {client.valued}".split()
    rest = iter(arguments)
    for word in rest:
        # SQL can start with a `-- comment`.
        if not re.match(r"--?\w[^\s=]*(=|$)|-\w", word):
            yield from [("", word)] * (word != "--")
        elif client.whole_word_options:
            option = "--" + word.lstrip("-")
            yield option, next(rest, "") if option in valued else ""
        elif word.startswith("--"):
            start, equals, value = word.partition("=")
            # A long option may be cut short.
            option = next((name for name in valued if name.startswith(start)), start)
            yield option, value if equals or option not in valued else next(rest, "")
        # MySQL's password is joined to its option.
        elif not (client.dialect == "mysql" and word.startswith("-p")):
            for end, letter in enumerate(word[1:], 2):
                if f"-{letter}" in valued:
                    yield f"-{letter}", word[end:] or next(rest, "")
                    break
                yield f"-{letter}", ""


def _judge_text(client: Client, text: str) -> Iterator[Decision]:
    lines = []
    for line in text.split("\n"):
        if client.escape and line.lstrip().startswith(client.escape):
            yield _judge_command(client, line.strip())
        else:
            lines.append(line)
    sql = "\n".join(lines)
    if UNSEEN in text:
        yield _UNSEEN
    if client.escape == "\\" and "\\" in sql:
        yield Decision("ask", "a backslash can start a command to the client in the middle of a line")
    if sql.replace(UNSEEN, "").strip():
        # What can be seen may be enough to deny it: `DROP TABLE $name`.
        yield judge_dialect(sql.replace(UNSEEN, "unseen"), client.dialect)


def _judge_command(client: Client, line: str) -> Decision:
    name = line.split()[0]
    if name[1:] in client.acting.split():
        return Decision("deny", f"{name} writes, or reaches files or programs")
    # With a quote or a semicolon, the line could be the end of a string and the start of a statement.
    if name[1:].removesuffix("+") in client.looking.split() and re.fullmatch(r"[\w .*%+]*", line[1:]):
        return ALLOW
    return Decision("ask", f"what {name} would do cannot be seen")
