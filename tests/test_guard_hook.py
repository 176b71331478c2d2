"""`assay guard`: the SQL that it finds in a command, and the hook's protocol."""

import io
import json
import subprocess
import sys

import pytest

from assay.store.guard.decision import strictest
from assay.store.guard.hook import judge_command

CALLS = [
    "SQL",
    "duckdb -csv -readonly my.db 'SQL'",
    'duckdb my.db -c "SQL"',
    "/usr/bin/sqlite3 -separator , my.db '.mode csv' 'SQL'",
    "sqlite3 -cmd 'SQL' my.db .quit",
    'PGPASSWORD=x psql "$URL" -Atc "SQL"',
    "psql --command='SQL'",
    "psql -c 'SELECT 1' --comm 'SQL'",
    "psql >out.txt -c $'SQL\\n' 2>&1",
    "psql \\\n  -c 'SQL'",
    "mysql -u me -psecret shop -e'SQL'",
    "assay --home h sql --as-of 2025-01-01 --json 'SQL'",
    "assay sql -- '-- why\nSQL'",
    ".venv/bin/python -m assay sql 'SQL'",
    "psql <<END\n\\dt\nSQL;\nEND",
    "cd x && sqlite3 my.db <<-'END' | head\n\tSQL\n\tEND",
    "cat <<END | psql -f - && ls\nSQL\nEND",
    "duckdb <<< 'SQL'",
    "echo 'SQL' | sudo -u postgres psql > out.txt | cat",
    "ls && printf '%s\\n' 'SQL' | mysql",
    "bash -lc \"psql -c 'SQL'\"",
    "echo \"psql -c 'SQL'\" | sh",
    "env -u A B='a b' timeout 5 nice -n 1 duckdb -c 'SQL'",
    "ls; false || (cd x && ps''ql -c 'SQL') &",
    "for n in 1 2; do echo \"$(duckdb -c 'SQL')\"; done",
    "docker exec -i mysql mysql -e 'SQL'",
    "uv run --with duckdb assay sql 'SQL'",
    "ssh -p 22 box \"psql -c 'SQL'\"",
    "eval \"duckdb -c 'SQL'\"",
    "env -S \"psql -c 'SQL'\"",
    "cat > notes.md <<END\nRun `psql -c 'SQL'`\nEND",
    "$CLIENT -c 'SQL'",
    "FROM t -- ; psql -c 'SQL'",
]


def verdict(command):
    found = judge_command(command)
    return strictest(judged.decision for judged in found).verdict if found else None


@pytest.mark.parametrize("call", CALLS)
def test_sql_is_found_however_it_is_passed(call):
    assert [verdict(call.replace("SQL", sql)) for sql in ("SELECT a FROM t", "DROP TABLE t")] == ["allow", "deny"]


@pytest.mark.parametrize(
    "command",
    [
        *("", "ls -la", 'git commit -m "drop table"', "grep DELETE x", "echo 'DROP TABLE t' > notes.sql"),
        *("set -euo pipefail", "export A=1", "install -m 755 a b", "truncate -s 0 f", "update-alternatives --list x"),
        *("sudo apt install sqlite3", "uv pip install duckdb", "command -v psql", "psql --version", "duckdb -version"),
        "cat > notes.md <<'END'\nNever run `psql -c 'DROP TABLE t'`\nEND",
        *("grep -r psql .", "echo \"psql -c 'DROP TABLE t'\"", "assay screen sql", '"$PYTHON" x.py', "echo 'open"),
        "git commit -m \"$(cat <<'END'\nDrop psql's table\n\nDELETE FROM t\nEND\n)\"",
    ],
)
def test_a_command_with_no_sql_is_not_judged(command):
    assert verdict(command) is None


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("mysql -e 'SELECT `a` FROM `t`'", "allow"),
        ("mysql -e 'SHOW TABLES'", "allow"),
        ("psql -c 'EXPLAIN SELECT 1' -c '\\d+ t'", "allow"),
        ("duckdb <<'END'\nSELECT '$HOME'\nEND", "allow"),
        ("duckdb <<END\nSELECT '$HOME'\nEND", "ask"),
        ('psql -c "$QUERY"', "ask"),
        ('psql -c "SELECT $(cat columns)"', "ask"),
        ("bash -c \"psql -c 'SELECT $A'\"", "ask"),
        ("psql -c 'SELECT 1' -f more.sql", "ask"),
        ("sqlite3 my.db < x.sql", "ask"),
        ("cat x.sql | mysql", "ask"),
        ("{ cat x.sql; echo 'SELECT 1'; } | mysql", "ask"),
        ("ls | xargs -I{} psql -c 'SELECT {}'", "ask"),
        ("duckdb my.db", "ask"),
        ("duckdb my.db '.read x.sql'", "ask"),
        ("psql -c 'SELECT purge()'", "ask"),
        ("psql <<< 'SELECT :anything'", "ask"),
        ("psql <<< 'SELECT q FROM t \\gexec'", "ask"),
        ("mysql -e 'SELECT 1 /*! INTO OUTFILE \"x\" */'", "ask"),
        ("psql -c 'SELECT 1", "ask"),
        ("select * frm t", "ask"),
        ('psql -c "DROP TABLE $name"', "deny"),
        ("sqlite3 my.db '.shell ls'", "deny"),
        ("psql -c '\\copy t TO x'", "deny"),
        ("psql -c 'SELECT * INTO u FROM t'", "deny"),
        ("psql -c \"SELECT pg_read_file('x')\"", "deny"),
        ("psql -c 'EXPLAIN ANALYZE DELETE FROM t'", "deny"),
        ("psql -c 'WITH d AS (DELETE FROM t RETURNING *) SELECT * FROM d'", "deny"),
        ("sqlite3 my.db 'SELECT 1 /* /* */; DROP TABLE t; -- */'", "deny"),
        ("duckdb -c \"FROM 'x.csv'\"", "deny"),
        ("GRANT ALL ON t TO anyone", "deny"),
        ("/* tidy */ drop database shop", "deny"),
        ("truncate table a, b", "deny"),
        ("EXPLAIN (ANALYZE, FORMAT json) DELETE FROM t", "deny"),
        ("EXPLAIN (FORMAT json) SELECT 1", "allow"),
        ("EXPLAIN (FROM 'x.csv') UNION SELECT 1", "deny"),
        ("install httpfs", "deny"),
    ],
)
def test_what_is_unseen_or_particular_to_a_client(command, expected):
    assert verdict(command) == expected


@pytest.fixture
def hook(cli, monkeypatch, tmp_path):
    def call(event):
        data = event if isinstance(event, bytes) else json.dumps({"tool_input": {"command": event}}).encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        return cli("guard", "--home", tmp_path / "store")

    return call


def test_the_hook_is_silent_asks_or_blocks_and_logs_only_the_sql(hook, tmp_path):
    assert hook("ls") == hook(b'{"tool_name": "Read", "tool_input": {"file_path": "x"}}') == (0, "", "")
    assert hook("PGPASSWORD=secret psql -c 'SELECT 1'") == (0, "", "")
    code, out, _ = hook("psql -f x.sql -c 'SELECT 2'")
    answer = json.loads(out)["hookSpecificOutput"]
    assert (code, answer["hookEventName"], answer["permissionDecision"]) == (0, "PreToolUse", "ask")
    blocked = hook(["duckdb", "-c", "DROP TABLE t"])
    assert blocked == (2, "", "blocked by assay guard: only a single SELECT statement can be run\n")
    log = (tmp_path / "store" / "logs" / "sql.jsonl").read_text()
    entries = [(entry["verdict"], entry["sql"]) for entry in map(json.loads, log.splitlines())]
    assert entries == [("allow", "SELECT 1"), ("ask", "<unseen>"), ("allow", "SELECT 2"), ("deny", "DROP TABLE t")]
    assert "secret" not in log


@pytest.mark.parametrize(
    "event",
    [b"", b"{", b"\xff", b"[]", b"{}", b'{"tool_name": "Bash", "tool_input": {}}', None, 1, [1], "\udc80"],
    ids=ascii,
)
def test_malformed_input_blocks(hook, event):
    code, out, err = hook(event)
    assert (code, out, "could not be judged" in err) == (2, "", True)


def test_the_hook_runs_nothing_and_imports_nothing_heavy(tmp_path):
    command = (
        f"touch {tmp_path}/a; echo $(touch {tmp_path}/b); duckdb -c \"COPY (SELECT 1) TO '{tmp_path}/c'\" -c 'FROM t'"
    )
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "assay", "guard", "--home", tmp_path],
        input=json.dumps({"tool_input": {"command": command}}),
        capture_output=True,
        text=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert (done.returncode, [path.name for path in tmp_path.iterdir()]) == (2, ["logs"])
    assert imported & {"duckdb", "dagster", "pandas", "torch", "dbt"} == {"duckdb"}
