import subprocess
import sys

import dagster as dg
import pytest

from assay.platform.assets import views
from assay.platform.assets.describe import describe
from assay.platform.dbt_project import code_hash
from assay.platform.graph import build_definitions
from assay.platform.instance import open_instance
from assay.platform.runs import run


@pytest.fixture(scope="module")
def graph(empty_home):
    return build_definitions(empty_home).resolve_asset_graph()


def upstream(graph, key):
    parents = graph.get(key).parent_keys
    return parents.union(*(upstream(graph, parent) for parent in parents))


def test_the_graph_reads_from_filings_to_scores(graph):
    chain = [
        "bronze",
        "figures",
        "staging/stg_facts",
        "facts",
        "quarters",
        "metrics",
        "scores",
        "gold/scores",
        "snapshot",
    ]
    keys = [dg.AssetKey.from_user_string(name) for name in chain]
    for place, key in enumerate(keys):
        assert set(keys[:place]) <= upstream(graph, key)


def test_nothing_is_published_before_every_other_asset_is_built(graph):
    snapshot, *readers = map(dg.AssetKey, ["snapshot", "digest", "research_folders"])
    assert upstream(graph, snapshot) == graph.get_all_asset_keys() - {snapshot, *readers}
    assert all(graph.get(reader).parent_keys == {snapshot} for reader in readers)


def test_every_asset_has_a_freshness_policy(graph):
    assert [node.key for node in graph.asset_nodes if not node.freshness_policy] == []


def test_a_run_leaves_each_asset_a_description_count_schema_and_preview(graph, empty_home):
    with open_instance(empty_home) as instance:
        assert instance.get_runs()[0].is_success
        for key in graph.get_all_asset_keys():
            metadata = instance.get_latest_materialization_event(key).asset_materialization.metadata
            assert graph.get(key).description, key
            assert {"dagster/row_count", "preview"} <= metadata.keys(), key
            assert not [c.name for c in metadata["dagster/column_schema"].value.columns if not c.description], key


@pytest.mark.slow
def test_a_view_is_counted_again_only_after_its_tables_have_changed(home, tmp_path, monkeypatch):
    counted = []
    monkeypatch.setattr(views, "describe", lambda *given, **how: counted.append(given[1]) or describe(*given, **how))
    (prices := tmp_path / "prices.csv").write_text("ticker,date,close\nACME,2025-11-14,4.5\n")
    run(home, paths=[prices])
    assert "staging.stg_quotes" in counted
    assert "gold.headings" not in counted
    with open_instance(home) as instance:
        for name, rows in (("staging/stg_quotes", 1), ("gold/headings", 0)):
            event = instance.get_latest_materialization_event(dg.AssetKey.from_user_string(name))
            assert event.asset_materialization.metadata["dagster/row_count"].value == rows


@pytest.mark.slow
def test_a_killed_run_gives_up_its_place_in_the_queue(home):
    script = f"""
import os, signal
from assay.model.progress import Reporter
from assay.platform.runs import run
from assay.store.home import Home

class Fatal(Reporter):
    def progress(self, stage, done=0, total=None):
        if stage == "Computing facts":
            os.kill(os.getpid(), signal.SIGKILL)

run(Home.at({str(home.root)!r}), reporter=Fatal())
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == -9
    with open_instance(home) as instance:
        assert instance.get_runs()[0].status == dg.DagsterRunStatus.FAILURE


def test_the_version_of_the_code_does_not_depend_on_what_a_command_imports_first():
    script = "import assay.model.trials, assay.platform.dbt_project as project; print(project.code_hash())"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == code_hash()
