"""A published number leads to its raw files and its run, and its evidence can be taken away."""

import hashlib
import json
import subprocess
import sys
from zipfile import ZipFile

import pytest
from fixtures import cik_of, file, form_13f, holding, ingest, quarterly_report, quote, sql, writer
from lxml import html

from assay.model.checks import CheckResult, Failure
from assay.model.settings import Settings
from assay.model.time import now
from assay.parsers.registry import PARSERS
from assay.research.explain import METRICS
from assay.store import check_log, warehouse

DAY = "2026-01-05"
REPORT = quarterly_report("ACME")
SHA256 = hashlib.sha256(file(REPORT).read()).hexdigest()
NAME = "..\\<script>10-Q\x9b <b>.htm"
URL, CORRECTED_URL = "https://example.org/first", "https://example.org/corrected"
SECRET = "not-for-auditors"


def publish(home, run_id, *files, code="0.1.0+abc", **options):
    """Ingest files, and publish them as a run of that name."""

    ingest(home, *files, publish=False, **options)
    with writer(home) as con:
        assert warehouse.publish(con, home, Settings.read(home.settings), run_id, code)


def record(home, run_id, check, *failures, **fields):
    failed = [
        Failure(check=check, subject=ticker, company_key=cik_of(ticker), expected="4 quarters", observed=observed)
        for ticker, observed in failures
    ]
    fields = {"blocking": False} | fields
    check_log.record(home, [CheckResult(run_id=run_id, check=check, checked_at=now(), failures=failed, **fields)])


@pytest.fixture(scope="module")
def store(new_home):
    """ACME's report, then its quote and its score, then another company, and last a correction of the report's URL."""
    home = new_home()
    home.settings.write_text(f'runway_years = 3\n[sources]\ntiingo_key = "{SECRET}"\n')
    publish(home, "report", file(REPORT, NAME, published="2025-11-05", url=URL), code="0.0.9+old")
    ingest(home, quote("ACME", DAY, cap=310), file(form_13f(1263508, holding("ACME"))), publish=False)
    record(home, "blocked", "rows_are_conserved", ("ACME", "3"), blocking=True)
    record(home, "quote", "rows_are_conserved", blocking=True)
    record(home, "quote", "quarters_add_up", ("ACME", "3"), ("BOLT", "2"), companies=[cik_of("ACME"), cik_of("BOLT")])
    publish(home, "quote")
    publish(home, "score", scores=True)
    record(home, "other", "quarters_add_up", companies=[cik_of("BOLT")])
    publish(home, "other", file(quarterly_report("BOLT"), published="2025-11-05"), scores=True)
    publish(home, "correction", file(REPORT, url=CORRECTED_URL), scores=True)
    return home


@pytest.fixture
def trace(cli, store):
    def traced(*arguments):
        code, out, err = cli("audit", "trace", "ACME", "--as-of", DAY, *arguments, "--json", "--home", store.root)
        assert code == 0, err
        return json.loads(out)

    return traced


@pytest.mark.parametrize("metric", [*METRICS, "operating_cash_flow"])
def test_a_trace_holds_what_explain_says(cli, store, trace, metric):
    explained = cli("explain", "ACME", metric, "--as-of", DAY, "--json", "--home", store.root)
    assert trace(metric)["number"] == json.loads(explained.out)


def test_a_source_has_its_hash_url_retrieval_and_parser(store, trace):
    [source] = trace("liquidity")["sources"]
    first, corrected = source["ledger"]
    assert (source["sha256"], source["locators"]) == (SHA256, [f"{SHA256[:16]}#p2"])
    assert (source["source_url"], source["run_id"]) == (CORRECTED_URL, "correction")
    assert (first["metadata"]["url"], source["retrieved_at"]) == (URL, first["retrieved_at"])
    assert source["parser_version"] == PARSERS[corrected["parser"]].version


@pytest.mark.parametrize(
    ("metric", "table", "run"),
    [
        ("cash", "silver.quarters", ("report", "0.0.9", "old")),
        ("danger_zone", "silver.metrics", ("quote", "0.1.0", "abc")),
        ("score", "silver.scores", ("score", "0.1.0", "abc")),
    ],
)
def test_the_run_is_the_rows_own_and_not_the_latest(trace, metric, table, run):
    traced = trace(metric)
    assert tuple(traced["run"][name] for name in ("run_id", "assay_version", "code_hash")) == run
    assert (traced["row"]["table"], traced["snapshot"]["run_id"]) == (table, "correction")


def test_known_at_traces_what_the_store_then_held(store, trace):
    [first] = sql(store, "SELECT published_at FROM store.snapshots WHERE run_id = 'report'")
    traced = trace("liquidity", "--known-at", first["published_at"].isoformat())
    [source] = traced["sources"]
    assert (traced["run"]["run_id"], traced["snapshot"]["run_id"]) == ("report", "report")
    assert (source["source_url"], len(source["ledger"])) == (URL, 1)


def test_the_checks_are_that_runs_and_the_warnings_that_companys(cli, store, trace):
    traced = trace("danger_zone")
    checks = [(c["check"], len(c["failures"]), c["failures_elsewhere"]) for c in traced["checks"]]
    assert checks == [("rows_are_conserved", 0, 0), ("quarters_add_up", 1, 1)]
    assert [(warning["subject"], warning["observed"]) for warning in traced["warnings"]] == [("ACME", "3")]
    assert (traced["held_back_by"], trace("cash")["held_back_by"]) == (["blocked"], [])

    out = cli("audit", "trace", "ACME", "--as-of", DAY, "--home", store.root).out
    for said in (SHA256, CORRECTED_URL, "Dagster run quote", "Assay 0.1.0, hash abc", "rows_are_conserved: passed"):
        assert said in out
    assert "quarters_add_up: ACME: expected 4 quarters, but found 3" in out


def test_a_bundle_stands_alone(store, trace, tmp_path):
    traced = trace("danger_zone", "--bundle", tmp_path / "evidence.zip")
    with ZipFile(tmp_path / "evidence.zip") as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
        archive.extractall(folder := tmp_path / "evidence")
    checked = subprocess.run(["sha256sum", "-c", "--strict", "SHA256SUMS"], cwd=folder, capture_output=True, text=True)
    assert (checked.returncode, checked.stdout.count(": OK")) == (0, len(members) - 1)

    assert json.loads(members["trace.json"]) == traced
    raw = {hashlib.sha256(data).hexdigest() for name, data in members.items() if name.startswith("raw/")}
    assert raw == {source["sha256"] for source in traced["sources"]}
    assert raw == {entry["sha256"] for entry in json.loads(members["ledger.json"])}
    assert b"Cash and cash equivalents" in members[f"pages/{SHA256[:16]}-p2.txt"]
    assert [result["run_id"] for result in json.loads(members["checks.json"])] == ["quote", "quote"]
    assert json.loads(members["settings.json"])["runway_years"] == 3
    assert not [name for name, data in members.items() if SECRET.encode() in data]

    page = html.fromstring(members["index.html"])
    assert set(page.xpath("//a/@href")) == members.keys() - {"index.html", "SHA256SUMS"}
    assert (page.xpath("//script | //b"), "<script>10-Q" in page.text_content()) == ([], True)
    assert f"raw/{SHA256[:16]}-script-10-Q-b-.htm" in members


def test_a_bundle_replaces_no_file(cli, store, tmp_path):
    (path := tmp_path / "evidence.zip").write_text("mine")
    code, out, err = cli("audit", "trace", "ACME", "--bundle", path, "--home", store.root)
    assert (code, out, "exists" in err, path.read_text()) == (1, "", True, "mine")


@pytest.mark.parametrize(
    ("pattern", "cause"), [(f"files/*/{SHA256}", "missing or altered"), ("ledger/*", "ledger has lost")]
)
def test_a_number_whose_original_is_damaged_is_withheld(cli, new_home, store, tmp_path, pattern, cause):
    home = new_home(store)
    for path in home.bronze.glob(pattern):
        path.write_text("damaged")
    code, out, err = cli("audit", "trace", "ACME", "cash", "--bundle", tmp_path / "evidence.zip", "--home", home.root)
    assert (code, out, cause in err, list(tmp_path.iterdir())) == (1, "", True, [])


def test_tracing_imports_none_of_the_pipeline(store):
    script = f"""
import sys
from assay.cli import app
app(["audit", "trace", "ACME", "--home", {str(store.root)!r}], standalone_mode=False)
assert not {{"dagster", "torch", "dbt", "great_expectations"}} & sys.modules.keys()
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0
