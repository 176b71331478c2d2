"""What keeps a run's cost in step with its news, and not with the store."""

import json
import subprocess
import sys

import pytest
from fixtures import file, gold, ingest, quarterly_report, quote, writer

from assay.checks import dbt_tests, inspection
from assay.model.settings import Settings
from assay.store import derivation, loading, texts
from benchmarks import sector

FILES = [
    offered
    for ticker in ("ACME", "BOLT")
    for offered in (file(quarterly_report(ticker), published="2025-11-05"), quote(ticker, "2025-11-10", 310))
]
WATCHED_RUN = """
import json, sys
from pathlib import Path
from assay.platform import dbt_project, runs
from assay.store.home import Home

started, dbt = [], dbt_project.DbtProject._dbt
dbt_project.DbtProject._dbt = lambda *arguments: started.append("dbt") or dbt(*arguments)
runs.run(Home(Path(sys.argv[1])), list(map(Path, sys.argv[2:])))
print(json.dumps(started + [name for name in ("great_expectations", "torch") if name in sys.modules]))
"""


def test_the_sector_is_seeded_and_a_small_one_is_the_start_of_a_large_one():
    few, many = (list(sector.files(sector.companies(count))) for count in (2, 3))
    assert few[:20] == many[:20] == list(sector.files(sector.companies(2)))[:20]
    assert len({each.text for each in many}) == len(many)


def test_lots_are_bounded_in_rows_and_in_keys_and_lose_none():
    sizes = {"a": 4, "b": 4, "c": 20, "d": 1, "e": 1, "f": 1}
    assert list(derivation.batches(sizes, 8, 2)) == [["a", "b"], ["c"], ["d", "e"], ["f"]]


@pytest.fixture(scope="module")
def store(new_home):
    ingest(home := new_home(), *FILES)
    return home


def test_files_that_are_written_apart_give_the_same_store(store, new_home, monkeypatch):
    monkeypatch.setattr(loading, "_BATCH_FILES", 1)
    ingest(home := new_home(), *FILES)
    assert gold(home) == gold(store)
    with writer(home) as con:
        assert con.execute("SELECT count(DISTINCT recorded_from) FROM silver.files").fetchall() == [(len(FILES),)]


def test_a_check_in_lots_finds_what_it_finds_at_once(store, monkeypatch):
    def failures():
        inspected = inspection.Inspection(con, store, Settings(), "test")
        found = dbt_tests.dbt_test("blocking", "metrics_agree_with_sql").run(inspected).failures
        return len(inspected.lots), sorted(map(str, found))

    with writer(store) as con:
        con.execute("BEGIN; UPDATE silver.metrics SET liquidity = 1")
        at_once = failures()
        monkeypatch.setattr(inspection, "_ROWS_A_LOT", 1)
        in_lots = failures()
        con.rollback()
    assert (at_once[0], in_lots[0], len(at_once[1])) == (1, 2, 2)
    assert in_lots[1] == at_once[1]


def test_a_step_is_shown_only_the_texts_that_it_names(store):
    read = "SELECT DISTINCT doc_id FROM staging.stg_pages"
    with writer(store) as con:
        doc_id, text_id = con.execute("SELECT doc_id, text_id FROM staging.stg_texts").fetchone()
        with texts.only(con, [text_id]):
            assert con.execute(read).fetchall() == [(doc_id,)]
        assert len(con.execute(read).fetchall()) == 2


@pytest.mark.slow
def test_dbt_gx_and_torch_start_only_where_they_have_work(home, tmp_path):
    def started(*paths):
        return json.loads(subprocess.check_output([sys.executable, "-c", WATCHED_RUN, home.root, *paths]))

    (report := tmp_path / "report.htm").write_text(quarterly_report("ACME"))
    assert started(report) == ["great_expectations"]
    assert started() == []
    home.settings.write_text("core_plus_holders = 2")
    assert started() == ["great_expectations", "torch"]
