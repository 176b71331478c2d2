"""The dbt models as assets."""

import math
from collections.abc import Iterator, Mapping
from datetime import date
from graphlib import TopologicalSorter
from typing import Any

import dagster as dg
from dagster_dbt import DagsterDbtTranslator, DagsterDbtTranslatorSettings, build_dbt_asset_specs

from assay.model.time import now

from ..dbt_project import DbtProject
from ..lineage import column_lineage
from ..resources import Store
from .describe import COLUMN_DOCS, describe, describe_lineage

_GROUPS = dict.fromkeys(
    ["stg_figures", "stg_figure_marks", "stg_items", "stg_reported", "stg_facts", "stg_quarters"], "facts"
)
_GROUPS |= {"stg_quotes": "metrics", "stg_positions": "metrics"}
_GROUPS |= dict.fromkeys(["stg_share_figures", "stg_exit_filings", "stg_fit_days", "stg_examples"], "scores")
_GROUPS |= {"stg_label_versions": "labels", "stg_label_sections": "labels"}
_DRIFT = 0.01
# A run computes a staging view in lots. All at once, only to be counted, a larger one would take gigabytes.
_MOST_ROWS_TO_STAGE = 500_000


class _Translator(DagsterDbtTranslator):
    def get_group_name(self, dbt_resource_props: Mapping[str, Any]) -> str:
        return "gold" if dbt_resource_props["schema"] == "gold" else _GROUPS.get(dbt_resource_props["name"], "findings")


def dbt_models(project: DbtProject) -> list[dg.AssetsDefinition]:
    """Gold is one step. Each staging view is its own, because stored tables lie between them."""
    translator = _Translator(DagsterDbtTranslatorSettings(enable_asset_checks=False))
    specs = build_dbt_asset_specs(manifest=project.manifest, dagster_dbt_translator=translator)
    staging = [_step(project, spec.key.path[-1], [spec]) for spec in specs if spec.group_name != "gold"]
    return [*staging, _step(project, "gold", [spec for spec in specs if spec.group_name == "gold"])]


def _step(project: DbtProject, name: str, specs: list[dg.AssetSpec]) -> dg.AssetsDefinition:
    nodes = project.manifest["nodes"].values()
    docs = COLUMN_DOCS | {name: column["description"] for node in nodes for name, column in node["columns"].items()}
    keys = list(TopologicalSorter({spec.key: [dep.asset_key for dep in spec.deps] for spec in specs}).static_order())

    @dg.multi_asset(name=name, specs=specs, can_subset=True)
    def views(context: dg.AssetExecutionContext, store: Store) -> Iterator[dg.MaterializeResult[None]]:
        project.create_views(store)
        store.con.execute("SET VARIABLE as_of = ?", [store.settings.demo_clock])
        for key in filter(context.selected_asset_keys.__contains__, keys):
            last = context.instance.get_latest_materialization_event(key)
            metadata = dict(last.asset_materialization.metadata) if last and last.asset_materialization else {}
            view, state = ".".join(key.path), _state(project, store, key)
            if _has_moved(metadata.get("counted_over"), state):
                lineage = describe_lineage(column_lineage(project, store.con, view))
                is_costly = key.path[0] == "staging" and sum(state["writes"].values()) > _MOST_ROWS_TO_STAGE
                metadata = (
                    describe(store.con, view, docs, with_rows=not is_costly)
                    | lineage
                    | {"counted_over": dg.MetadataValue.json(state), "counted_at": dg.MetadataValue.timestamp(now())}
                )
            yield dg.MaterializeResult(asset_key=key, metadata=metadata)

    return views


def _state(project: DbtProject, store: Store, key: dg.AssetKey) -> dict[str, Any]:
    """What decides a view's rows: its SQL, in gold the day, and how many writes each of its tables has had."""
    writes = " UNION ALL ".join(
        f"SELECT '{table}', count(*) + count(recorded_to) FROM silver.{table}"
        for table in project.tables_under(f"model.assay.{key.path[-1]}")
    )
    day = key.path[0] == "gold" and (store.settings.demo_clock or date.today())
    return {"version": f"{project.folder.name} {day}", "writes": dict(store.con.execute(writes).fetchall())}


def _has_moved(counted_over: dg.MetadataValue[Any] | None, state: dict[str, Any]) -> bool:
    """To count a view is to compute all of it, which one filing among thousands does not warrant."""
    if not counted_over or (then := counted_over.value)["version"] != state["version"]:
        return True
    return any(not math.isclose(n, then["writes"][table], rel_tol=_DRIFT) for table, n in state["writes"].items())
