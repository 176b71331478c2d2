"""The guard's decisions on SQL, its log, and the engine's own limits behind it."""

import json
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context

import duckdb
import pytest
from fixtures import file, ingest, quarterly_report

import assay
from assay.store.guard import log
from assay.store.guard.decision import ALLOW
from assay.store.guard.sql import judge
from assay.store.home import Home
from assay.store.snapshot import Snapshot

ENDLESS = "WITH RECURSIVE t(n) AS (SELECT 1 UNION ALL SELECT 1 - n FROM t) SELECT count(*) FROM t"
SORT = "SELECT max(n) AS n FROM (SELECT row_number() OVER (ORDER BY md5(i::TEXT)) AS n FROM range(1000000) t(i))"
READS = [
    "SELECT 'drop'",
    "SELECT 'a; DELETE FROM t' AS \"update\", 'read_csv(''x'')'",
    "/* drop */ SELECT 1; -- ; DROP TABLE t",
    "WITH a AS (FROM gold.pages) SELECT count(*) FROM a UNION ALL VALUES (1)",
    "WITH RECURSIVE t(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM t WHERE n < 3) FROM t",
    "FROM gold.pages SELECT text.lower(), [x + 1 FOR x IN [1]], {a: 1}.a, text[1:2], text LIKE 'a' ESCAPE '!'",
    "SELECT unnest([1]), date('2025-01-01'), if(true, 1, 2), now() AT TIME ZONE 'UTC' - INTERVAL 1 DAY, trim(' a')",
    "SELECT extract(year FROM current_date), rank() OVER (), '{}'::JSON ->> 'a', 'a' SIMILAR TO 'b', MAP {1: 2}",
    "SELECT max(COLUMNS('page_no')), coalesce(1, 2), nullif(1, 2), try(1), ARRAY[1], (1, 2) FROM gold.pages",
    "DESCRIBE gold.pages",
    "SUMMARIZE gold.pages",
    "SHOW ALL TABLES",
    "EXPLAIN ANALYZE /* é */ FROM gold.pages",
    "PIVOT gold.pages ON page_no USING count(*) GROUP BY doc_id",
    "FROM (PIVOT gold.pages JOIN gold.documents USING (doc_id) ON kind, page_no IN (SELECT 1) USING max(length(text)))",
    "UNPIVOT (SELECT 1 AS a, 2 AS b) ON a, b",
    "FROM range(3), unnest([1]), information_schema.schemata",
]
SOURCES = [
    "read_parquet('texts/*.parquet')",
    "main.\"READ_TEXT\"('x')",
    "glob('*')",
    "'file.csv'",
    '"/etc/file"',
    "file.PARQUET",
    "query('SELECT 1')",
    "query_table('file.csv')",
    "histogram('file.csv', a)",
    "pragma_database_size()",
    "pragma_database_list",
    "enable_logging()",
    "(SELECT json_serialize_plan('FROM ''file.csv'''))",
    "(SELECT nextval('s'))",
    "(WITH d AS (DELETE FROM t RETURNING *) FROM d)",
    "(WITH c AS (COPY t TO 'x') FROM c)",
]
NESTINGS = [
    "FROM {}",
    "WITH a AS (FROM {}) SELECT 1",
    "SELECT 1 UNION SELECT 2 ORDER BY (SELECT 1 FROM t JOIN {} ON true)",
    "FROM range((SELECT count(*) FROM {}))",
    "DESCRIBE FROM {}",
    "EXPLAIN FROM {}",
    "PIVOT {} ON a",
    "PIVOT t ON a IN (FROM {}) USING sum(b)",
]


@pytest.fixture(scope="module")
def store(new_home):
    ingest(home := new_home(), file(quarterly_report("ACME"), published="2025-11-05"))
    return home


@pytest.fixture
def limited(new_home, store):
    def make(limits):
        (home := new_home(store)).settings.write_text(f"[sql]\n{limits}\n")
        return home

    return make


def logged(home):
    return [json.loads(line) for line in (home.logs / "sql.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("query", READS)
def test_what_only_reads_runs(store, query):
    with assay.open(store.root) as reader:
        assert reader.sql(query)


@pytest.mark.parametrize(
    "statement",
    [
        *("SELECT 1; SELECT 2", "SELECT 1;/**/DROP TABLE t", "INSERT INTO t SELECT 1", "TRUNCATE t", "-- nothing"),
        *("COPY (SELECT 1) TO 'x'", "ATTACH 'x'", "EXPORT DATABASE 'x'", "IMPORT DATABASE 'x'", "CHECKPOINT"),
        *("PRAGMA version", "PRAGMA table_info('t')", "SET threads = 1", "USE memory", "CALL range(1)"),
        *("INSTALL httpfs", "LOAD httpfs", "PREPARE p AS SELECT 1", "EXPLAIN ANALYZE DELETE FROM t"),
        *("CREATE TABLE p AS PIVOT t ON a", "ALTER TABLE t ADD a INT DEFAULT random()"),
        *("SUMMARIZE 'file.csv'", "DESCRIBE 'file.csv'", "SHOW 'file.csv'"),
    ],
)
def test_any_other_statement_is_denied(statement):
    assert judge(statement).verdict == "deny"


@pytest.mark.parametrize("nesting", NESTINGS)
def test_files_and_writes_are_denied_wherever_they_are_nested(nesting):
    assert judge(nesting.format("t")) == ALLOW
    assert [source for source in SOURCES if judge(nesting.format(source)).verdict != "deny"] == []


@pytest.mark.parametrize(
    "query",
    ["SELEC 1", "SELECT 'open", "SELECT purge()", "SELECT $1", "SELECT 1\0; DROP t", "SELECT '\udc80'", "(" * 5000],
    ids=lambda query: ascii(query[:20]),
)
def test_what_cannot_be_classified_is_asked(query):
    assert judge(query).verdict == "ask"


def test_the_texts_cannot_be_read_around_as_of(store):
    with assay.open(store.root, as_of="2025-01-01") as reader:
        assert reader.sql("FROM gold.pages") == []
        for query in ("FROM read_parquet(getvariable('texts'))", f"FROM '{store.texts}/*.parquet'"):
            with pytest.raises(assay.AssayError, match="refused"):
                reader.sql(query)


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("DELETE FROM silver.facts", "read-only"),
        ("FROM read_text('{root}/FORMAT')", "Permission Error"),
        ("FROM read_text('{root}/texts/../FORMAT')", "Permission Error"),
        ("COPY (SELECT 1) TO '{root}/out.csv'", "Permission Error"),
        ("SET enable_external_access = true", "locked"),
    ],
)
def test_the_engine_refuses_without_the_guard(store, statement, cause):
    with Snapshot(store) as snapshot, pytest.raises(duckdb.Error, match=cause):
        snapshot.rows(statement.format(root=store.root))


def test_every_decision_is_logged_and_only_allow_runs(cli, limited):
    home, queries = limited(""), ["SELECT\n1", "DROP TABLE t", "SELECT purge()"]
    assert [cli("sql", query, "--home", home.root).code for query in queries] == [0, 1, 1]
    assert [(entry["sql"], entry["verdict"]) for entry in logged(home)[-3:]] == [
        *zip(queries, ["allow", "deny", "ask"], strict=True)
    ]


@pytest.mark.slow
def test_processes_that_log_at_once_lose_and_mix_nothing(tmp_path):
    queries = [f"SELECT {n} -- {'x' * 20_000}" for n in range(200)]
    with ProcessPoolExecutor(3, get_context("spawn")) as pool:
        list(pool.map(partial(log.record, Home(tmp_path), "test", decision=ALLOW), queries))
    assert sorted(entry["sql"] for entry in logged(Home(tmp_path))) == sorted(queries)


def test_a_log_that_cannot_be_written_gives_its_entry_as_a_warning(limited, caplog):
    home = limited("")
    (home.logs / "sql.jsonl").mkdir(parents=True)
    with assay.open(home.root) as reader:
        assert reader.sql("SELECT 7 AS n") == [{"n": 7}]
    assert '"sql": "SELECT 7 AS n"' in caplog.text


@pytest.mark.parametrize(
    ("limits", "query", "cause"),
    [
        ("seconds = 0.2", ENDLESS, "0.2 seconds"),
        ("seconds = 0.2", "FROM range(1000000000000000) t(i) WHERE i < 900000 OR hash(i) = 1", "0.2 seconds"),
        ("result_rows = 10", "FROM range(1000000000000)", "10 rows"),
        ("result_mb = 1", "SELECT repeat('x', 1000) FROM range(2000)", "1 MB of results"),
        ("memory_mb = 48\nspill_mb = 0\nseconds = 3600", SORT, "48 MB of memory and 0 MB of temporary files"),
    ],
)
def test_a_query_is_stopped_at_each_limit_and_the_reader_goes_on(limited, limits, query, cause):
    with assay.open(limited(limits).root) as reader:
        with pytest.raises(assay.AssayError, match=f"stopped at the limit of {cause}"):
            reader.sql(query)
        assert reader.sql("SELECT count(*) AS n FROM gold.documents") == [{"n": 1}]


def test_what_does_not_fit_in_memory_spills(limited):
    with assay.open(limited("memory_mb = 48\nseconds = 3600").root) as reader:
        assert reader.sql(SORT) == [{"n": 1_000_000}]


def test_ctrl_c_ends_a_query(limited):
    # The signal comes from the processor time that the query itself uses.
    program = """
import signal
from assay.cli import main
signal.signal(signal.SIGVTALRM, lambda *_: signal.raise_signal(signal.SIGINT))
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.setitimer(signal.ITIMER_VIRTUAL, 1)
main()
"""
    arguments = ["sql", ENDLESS, "--home", limited("seconds = 3600").root]
    done = subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (130, "", 1)
