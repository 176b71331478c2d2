"""`assay guard`: the SQL guard as a hook for coding agents."""

import json
import shlex
import sys
from pathlib import Path

import typer

from assay.cli.options import HomeOption
from assay.cli.output import print_json, warn
from assay.store.guard import log
from assay.store.guard.decision import Decision, strictest
from assay.store.home import Home


def guard(home: HomeOption = None) -> None:
    """Judge the SQL in a coding agent's command: a PreToolUse hook, which reads JSON on stdin and exits 2 to block."""
    try:
        decision = _decide(_command(sys.stdin.buffer.read()), home)
    except Exception as error:  # noqa: BLE001 (on any exit code but 2, the agent would run the command)
        decision = Decision("deny", f"the command could not be judged: {error}")
    # An `allow` is silent. Said aloud, it would skip the agent's own permission prompt for the whole command.
    if decision.verdict == "deny":
        warn(decision.reason, "blocked by assay guard")
        raise typer.Exit(2)
    if decision.verdict == "ask":
        answer = {"permissionDecision": "ask", "permissionDecisionReason": f"assay guard: {decision.reason}"}
        print_json({"hookSpecificOutput": {"hookEventName": "PreToolUse", **answer}})


def _command(event: bytes) -> str:
    match json.loads(event):
        case {"tool_input": {"command": str(command)}}:
            return command
        case {"tool_input": {"command": list(words)}}:
            return shlex.join(words)
        # A tool that runs no command, such as an editor.
        case {"tool_name": str(tool), "tool_input": dict(given)} if tool != "Bash" and "command" not in given:
            return ""
    raise ValueError('give JSON like {"tool_input": {"command": "..."}} on stdin')


def _decide(command: str, home: Path | None) -> Decision:
    # No other command needs the shell's grammar.
    from assay.store.guard.hook import judge_command
    from assay.store.guard.shell import UNSEEN

    found = judge_command(command)
    for client, sql, decision in found:
        log.record(Home.at(home), f"hook: {client}", sql.replace(UNSEEN, "<unseen>"), decision)
    return strictest(judged.decision for judged in found)
