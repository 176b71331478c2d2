"""The dbt models as assets."""

from collections.abc import Iterator, Mapping
from typing import Any

import dagster as dg
from dagster_dbt import DagsterDbtTranslator, DagsterDbtTranslatorSettings, build_dbt_asset_specs

from assay.model.progress import Reporter

from ..dbt_project import DbtProject, project_hash
from ..resources import Store
from .describe import COLUMN_DOCS, describe

_GROUPS = {"stg_quotes": "metrics", "stg_positions": "metrics"}


class _Translator(DagsterDbtTranslator):
    def get_group_name(self, dbt_resource_props: Mapping[str, Any]) -> str:
        return "gold" if dbt_resource_props["schema"] == "gold" else _GROUPS.get(dbt_resource_props["name"], "facts")


def dbt_models(project: DbtProject) -> list[dg.AssetsDefinition]:
    """One step for each model, because stored tables lie between the staging views as well as after them."""
    translator = _Translator(DagsterDbtTranslatorSettings(enable_asset_checks=False))
    nodes = project.manifest["nodes"].values()
    docs = COLUMN_DOCS | {name: column["description"] for node in nodes for name, column in node["columns"].items()}
    specs = build_dbt_asset_specs(manifest=project.manifest, dagster_dbt_translator=translator)
    return [_model(project, spec, docs) for spec in specs]


def _model(project: DbtProject, spec: dg.AssetSpec, docs: Mapping[str, str]) -> dg.AssetsDefinition:
    @dg.multi_asset(name=spec.key.to_python_identifier(), specs=[spec])
    def model(store: Store, reporter: dg.ResourceParam[Reporter]) -> Iterator[dg.MaterializeResult[None]]:
        reporter.progress("Building views")
        _create_views(project, store)
        with store.connect() as con:
            yield dg.MaterializeResult(metadata=describe(con, ".".join(spec.key.path), docs))

    return model


def _create_views(project: DbtProject, store: Store) -> None:
    """A view follows its tables by itself, so dbt, which takes seconds to start, runs only when a model has changed."""
    with store.connect() as con:
        if con.execute("FROM store.computed WHERE name = 'dbt' AND fingerprint = ?", [project_hash()]).fetchall():
            return
        con.execute("DELETE FROM store.computed WHERE name = 'dbt'")
    project.run("run")
    with store.connect() as con:
        con.execute("INSERT INTO store.computed VALUES ('dbt', '', ?)", [project_hash()])
