"""Starting the pipeline, and the UI, on a store's own Dagster instance."""

import os
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

import dagster as dg

from assay.model.metadata import Metadata
from assay.model.progress import Reporter
from assay.model.settings import Settings
from assay.store.home import Home
from assay.store.intake import Intake

from .assets.loading import Offer
from .graph import JOB, build_definitions
from .instance import open_instance


@dataclass(frozen=True)
class Outcome:
    run_id: str
    imported: int
    corrected: int
    unchanged: int
    rejected: list[dict[str, str]]
    notes: list[dict[str, str]]
    published: bool


def run(
    home: Home,
    paths: list[Path] | None = None,
    catalogs: list[Path] | None = None,
    metadata: Metadata | None = None,
    reporter: Reporter | None = None,
) -> Outcome:
    Settings.read(home.settings)
    offer = Offer(
        paths=[str(path.absolute()) for path in paths or []],
        catalogs=[str(path.absolute()) for path in catalogs or []],
        metadata=(metadata or Metadata()).model_dump(mode="json", exclude_none=True),
    )
    (reporter := reporter or Reporter()).progress("Loading the asset graph")
    config = dg.RunConfig(ops={"bronze": offer}, loggers={"console": {"config": {"log_level": "CRITICAL"}}})
    job = build_definitions(home, reporter).resolve_job_def(JOB)
    with open_instance(home) as instance:
        result = job.execute_in_process(config, instance=instance)
    said: dict[str, dict[str, Any]] = {
        event.asset_key.to_user_string(): {name: entry.value for name, entry in event.materialization.metadata.items()}
        for event in result.get_asset_materialization_events()
        if event.asset_key
    }
    intake, parse = Intake(**said["bronze"]["intake"]), said["files"]
    failed = {file_id: cause for file_id, cause in parse["rejected"].items() if file_id in intake.admitted}
    rejected = [*intake.rejected, *((intake.admitted[file_id], cause) for file_id, cause in failed.items())]
    return Outcome(
        run_id=result.run_id,
        imported=len(set(intake.new) - failed.keys()),
        corrected=len(set(intake.corrected) - failed.keys()),
        unchanged=len(intake.admitted.keys() - failed.keys() - {*intake.new, *intake.corrected}),
        rejected=[{"file": name, "cause": cause} for name, cause in rejected],
        notes=[
            {"file": name, "note": note}
            for file_id, name in intake.admitted.items()
            if file_id not in failed
            for note in parse["notes"].get(file_id, [])
        ],
        published=said["snapshot"]["changed"],
    )


def serve(home: Home, port: int) -> NoReturn:
    """Become Dagster's UI and daemon, so that signals reach them directly."""
    build_definitions(home)
    open_instance(home).dispose()
    os.chdir(home.dagster)
    command = [
        sys.executable,
        "-m",
        "dagster",
        "dev",
        "-m",
        "assay.platform.definitions",
        "-h",
        "127.0.0.1",
        "-p",
        str(port),
    ]
    os.execve(sys.executable, command, os.environ | {"ASSAY_HOME": str(home.root), "DAGSTER_HOME": str(home.dagster)})
