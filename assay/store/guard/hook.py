"""Find and judge all the SQL in an agent's command, which is bare SQL or a shell command line."""

import re
from collections.abc import Iterator
from pathlib import PurePath
from typing import NamedTuple

from assay.store.guard import shell
from assay.store.guard.clients import CLIENTS, judge_call
from assay.store.guard.decision import Decision, strictest
from assay.store.guard.dialects import judge_dialect
from assay.store.guard.shell import UNSEEN
from assay.store.guard.sql import is_sql, judge, tokens

_SQL_VERBS = {
    *("select", "with", "from", "insert", "update", "delete", "merge", "replace", "create", "alter", "drop", "rename"),
    *("grant", "revoke", "copy", "attach", "detach", "pragma", "call", "load", "explain", "vacuum", "begin"),
    *("set", "export", "install", "truncate"),
}
_ALSO_PROGRAMS = {"set", "export", "install", "truncate", "rename"}
_SHELLS = {"sh", "bash", "zsh", "dash", "ksh", "su"}
# Programs that run the rest of their line, and those of their options that take a value.
_PREFIXES = {
    "sudo": "-u -g -h -p -C -D -R -T -U --user --group",
    "doas": "-u",
    "env": "-u -C --unset --chdir",
    "timeout": "-s -k --signal --kill-after",
    "nice": "-n",
    "time": "-f -o",
    "watch": "-n",
    "xargs": "-I -n -P -d -L -a",
    "ssh": "-i -p -l -o -F -J -L -R",
    **dict.fromkeys(["command", "exec", "eval", "nohup", "setsid", "stdbuf", "uvx", "npx", "!"], ""),
}
# Programs that run a command from somewhere among their arguments, after one of these words.
_RUNNERS = {
    **dict.fromkeys(["docker", "docker-compose", "podman", "kubectl"], ("exec", "run")),
    **dict.fromkeys(["uv", "poetry", "pipenv", "pipx", "pixi", "conda", "micromamba"], ("run",)),
    "find": ("-exec", "-execdir"),
}
_STARTS_SQL = {*_SHELLS, *(name.split()[0] for name in CLIENTS)}


class Judged(NamedTuple):
    client: str
    sql: str
    decision: Decision


def judge_command(command: str) -> list[Judged]:
    """Empty for a command with no SQL in it."""
    # Both readings count, since what is a comment in SQL can be a command to the shell.
    return [*_as_sql(command, "bare SQL"), *_as_script(command, None)]


def _as_sql(text: str, client: str) -> Iterator[Judged]:
    if is_sql(text):
        yield Judged(client, text, judge(text))
        return
    first, *rest = re.split(r"[\s(*;]+", "".join(tokens(text)).lstrip(), maxsplit=2)
    if first.lower() in _SQL_VERBS and (first not in _ALSO_PROGRAMS or rest[:1] in (["table"], ["TABLE"])):
        # It is not DuckDB's, but another engine may know it for a write.
        yield Judged(client, text, strictest([judge(text), judge_dialect(text, "postgres")]))


def _as_script(text: str, stdin: str | None) -> Iterator[Judged]:
    script = shell.parse(text)
    for call in script.calls:
        yield from _as_call(call.words, stdin if call.stdin is None else call.stdin)
    if not script.well_formed and not is_sql(text):
        for client in CLIENTS:
            if re.search(rf"\b{client}\b", text):
                yield Judged(client, UNSEEN, Decision("ask", "the command line around it cannot be parsed"))


def _as_call(words: list[str], stdin: str | None) -> Iterator[Judged]:
    if not words:
        return
    program, arguments = _program(words[0]), words[1:]
    if program == "assay":
        operands = _after_options(arguments, "--home")
        program, arguments = " ".join([program, *operands[:1]]), operands[1:]
    if program in CLIENTS:
        yield from (Judged(program, *judged) for judged in judge_call(CLIENTS[program], arguments, stdin))
    elif program in _SHELLS:
        flag = next((n for n, word in enumerate(arguments) if re.fullmatch(r"-[a-z]*c[a-z]*|--command", word)), None)
        if flag is None:
            yield from _as_script(stdin or "", None)
        else:
            yield from _as_script("".join(_after_options(arguments[flag + 1 :], "-o")[:1]), stdin)
    elif program in _PREFIXES:
        yield from _as_prefixed(program, arguments, stdin)
    elif program in _RUNNERS:
        start = next((n for n, word in enumerate(arguments) if word in _RUNNERS[program]), len(arguments))
        places = [n for n in range(start, len(arguments)) if _program(arguments[n]) in _STARTS_SQL]
        # A container or a package can be named after its database, just before the program: `exec mysql mysql`.
        if first := next((n for n in places if n + 1 not in places), None):
            yield from _as_call(arguments[first:], stdin)
    elif program.startswith("python") and "-m" in arguments:
        yield from _as_call(arguments[arguments.index("-m") + 1 :], stdin)
    elif UNSEEN in program:
        for text in [*arguments, stdin or ""]:
            yield from _as_sql(text, "an unseen program")


def _as_prefixed(prefix: str, arguments: list[str], stdin: str | None) -> Iterator[Judged]:
    if prefix == "command" and arguments[:1] in (["-v"], ["-V"]):
        return
    words = _after_options(arguments, _PREFIXES[prefix])
    if prefix in ("timeout", "ssh"):
        words = words[1:]  # The duration, or the host.
    if prefix in ("eval", "ssh", "watch") or (prefix == "env" and "-S" in arguments[:1]):
        yield from _as_script(" ".join(words) or stdin or "", stdin if words else None)
    else:
        # `xargs` makes arguments of its input.
        yield from _as_call(words, UNSEEN if prefix == "xargs" else stdin)


def _after_options(words: list[str], valued: str) -> list[str]:
    """The words from the first that is neither an option nor an assignment."""
    start = 0
    while start < len(words) and re.match(r"-|\w+=", words[start]):
        start += 2 if words[start] in valued.split() else 1
    return words[start:]


def _program(word: str) -> str:
    return PurePath(word).name.removesuffix(".exe")
