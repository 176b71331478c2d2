"""The dbt models as assets."""

import hashlib
from collections.abc import Iterator, Mapping
from datetime import date
from graphlib import TopologicalSorter
from typing import Any

import dagster as dg
from dagster_dbt import DagsterDbtTranslator, DagsterDbtTranslatorSettings, build_dbt_asset_specs

from ..dbt_project import DbtProject
from ..lineage import column_lineage
from ..resources import Store
from .describe import COLUMN_DOCS, describe, describe_lineage

_GROUPS = dict.fromkeys(["stg_figures", "stg_items", "stg_reported", "stg_facts", "stg_quarters"], "facts")
_GROUPS |= {"stg_quotes": "metrics", "stg_positions": "metrics"}
_GROUPS |= dict.fromkeys(["stg_share_figures", "stg_exit_filings", "stg_fit_days", "stg_examples"], "scores")
_GROUPS |= {"stg_label_versions": "labels", "stg_label_sections": "labels"}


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
            view, state = ".".join(key.path), _state(project, store, key)
            # Counting a view computes it, which took half of a run that had nothing else to do.
            last = context.instance.get_latest_materialization_event(key)
            metadata = dict(last.asset_materialization.metadata) if last and last.asset_materialization else {}
            if metadata.get("state") != state:
                lineage = describe_lineage(column_lineage(project, store.con, view))
                metadata = describe(store.con, view, docs) | lineage | {"state": state}
            yield dg.MaterializeResult(asset_key=key, metadata=metadata)

    return views


def _state(project: DbtProject, store: Store, key: dg.AssetKey) -> dg.MetadataValue[str]:
    """A hash of all that decides a view's rows: its SQL, the last write to each of its tables and, in gold, the day."""
    writes = " UNION ALL ".join(
        f"SELECT '{table}', count(*), max(greatest(recorded_from, recorded_to))::VARCHAR FROM silver.{table}"
        for table in project.tables_under(f"model.assay.{key.path[-1]}")
    )
    day = key.path[0] == "gold" and (store.settings.demo_clock or date.today())
    state = project.folder.name, day, sorted(store.con.execute(writes).fetchall())
    return dg.MetadataValue.text(hashlib.sha256(repr(state).encode()).hexdigest()[:16])
