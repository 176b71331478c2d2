"""The programs that a shell command line would start, with their arguments and input. Nothing is run or opened."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

UNSEEN = "\ue000"
"""Stands in a text for what is known only when it runs: a variable, a file, a program's output."""

_BASH = Language(tree_sitter_bash.language())
# Between double quotes and in a here-document: an escaped character, or the start of an expansion.
_SPECIAL = r"\\\n|\\([{escapable}])|(\$(?:\{{\w+\}}|\w+|[{{(\[@*#?!$-])|`)"
_CHAINS = ("list", "pipeline", "redirected_statement")


@dataclass(frozen=True)
class Call:
    words: list[str]
    stdin: str | None
    """None unless something is piped or redirected to it."""


@dataclass(frozen=True)
class Script:
    calls: list[Call]
    well_formed: bool


def parse(script: str) -> Script:
    root = Parser(_BASH).parse(script.encode()).root_node
    calls = []
    for node in _below(root):
        if node.type == "command":
            calls.append(_call(node))
        # The grammar misses that backticks in a here-document run.
        elif node.type == "heredoc_body" and _expands(node):
            for inner in re.findall(r"(?<!\\)`([^`]*)`", _source(node)):
                calls += parse(inner).calls
    return Script(calls, not root.has_error)


def _below(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        yield (node := pending.pop())
        pending += reversed(node.named_children)


def _call(command: Node) -> Call:
    words = command.children_by_field_name("name") + command.children_by_field_name("argument")
    stdin = None
    for redirect in _redirects(command):
        # The grammar files the words that follow a redirection under it.
        words += redirect.children_by_field_name("argument") + redirect.children_by_field_name("destination")[1:]
        parts = {part.type: part for part in redirect.children}
        if body := parts.get("heredoc_body"):
            stdin = _expanded(_source(body), r"$`\\") if _expands(body) else _source(body)
        elif "<<<" in parts:
            stdin = _value(redirect.children[-1])
        elif "<" in parts:
            stdin = UNSEEN
    return Call([_value(word) for word in words], _piped(command) if stdin is None else stdin)


def _expands(body: Node) -> bool:
    """A here-document does, unless its delimiter is quoted."""
    delimiters = [_source(part) for part in (body.parent or body).children if part.type == "heredoc_start"]
    return not set("".join(delimiters)) & set("'\"\\")


def _redirects(command: Node) -> Iterator[Node]:
    """The grammar hangs those of a chain's last command on the whole chain."""
    holders, node = [command], command
    while (parent := node.parent) and parent.type in _CHAINS and _last(parent) == command:
        holders.append(node := parent)
    for holder in holders:
        for redirect in holder.children:
            if redirect.type.endswith("_redirect"):
                yield redirect
                yield from redirect.children_by_field_name("redirect")


def _last(chain: Node) -> Node:
    while chain.type in _CHAINS:
        chain = chain.child_by_field_name("body") or chain.named_children[-1]
    return chain


def _piped(command: Node) -> str | None:
    node = command
    while not node.prev_sibling and node.parent and node.parent.type in _CHAINS:
        node = node.parent
    if not (pipe := node.prev_sibling) or pipe.type not in ("|", "|&"):
        return None
    # After `cat <<END`, the rest of the line lies inside the redirection.
    writer = pipe.prev_sibling or pipe
    while writer.type not in ("command", *_CHAINS) or writer.start_byte >= pipe.start_byte:
        if pipe.prev_sibling or not writer.parent:
            return UNSEEN
        writer = writer.parent
    return _output(_call(last)) if (last := _last(writer)).type == "command" else UNSEEN


def _output(call: Call) -> str:
    match call.words:
        case ["cat"] | ["cat", "-"]:
            return call.stdin or UNSEEN
        case ["echo", "-n" | "-e" | "-E", *words] | ["echo", *words]:
            text = " ".join(words)
        case ["printf", form] if "%" not in form:
            text = form
        case ["printf", "%s" | "%s\n" | r"%s\n" as form, *words]:
            text = "".join(form.replace("%s", word) for word in words)
        case _:
            return UNSEEN
    # Shells differ on what `echo` makes of a backslash.
    return text.replace(r"\n", "\n" if call.words[0] == "printf" else f" {UNSEEN}").replace("\\", UNSEEN)


def _value(word: Node) -> str:
    text = _source(word)
    match word.type:
        case "command_name" | "concatenation":
            return "".join(map(_value, word.children))
        case "word" | "number":
            return re.sub(r"\\(.)", r"\1", text)
        case "raw_string":
            return text[1:-1]
        case "string":
            return _expanded(text[1:-1], r'$`"\\')
        case "ansi_c_string":
            known = {"n": "\n", "t": "\t", "'": "'", '"': '"', "\\": "\\"}
            return re.sub(r"\\(.)", lambda escape: known.get(escape[1], UNSEEN), text[2:-1])
    return UNSEEN


def _expanded(text: str, escapable: str) -> str:
    return re.sub(_SPECIAL.format(escapable=escapable), lambda found: UNSEEN if found[2] else found[1] or "", text)


def _source(node: Node) -> str:
    return (node.text or b"").decode()
