"""The command line and the Python API, on one small store. `demo` and `up` run in test_demo and test_install."""

import csv
import hashlib
import io
import json
import re
import subprocess
import sys
from datetime import date
from pathlib import Path

import pytest
import typer
from fixtures import (
    CASH,
    OCF,
    REVENUE,
    SECURITIES,
    M,
    cik_of,
    companyfacts,
    cusip_of,
    fact,
    facts_table,
    file,
    form_13f,
    holding,
    ingest,
    quarterly_report,
    quote,
    sql,
)

import assay
from assay.cli import app
from assay.research.explain import METRICS

DAY = "2026-01-05"
FILED = "2025-11-05"
URL = "https://filings.example/report.htm"
FORMULA = "=Sum(1,2)"
COMMANDS = typer.main.get_command(app).commands
DOCS = (Path(__file__).parents[1] / "docs" / "commands.md").read_text()
ACME = file(quarterly_report("ACME"), published=FILED, url=URL)
DOC_ID = hashlib.sha256(ACME.read()).hexdigest()[:16]
READING = [
    ["screen"],
    ["facts", "ACME"],
    ["explain", "ACME"],
    ["page", f"{DOC_ID}#p2"],
    ["sql", "FROM gold.facts ORDER BY ALL"],
]
each_reading_command = pytest.mark.parametrize("command", READING, ids=lambda command: command[0])


@pytest.fixture(scope="module")
def store(new_home):
    """ACME and BOLT are in danger, MAYBE possibly, SAFE is clear, EARN generates cash and NOCAP has no quote."""
    reports = {"BOLT": {"cash": 9}, "SAFE": {"cash": 749}, "EARN": {"flow": 5}, "NOCAP": {"cash": 49}}
    caps = {"ACME": 310, "BOLT": 40, "SAFE": 2000, "EARN": 900, "MAYBE": 100}
    revenue = [fact(REVENUE, "2024-01-01/2024-12-31", *stated) for stated in [(38, "2025-03-01"), (114, FILED)]]
    halves = [fact(REVENUE, "2025-01-01/2025-03-31", 10, FILED), fact(REVENUE, "2025-01-01/2025-06-30", 30, FILED)]
    ingest(
        home := new_home(),
        ACME,
        *(file(quarterly_report(ticker, **figures), published=FILED) for ticker, figures in reports.items()),
        *(quote(ticker, "2026-01-02", cap) for ticker, cap in caps.items()),
        companyfacts("ACME", *revenue),
        companyfacts("SAFE", *halves),
        facts_table(
            "MAYBE",
            fact(CASH, "2025-09-30", 50, FILED),
            fact(SECURITIES, "2024-12-31", 80, "2025-03-01"),
            fact(OCF, "2025-07-01/2025-09-30", -10, FILED),
        ),
        file(f'ticker,name,date,close\nMAYBE,"{FORMULA}",2025-01-02,5\n'),
        file(form_13f(1263508, holding("ACME"), holding("SAFE"))),
        *(file(form_13f(manager, holding("SAFE"))) for manager in (1346824, 1224962)),
        scores=True,
    )
    return home


@pytest.fixture
def read(cli, store):
    return lambda *arguments, as_of=DAY: cli(*arguments, "--as-of", as_of, "--home", store.root)


@pytest.fixture
def answer(read):
    def call(*arguments, **dates):
        code, out, err = read(*arguments, "--json", **dates)
        assert code == 0, err
        return json.loads(out)

    return call


def tickers(rows):
    return " ".join(row["ticker"] for row in rows)


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_help_and_is_documented(cli, name):
    code, out, _ = cli(name, "--help")
    assert (code, COMMANDS[name].help.split()[0] in out) == (0, True)
    assert [parameter.name for parameter in COMMANDS[name].params if not parameter.help] == []
    assert re.search(rf"^\| `assay {name}\b", DOCS, re.M)


def test_the_docs_name_no_command_or_flag_that_does_not_exist():
    commands = [leaf for group in COMMANDS.values() for leaf in getattr(group, "commands", {"": group}).values()]
    flags = {flag for command in commands for parameter in command.params for flag in parameter.opts}
    assert set(re.findall(r"`assay ([a-z]+)", DOCS)) == COMMANDS.keys()
    assert set(re.findall(r"--[a-z][a-z-]+", DOCS)) - flags == {"--help"}


def test_the_docs_list_every_gold_view(answer):
    views = answer("sql", "SELECT table_name FROM information_schema.tables WHERE table_schema = 'gold'")
    assert {row["table_name"] for row in views} == set(re.findall(r"`gold\.(\w+)`", DOCS))


@pytest.mark.slow
def test_import_takes_metadata_from_flags_and_refresh_applies_settings(cli, new_home, store, tmp_path):
    home = new_home(store)
    (path := tmp_path / "prices.csv").write_text("date,market_cap\n2026-01-02,200000000\n")
    code, out, err = cli("import", path, "--ticker", "nocap", "--url", URL, "--json", "--home", home.root)
    outcome = json.loads(out)
    assert (code, outcome["imported"], outcome["rejected"], outcome["published"]) == (0, 1, [], True)
    assert "Parsing" in err
    assert sql(home, "SELECT source_url FROM gold.documents WHERE name = 'prices.csv'") == [{"source_url": URL}]
    assert sql(home, "SELECT arg_max(run_id, published_at) AS id FROM store.snapshots") == [{"id": outcome["run_id"]}]

    danger = ["screen", "--danger", "--json", "--as-of", DAY, "--home", home.root]
    home.settings.write_text("runway_years = 1.5\n")
    _, out, err = cli(*danger)
    assert (tickers(json.loads(out)), "`assay refresh` applies it" in err) == ("BOLT NOCAP ACME", True)
    code, out, _ = cli("refresh", "--json", "--home", home.root)
    assert (code, json.loads(out)["published"]) == (0, True)
    _, out, err = cli(*danger)
    assert (tickers(json.loads(out)), err) == ("BOLT NOCAP", "")


def test_a_misspelt_setting_is_refused_by_name(cli, tmp_path):
    (tmp_path / "assay.toml").write_text("runway_yeras = 3\n")
    code, out, err = cli("refresh", "--home", tmp_path)
    assert (code, out, "runway_yeras" in err) == (1, "", True)


@pytest.mark.parametrize(
    "arguments",
    [
        "frobnicate",
        "import",
        "import report.htm --published someday",
        "import report.htm --cik abc",
        "up --port 0",
        "screen --as-of yesterday",
        "screen --known-at 2026-13-01",
        "screen --sort charm",
        "screen --verdict doomed",
        "screen --tier 3",
        "screen --json --csv",
        "facts",
        "explain",
        "page",
        "sql",
    ],
)
def test_wrong_usage_exits_2(cli, store, arguments):
    code, out, err = cli("--home", store.root, *arguments.split())
    assert (code, out, "Usage" in err) == (2, "", True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["screen", "ZZZZ"], "no company 'ZZZZ'"),
        (["facts", "ACMEE"], "Did you mean ACME"),
        (["facts", "ACME", "--measure", "charm"], "The store has cash"),
        (["explain", "ACME", "charm"], "no 'charm' to explain"),
        (["page", "page twelve"], "is not a locator"),
        (["page", "0123456789abcdef#p1"], "no document"),
        (["page", f"{DOC_ID}#p5"], "which has 4 pages"),
        (["page", DOC_ID, "--printed", "F-9"], "no pages"),
        (["sql", "FROM gold.nothing"], "nothing does not exist"),
        (["sql", "SELEC 1"], "syntax error"),
    ],
)
def test_a_refusal_exits_1_with_its_cause(read, arguments, cause):
    code, out, err = read(*arguments, "--json")
    assert (code, out) == (1, "")
    assert cause in err


@each_reading_command
def test_reading_an_empty_folder_says_what_to_do_and_creates_nothing(cli, tmp_path, command):
    code, out, err = cli(*command, "--home", tmp_path)
    assert (code, out, "Run `assay import`" in err, list(tmp_path.iterdir())) == (1, "", True, [])


@each_reading_command
@pytest.mark.parametrize(
    "dates", [["--as-of", "2025-02-28"], ["--as-of", DAY, "--known-at", "2020-01-01"]], ids=" ".join
)
def test_nothing_shows_before_it_was_published_or_recorded(cli, store, command, dates):
    code, out, _ = cli(*command, *dates, "--json", "--home", store.root)
    assert (code, out) in [(0, "[]\n"), (1, "")]


def test_reading_imports_none_of_the_pipeline(store):
    script = f"""
import sys
from assay.cli import app
for command in {READING!r}:
    app([*command, "--as-of", {DAY!r}, "--home", {str(store.root)!r}], standalone_mode=False)
print(sorted(sys.modules.keys() & {{"dagster", "dbt", "torch", "great_expectations", "assay.parsers.registry"}}))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert done.stdout.splitlines()[-1] == "[]"


def test_each_part_of_research_can_be_the_first_that_a_command_imports():
    script = """
import importlib, pkgutil, sys
import assay.research
for part in pkgutil.iter_modules(assay.research.__path__, "assay.research."):
    for name in [name for name in sys.modules if name.startswith("assay.research")]:
        del sys.modules[name]
    importlib.import_module(part.name)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr


def test_the_screen_lists_the_worst_first(answer):
    assert [(row["ticker"], row["verdict"]) for row in answer("screen")] == [
        ("BOLT", "danger"),
        ("ACME", "danger"),
        ("MAYBE", "possible"),
        ("SAFE", "clear"),
        ("EARN", "generates cash"),
        ("NOCAP", "unknown"),
    ]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("safe ACME", "ACME SAFE"),
        ("--danger", "BOLT ACME"),
        ("--verdict possible --verdict generates-cash", "MAYBE EARN"),
        ("--tier 1 --tier 2", "ACME SAFE"),
        ("--tier 0 --danger", "BOLT"),
        ("--below-cash", "BOLT"),
        ("--max-runway 1.25", "BOLT MAYBE NOCAP"),
        ("--min-cap 310e6 --max-cap 900e6", "ACME EARN"),
        ("--max-cap 0", ""),
        ("--sort cap", "BOLT MAYBE ACME EARN SAFE NOCAP"),
        ("--sort cap --desc", "SAFE EARN ACME MAYBE BOLT NOCAP"),
        ("--sort liquidity --desc --limit 1", "SAFE"),
        ("--sort runway --limit 2", "BOLT NOCAP"),
    ],
)
def test_the_screen_filters_and_sorts(answer, arguments, expected):
    assert tickers(answer("screen", *arguments.split())) == expected


def test_the_table_marks_danger_lower_bounds_and_the_synthetic_score(read):
    out = read("screen").out
    lines = {line.split()[0]: line for line in out.splitlines() if line}
    assert f"as of {DAY}: 2 danger, 1 possible, 1 clear, 1 generates cash, 1 unknown" in out
    assert re.search(r"DANGER +151\.0 +94\.0 +1\.61 .* 310\.0 +30\.3%", lines["ACME"])
    assert "≥50.0" in lines["MAYBE"]
    assert "synthetic" in lines["Ticker"]


def test_the_table_gives_unknown_verdicts_and_their_reasons_on_request(read, answer):
    [row] = answer("screen", "NOCAP")
    assert "NOCAP" not in read("screen").out
    assert row["reason"] in read("screen", "--all").out


def test_the_screens_csv_has_the_rows_and_columns_of_its_json(read, answer):
    rows, expected = list(csv.DictReader(io.StringIO(read("screen", "--csv").out))), answer("screen")
    assert (tickers(rows), list(rows[0])) == (tickers(expected), list(expected[0]))
    assert [row["market_cap"] and float(row["market_cap"]) / M for row in rows] == [40, 310, 100, 2000, 900, ""]
    assert (rows[1]["locators"].split(), rows[1]["score_basis"]) == (expected[1]["locators"], "synthetic")


def test_a_name_that_starts_with_an_equals_sign_stays_text_in_csv(read, answer):
    [row] = csv.DictReader(io.StringIO(read("screen", "MAYBE", "--csv").out))
    assert (row["company"], answer("screen", "MAYBE")[0]["company"]) == (f"'{FORMULA}", FORMULA)


def test_csv_guards_headers_and_text_but_not_negative_numbers(read):
    out = read("sql", """SELECT '+1' AS "=a", '-1' AS b, '@c' AS c, -1 AS d""", "--csv").out
    assert out == "'=a,b,c,d\n'+1,'-1,'@c,-1\n"


@pytest.mark.parametrize("company", ["acme", cik_of("ACME"), cusip_of("ACME"), "Acme Fictional Bio, Inc.", "acme fict"])
def test_a_company_is_a_ticker_a_cik_a_cusip_or_a_name(answer, company):
    assert tickers(answer("screen", company)) == "ACME"


def test_facts_shows_each_version_that_was_public(answer):
    def restated(*arguments, **dates):
        rows = answer("facts", "ACME", *arguments, **dates)
        return [(row["value"] / M, row["valid_from"], row["valid_to"], row["current"]) for row in rows]

    assert restated("--restated") == [(38, "2025-03-01", FILED, False), (114, FILED, None, True)]
    assert restated("--measure", "revenue", as_of="2025-11-04") == [(38, "2025-03-01", None, True)]


def test_facts_prints_citations_and_the_formula_of_a_differenced_quarter(read):
    out = read("facts", "SAFE").out
    assert re.search(r"^cash +2025-09-30 +749,000,000 .* verified .*10-Q.*, p\. F-1 +\w{16}#p2$", out, re.M)
    assert re.search(r"2025-04-01 to 2025-06-30 +20,000,000 .*\(30,000,000 - 10,000,000\)", out)


def test_explain_prints_the_formula_and_each_operands_citation_and_line(read):
    out = read("explain", "ACME", "cash_runway_years").out
    for part in [
        "cash_runway_years = 1.61 [derived]",
        "= liquidity / annual_burn",
        "liquidity = 151,000,000",
        "annual_burn = 94,000,000",
        f"p. F-1  {DOC_ID}#p2",
        f"p. F-2  {DOC_ID}#p3",
    ]:
        assert part in out
    assert re.search(r"> .*Marketable securities.*51,000", out)
    assert re.search(r"> .*operating activities.*\(23,500\)", out)


@pytest.mark.parametrize("metric", METRICS)
def test_explain_agrees_with_the_screen(store, metric):
    with assay.open(store.root, DAY) as reader:
        rows = reader.screen(["ACME", "EARN", "NOCAP"])
        assert [reader.explain(row["ticker"], metric)["value"] for row in rows] == [row[metric] for row in rows]


def test_every_operand_leads_to_a_page_or_row_that_holds_its_line(answer):
    def cited(node):
        return [node] if "locator" in node else [leaf for child in node.get("operands", []) for leaf in cited(child)]

    tree = answer("explain", "ACME", "score")
    lines = {(leaf["locator"], leaf["line"]) for leaf in cited(tree)}
    # Cash, securities, the flow, the cap and one holding.
    assert (tree["claim_class"], len(lines)) == ("synthetic", 5)
    assert [locator for locator, line in lines if line not in answer("page", locator)["text"]] == []


def test_a_page_is_found_by_its_locator_or_its_printed_number(read, answer):
    page = answer("page", f"{DOC_ID}#p2")
    assert (page["page_no"], page["printed_page"], page["published_at"], page["url"]) == (2, "F-1", FILED, URL)
    assert answer("page", DOC_ID, "--printed", "f-1") == page
    out = read("page", page["locator"]).out
    assert out.startswith(page["citation"])
    assert re.search(r"^Cash and cash equivalents .*100,000$", out, re.M)


def test_a_datasets_row_does_not_show_before_its_own_date(read, answer):
    first, restated = (row["locator"] for row in answer("facts", "ACME", "--restated"))
    assert [read("page", locator, as_of="2025-11-04").code for locator in (first, restated)] == [0, 1]


def test_sql_gives_plain_json_and_loses_no_column(answer):
    [row] = answer("sql", "SELECT DATE '2026-01-05' AS a, 1.50 AS a, 'nan'::DOUBLE AS b, [1] AS c")
    assert list(row.values()) == [DAY, 1.5, None, [1]]


def test_a_table_passes_no_control_character_to_the_terminal(read):
    assert read("sql", "SELECT 'a' || chr(27) || '[2Jb' AS text").out.splitlines()[-1] == "a [2Jb"


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM silver.facts",
        "UPDATE silver.facts SET value = 0",
        "DROP VIEW gold.facts",
        "CREATE TEMP TABLE mine AS SELECT 1",
        "SELECT 1; DELETE FROM silver.facts",
        "EXPLAIN ANALYZE DELETE FROM silver.facts",
        "SET VARIABLE as_of = DATE '2030-01-01'",
        "SET enable_external_access = true",
        "COPY gold.facts TO '{folder}/out.csv'",
        "COPY gold.facts TO '{texts}/out.csv'",
        "ATTACH '{folder}/other.duckdb'",
        "",
    ],
)
def test_sql_refuses_all_but_one_select(read, store, tmp_path, statement):
    code, out, err = read("sql", statement.format(folder=tmp_path, texts=store.texts))
    assert (code, out, err) == (1, "", "assay: refused: only a single SELECT statement can be run\n")
    assert [*tmp_path.iterdir(), *store.texts.glob("*.csv")] == []


@pytest.mark.parametrize(
    "query",
    [
        "FROM read_text('{folder}/private.csv')",
        "FROM read_csv('{folder}/private.csv')",
        "FROM '{folder}/private.csv'",
        "FROM glob('{folder}/*')",
        "FROM read_text('{texts}/../FORMAT')",
        "FROM read_blob('{texts}/../bronze/ledger/*')",
    ],
)
def test_sql_reads_no_other_file(read, store, tmp_path, query):
    (tmp_path / "private.csv").write_text("a,b\n1,2\n")
    code, out, err = read("sql", query.format(folder=tmp_path, texts=store.texts))
    assert (code, out) == (1, "")
    assert "refused" in err


def test_the_python_api_answers_as_the_commands_do(store, answer):
    with assay.open(str(store.root), as_of=date(2026, 1, 5)) as reader:
        answers = [
            reader.screen(),
            reader.facts("ACME"),
            reader.explain("ACME", "danger_zone"),
            reader.page(f"{DOC_ID}#p2"),
            reader.sql("FROM gold.facts ORDER BY ALL"),
        ]
    assert json.loads(json.dumps(answers, default=str)) == [answer(*command) for command in READING]


def test_the_store_is_assay_home_unless_one_is_named(cli, store, tmp_path, monkeypatch):
    monkeypatch.setenv("ASSAY_HOME", str(store.root))
    with assay.open(as_of=DAY) as reader:
        assert tickers(reader.screen(verdicts=["danger"])) == "BOLT ACME"
    assert (cli("screen").code, cli("screen", "--home", tmp_path).code) == (0, 1)
    with pytest.raises(assay.AssayError, match="nothing is published"):
        assay.open(tmp_path)
