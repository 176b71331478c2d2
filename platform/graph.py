"""The one pipeline. The command line and the UI run these same assets."""

import threading
from datetime import timedelta

import dagster as dg

from assay.model.progress import Reporter
from assay.store.home import Home

from . import sensors
from .assets import derived, digest, exporting, folders, loading, publishing, searching, theses, views
from .dbt_project import DbtProject
from .resources import Store

JOB = "refresh"
# Each trading day brings prices, and so a run. A long weekend brings none.
FRESHNESS = dg.FreshnessPolicy.time_window(warn_window=timedelta(days=4, hours=12), fail_window=timedelta(days=7))


def build_definitions(
    home: Home, reporter: Reporter | None = None, download: threading.Thread | None = None
) -> dg.Definitions:
    """While a `download` lives, the run parses files as it brings them."""
    project = DbtProject.of(home)
    assets = [
        theses.theses,
        loading.bronze,
        loading.filings,
        loading.identity,
        *derived.assets(),
        *views.dbt_models(project),
        searching.search_index,
        publishing.snapshot(project),
        digest.digest,
        folders.research_folders,
        *exporting.assets(home),
    ]
    return dg.Definitions(
        assets=dg.map_asset_specs(lambda spec: dg.apply_freshness_policy(spec, FRESHNESS), assets),
        jobs=[
            dg.define_asset_job(JOB, description="Load what is new, recompute what depends on it, check and publish.")
        ],
        sensors=sensors.sensors(home, JOB),
        schedules=[sensors.nightly(home, JOB)],
        resources={
            "store": Store.at(home),
            "reporter": reporter or Reporter(),
            "download": download or threading.Thread(),
        },
        # DuckDB has one writer, and a step in a process of its own would cost two seconds.
        executor=dg.in_process_executor,
    )
