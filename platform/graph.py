"""The one pipeline. The command line and the UI run these same assets."""

import dagster as dg

from assay.model.progress import Reporter
from assay.store.home import Home

from .assets import derived, loading, publishing, views
from .dbt_project import DbtProject
from .resources import Store

JOB = "refresh"


def build_definitions(home: Home, reporter: Reporter | None = None) -> dg.Definitions:
    project = DbtProject.of(home)
    models = views.dbt_models(project)
    return dg.Definitions(
        assets=[
            loading.bronze,
            loading.filings,
            loading.identity,
            *derived.assets(),
            *models,
            publishing.snapshot(project),
        ],
        jobs=[
            dg.define_asset_job(JOB, description="Load what is new, recompute what depends on it, check and publish.")
        ],
        resources={"store": Store.at(home), "reporter": reporter or Reporter()},
        # DuckDB has one writer, and a step in a process of its own would cost two seconds.
        executor=dg.in_process_executor,
    )
