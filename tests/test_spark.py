"""The Spark engine, on a real `local[2]`, against the embedded one. Amounts are in millions."""

import json
import os
import pickle
import shutil
import signal
import subprocess
import sys
import time
import tomllib
from datetime import UTC, datetime
from importlib.util import find_spec
from pathlib import Path

import dagster as dg
import duckdb
import pandas as pd
import psutil
import pytest
from fixtures import (
    CASH,
    OCF,
    companyfacts,
    fact,
    facts_table,
    file,
    form_13f,
    holding,
    quarterly_report,
    quote,
    sql,
    writer,
)

from assay.evidence import registry
from assay.model.errors import AssayError
from assay.model.progress import Reporter
from assay.model.settings import Settings
from assay.model.tables import PARSED
from assay.platform.dbt_project import code_hash
from assay.platform.instance import open_instance
from assay.platform.runs import run
from assay.signals.derivations import derivations
from assay.store import bronze, intake, loading
from assay.store.derivation import standing
from assay.store.engines import spark, tasks
from assay.store.home import Home
from assay.watch.due import due

needs_pyspark = pytest.mark.skipif(not find_spec("pyspark"), reason="the `spark` extra is not installed")
needs_java = pytest.mark.skipif(
    not (shutil.which("java") or os.environ.get("JAVA_HOME")), reason="there is no Java. Spark needs 17 or later"
)

EMBEDDED, SPARK = "workers = 2\n", 'workers = 2\nengine = "spark"\n'
DERIVED = ["facts", "quarters", "portfolios", "metrics"]
DAY, FILED, QUOTED = "2025-09-30", "2025-11-05", "2025-11-10"


def on_spark(test):
    return pytest.mark.slow(needs_pyspark(needs_java(test)))


def company(ticker, cash=151, flow=-23.5, cap=310, source=companyfacts, unit="USD"):
    flows = [] if flow is None else [fact(OCF, f"2025-07-01/{DAY}", flow, FILED, unit=unit)]
    facts = source(ticker, fact(CASH, DAY, cash, FILED, unit=unit), *flows)
    return [facts, *([quote(ticker, QUOTED, cap)] if cap else [])]


FILES = [
    file(quarterly_report("CHECK"), published=FILED),
    quote("CHECK", QUOTED, 310),
    *company("TWOYEARS", 200, -25),
    *company("UNDERTWO", 199.999, -25),
    *company("QUARTER", 100, -25, 400),
    *company("OVERQUARTER", 100, -25, 399.999),
    *company("EVEN", flow=0),
    *company("NOCAP", cap=None),
    *company("NOFLOW", flow=None),
    *company("EURO", unit="EUR"),
    *company("POSSIBLE", source=facts_table),
    quote("ONLYQUOTED", QUOTED, 50),
    file(form_13f(1263508, holding("CHECK"), holding("ONLYHELD"))),
    file(quarterly_report("WRONG"), cik="42"),
]


def differing(ours, theirs, names=(*(table.name for table in PARSED), *DERIVED)):
    """The tables in which any standing row differs, at any valid time. Floats must be equal, and a NaN is no null."""
    found = []
    with (
        duckdb.connect(ours.warehouse, read_only=True) as left,
        duckdb.connect(theirs.warehouse, read_only=True) as right,
    ):
        for name in names:
            rows = f"FROM {standing(f'silver.{name}')} ORDER BY ALL"
            if not left.sql(rows).to_arrow_table().equals(right.sql(rows).to_arrow_table()):
                found.append(name)
    return found


def text_ids(home):
    return {path.stem for path in home.texts.iterdir()}


def said(home, asset, what):
    with open_instance(home) as instance:
        return instance.get_latest_materialization_event(dg.AssetKey(asset)).asset_materialization.metadata[what].value


def jvms(parent=None):
    return [child for child in psutil.Process(parent).children(recursive=True) if child.name() == "java"]


def listening(jvm):
    processes = [jvm, *jvm.children(recursive=True)]
    sockets = [each for process in processes for each in process.net_connections() if each.status == "LISTEN"]
    return {each.laddr.ip.removeprefix("::ffff:") for each in sockets}


@pytest.fixture(scope="module")
def admitted(new_home):
    """The files are in bronze, so that every copy has the same ledger."""
    intake.admit(home := new_home(), FILES)
    home.settings.write_text(EMBEDDED)
    return home


@pytest.fixture(scope="module")
def embedded(new_home, admitted):
    run(home := new_home(admitted))
    return home


@pytest.fixture
def waiting(new_home, admitted):
    (home := new_home(admitted)).settings.write_text(SPARK)
    return home


@pytest.fixture(scope="module")
def sparked(admitted, tmp_path_factory):
    """A run of the command under the setting, with the addresses on which each of its JVMs listened."""
    # Spark takes brackets for a pattern, and a zone far from UTC would move a date that was taken for a moment.
    home = Home(shutil.copytree(admitted.root, tmp_path_factory.mktemp("spark") / "an analyst's [store] 100%"))
    home.settings.write_text(SPARK)
    cwd, seen = tmp_path_factory.mktemp("cwd"), {}
    command = [sys.executable, "-m", "assay", "refresh", "--json", "--home", home.root]
    with subprocess.Popen(command, cwd=cwd, stdout=-1, stderr=-1, env=os.environ | {"TZ": "Pacific/Auckland"}) as done:
        while done.poll() is None:
            try:
                for jvm in jvms(done.pid):
                    seen.setdefault(jvm, set()).update(listening(jvm))
            except psutil.Error:
                continue
            time.sleep(0.2)
        out, err = done.communicate()
    assert (done.returncode, list(cwd.iterdir())) == (0, []), err
    return home, out, err, {jvm: addresses for jvm, addresses in seen.items() if addresses}


@on_spark
def test_the_pipeline_stores_the_same_rows_and_text_and_names_its_engine(sparked, embedded):
    home, *_ = sparked
    assert differing(home, embedded) == []
    assert text_ids(home) == text_ids(embedded)
    for asset in ("documents", "figures", "metrics"):
        assert (said(home, asset, "engine"), said(embedded, asset, "engine")) == ("spark", "embedded")


@on_spark
@pytest.mark.parametrize(
    ("ticker", "day", "expected"),
    [
        ("TWOYEARS", QUOTED, {"cash_runway_years": 2, "danger_zone": False}),
        ("UNDERTWO", QUOTED, {"danger_zone": True}),
        ("QUARTER", QUOTED, {"burn_to_cap_ratio": 0.25, "danger_zone": False}),
        ("OVERQUARTER", QUOTED, {"danger_zone": True}),
        ("EVEN", QUOTED, {"annual_burn": 0, "cash_runway_years": None, "verdict": "generates cash"}),
        ("NOCAP", QUOTED, {"market_cap": None, "danger_zone": None, "below_cash": None}),
        ("NOFLOW", QUOTED, {"annual_burn": None, "verdict": "unknown"}),
        ("EURO", QUOTED, {"liquidity": None, "liquidity_lower_bound": None}),
        ("POSSIBLE", QUOTED, {"liquidity_lower_bound": True, "danger_zone": None}),
        # The day before the first 13F, and its day.
        ("CHECK", "2025-11-13", {"specialist_count": None, "ownership_tier": None}),
        ("CHECK", "2025-11-14", {"specialist_count": 1, "ownership_tier": 1}),
        ("EVEN", "2025-11-14", {"specialist_count": 0}),
        # The quote is 100 days old, and then 101.
        ("CHECK", "2026-02-18", {"market_cap": 310e6, "danger_zone": True}),
        ("CHECK", "2026-02-19", {"market_cap": None, "danger_zone": None}),
    ],
)
def test_nulls_and_boundaries(sparked, ticker, day, expected):
    query = f"SELECT {', '.join(expected)} FROM gold.semper_maior_metrics WHERE ticker = '{ticker}'"
    assert sql(sparked[0], query, day) == [expected]


@on_spark
def test_a_rejected_file_is_only_a_rejected_file(sparked):
    [cause] = said(sparked[0], "files", "rejected").values()
    assert "the import gives CIK 0000000042" in cause


@on_spark
def test_a_run_has_one_silent_jvm_on_the_loopback_and_leaves_nothing_behind(sparked):
    home, out, err, seen = sparked
    [(jvm, addresses)] = seen.items()
    assert (addresses, jvm.is_running()) == ({"127.0.0.1"}, False)
    assert json.loads(out)["published"]
    assert b"WARN" not in err
    assert list((home.cache / "spark").iterdir()) == []


@on_spark
def test_spark_submit_runs_the_command_on_its_session_whatever_the_setting(new_home, admitted, embedded, tmp_path):
    home, project = new_home(admitted), tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())
    module, function = project["project"]["scripts"]["assay-spark.py"].split(":")
    (script := tmp_path / "assay-spark.py").write_text(f"import {module}\n{module}.{function}()\n")
    submit = Path(find_spec("pyspark").origin).parent / "bin" / "spark-submit"
    done = subprocess.run(
        [submit, "--master", "local[2]", script, "refresh", "--json", "--home", home.root],
        env=os.environ | {"PYSPARK_PYTHON": sys.executable, "SPARK_LOCAL_IP": "127.0.0.1"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert json.loads(done.stdout)["published"]
    assert "Computing metrics" in done.stderr
    assert "SparkUI" not in done.stderr
    assert not (home.logs / "spark.log").exists()
    assert (differing(home, embedded), said(home, "metrics", "engine")) == ([], "spark")


@on_spark
@pytest.mark.parametrize(("sent", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_an_interrupted_or_killed_run_takes_its_jvm_with_it(waiting, sent, code):
    with subprocess.Popen([sys.executable, "-m", "assay", "refresh", "--home", waiting.root]) as running:
        while not list(waiting.cache.glob("spark/*/results")):
            assert running.poll() is None
            time.sleep(0.05)
        started = psutil.Process(running.pid).children(recursive=True)
        running.send_signal(sent)
    _, alive = psutil.wait_procs(started, 30)
    assert started
    assert (running.returncode, [each for each in alive if each.status() != psutil.STATUS_ZOMBIE]) == (code, [])


@on_spark
def test_frames_reach_a_function_as_they_were_and_its_errors_come_back_as_they_are(tmp_path, monkeypatch):
    frame = pd.DataFrame(
        {
            "company_key": ["a", "a", "b", "c"],
            "flag": pd.array([True, None, False, None], "boolean"),
            "count": pd.array([2**62 + 1, None, 0, 1], "Int64"),
            "value": [0.1, None, -0.0, float("inf")],
            "day": pd.array(["0025-03-31", None, "2025-03-09", "9999-12-31"], "datetime64[us]"),
            "moment": pd.array([datetime(2025, 11, 2, 5, 30, tzinfo=UTC)] * 4, "datetime64[us, America/New_York]"),
            "nothing": [None] * 4,
        }
    )

    def compare(some, none, whole):
        own = whole[whole.key.isin(some.company_key)].set_axis(some.columns, axis=1).reset_index(drop=True)
        pd.testing.assert_frame_equal(some, own, check_exact=True)
        pd.testing.assert_frame_equal(none, own[:0])
        return some[["company_key"]]

    with spark.chosen(Home(tmp_path), Settings(engine="spark", workers=2)) as engine:
        rows = engine.by_company(compare)(frame, frame[:0], frame.rename(columns={"company_key": "key"}))
        assert sorted(rows.company_key) == ["a", "a", "b", "c"]
        with pytest.raises(ZeroDivisionError):
            engine.by_company(lambda rows: 1 / 0)(frame)
        with pytest.raises(AssayError, match="Spark failed"):
            engine.by_company(lambda rows: os._exit(1))(frame)
        monkeypatch.setattr(tasks, "release", lambda: "another Assay")
        with pytest.raises(AssayError, match="Install the same on both"):
            engine.by_company(lambda rows: rows)(frame)
    assert jvms() == []


@on_spark
@pytest.mark.parametrize("name", ["embedded", "spark"])
def test_each_engine_gives_the_documents_facts_and_metrics_of_the_real_corpus(corpus_home, home, name):
    """The embedded case is the control for this shortcut past the detectors, and the time to compare with."""
    shutil.copytree(corpus_home.bronze, home.bronze, dirs_exist_ok=True)
    home.settings.write_text(f'{corpus_home.settings.read_text()}workers = 2\nengine = "{name}"\n')
    settings = Settings.read(home.settings)
    with writer(home) as con, spark.chosen(home, settings) as engine:
        parsed = loading.load(con, home, settings.workers, Reporter(), engine=engine)
        registry.update(con)
        steps = derivations(settings, code_hash(), engine)
        recomputed = {table: steps[table].update(con) for table in DERIVED}
        assert len(jvms()) == (name == "spark")
    assert len(parsed) == len(bronze.ledger(corpus_home)) > 100
    assert recomputed["metrics"] > 100
    assert differing(home, corpus_home) == []
    assert text_ids(home) == text_ids(corpus_home)


@pytest.mark.slow
def test_a_change_of_engine_recomputes_nothing_and_so_needs_no_java(new_home, embedded, monkeypatch, tmp_path):
    (home := new_home(embedded)).settings.write_text(SPARK)
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    assert due(home, code_hash()) is None
    assert not run(home).published
    assert said(home, "metrics", "recomputed") == 0


@needs_pyspark
def test_without_java_the_command_says_so_and_loses_nothing(waiting, cli, monkeypatch, tmp_path):
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    done = cli("refresh", "--json", "--home", waiting.root)
    assert (done.code, done.out) == (1, "")
    assert f"assay: Spark needs Java 17 or later, and there is none in JAVA_HOME ({tmp_path})" in done.err
    with writer(waiting) as con:
        assert len(loading.load(con, waiting, 1, Reporter())) == len(FILES)


def parse_on_spark(home):
    with writer(home) as con, spark.chosen(home, Settings.read(home.settings)) as engine:
        loading.load(con, home, None, Reporter(), engine=engine)


@needs_pyspark
def test_a_java_that_cannot_run_spark_leaves_its_words_in_the_log(waiting, monkeypatch, tmp_path):
    (tmp_path / "bin").mkdir()
    (java := tmp_path / "bin" / "java").write_text("#!/bin/sh\necho too old >&2\nexit 1\n")
    java.chmod(0o755)
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    with pytest.raises(AssayError, match=r"Spark did not start: .*spark\.log"):
        parse_on_spark(waiting)
    assert "too old" in (waiting.logs / "spark.log").read_text()


def test_without_the_extra_the_error_names_it(waiting, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyspark", None)
    with pytest.raises(AssayError, match="`spark` extra"):
        parse_on_spark(waiting)


@needs_pyspark
def test_no_key_travels_with_the_metrics():
    from pyspark import cloudpickle

    settings = Settings.model_validate({"sources": {"tiingo_key": "a secret"}})
    sent = cloudpickle.dumps(derivations(settings, "code")["metrics"].compute)
    assert b"a secret" in pickle.dumps(settings)
    assert b"a secret" not in sent


def test_the_command_imports_no_pyspark_and_the_pipeline_loads_without_it():
    # Pandera, which the pipeline imports, takes it if it is there.
    script = "import sys, assay.cli.submit; print(sys.modules.setdefault('pyspark', None)); import assay.platform.runs"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "None\n"


@needs_pyspark
def test_pyspark_does_not_end_a_process_with_no_main_file_that_imports_great_expectations():
    script = "import assay.checks, great_expectations; print('alive')"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "alive\n"
