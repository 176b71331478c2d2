"""Each dbt asset tells Dagster where its columns come from."""

import dagster as dg
import pytest

from assay.platform import lineage
from assay.platform.dbt_project import DbtProject
from assay.platform.instance import open_instance

# Each says which branch of a union gave the row.
CONSTANTS = {("press_attention", "counted_from"), ("stg_drug_mentions", "source"), ("thesis_claims", "claim_class")}
CONSTANTS |= {("stg_edge_places", "is_quoted")}
# A hash of a whole row, which names no column.
CONSTANTS |= {("stg_proposals", "source_state")}
LABELS = "figures.concept holdings.issuer quotes.measure reserves.label medicare_spending.brand medicare_spending.part"


@pytest.fixture(scope="module")
def said(empty_home):
    """The metadata that a run left on each asset."""
    with open_instance(empty_home) as instance:
        events = instance.get_latest_materialization_events(instance.get_asset_keys())
    return {key: event.asset_materialization.metadata for key, event in events.items() if event}


def columns(metadata):
    return {column.name for column in metadata["dagster/column_schema"].value.columns}


def test_every_column_of_every_model_comes_from_columns_that_exist(empty_home, said):
    nodes = DbtProject.of(empty_home).manifest["nodes"].values()
    models = [dg.AssetKey([node["schema"], node["name"]]) for node in nodes if node["resource_type"] == "model"]
    assert {key.path[0] for key in models} == {"staging", "gold"}
    for key in models:
        origins = said[key]["dagster/column_lineage"].value.deps_by_column
        assert origins.keys() == columns(said[key]), key
        for column, deps in origins.items():
            assert deps or (key.path[1], column) in CONSTANTS, (key, column)
            # The settings of a snapshot are no asset, and an asset's schema leaves out when its rows were recorded.
            deps = [dep for dep in deps if dep.asset_key.path[0] != "store" and dep.column_name != "recorded_from"]
            assert all(dep.column_name in columns(said[dep.asset_key]) for dep in deps), (key, column)


@pytest.mark.parametrize(
    ("model", "column", "origins"),
    [
        pytest.param("gold/financials", "published_at", "quarters.valid_from", id="renamed"),
        pytest.param("gold/financials", "ticker", "gold/companies.ticker", id="joined"),
        pytest.param("gold/semper_maior_metrics", "ownership", "metrics.ownership_tier", id="computed"),
        pytest.param("gold/semper_maior_metrics", "liquidity", "metrics.liquidity", id="through a star"),
        pytest.param("gold/figures", "label", LABELS, id="union"),
        pytest.param("gold/pages", "text", "documents.text_id", id="stored text"),
        pytest.param("staging/stg_quarters", "terms", "facts.terms", id="union by name"),
        pytest.param("staging/stg_reported", "measure", "staging/stg_items.item", id="union by name, of a star"),
        pytest.param("staging/stg_items", "claim_class", "staging/stg_figures.claim_class", id="lambda"),
    ],
)
def test_a_column_names_its_origins(said, model, column, origins):
    deps = said[dg.AssetKey.from_user_string(model)]["dagster/column_lineage"].value.deps_by_column[column]
    assert {f"{dep.asset_key.to_user_string()}.{dep.column_name}" for dep in deps} == set(origins.split())


def test_the_ui_gets_the_same_as_a_table(said):
    lines = said[dg.AssetKey(["gold", "financials"])]["column_origins"].value.replace(" ", "").splitlines()
    assert "|`published_at`|`quarters.valid_from`|" in lines


def test_a_named_window_counts_and_a_filter_does_not():
    schema = {"silver": {"t": dict.fromkeys("abcd", "unknown")}}
    found = lineage.origins(
        "SELECT lag(a) OVER w AS x FROM silver.t WHERE d WINDOW w AS (PARTITION BY b ORDER BY c)", schema
    )
    assert found == {"x": [("silver.t", name) for name in "abc"]}


def test_a_later_run_reads_no_sql(home):
    # With no connection, only the store's cache can answer.
    assert lineage.column_lineage(DbtProject.of(home), None, "gold.scores").deps_by_column["probability"]
