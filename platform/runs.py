"""Starting the pipeline, and the UI, on a store's own Dagster instance."""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NoReturn

import dagster as dg
from sqlalchemy.exc import OperationalError

from assay.model.metadata import Metadata
from assay.model.progress import Reporter
from assay.model.settings import Settings
from assay.store.faults import FAILURES, causes, turn
from assay.store.home import Home
from assay.store.intake import Intake
from assay.store.rulings import Rulings
from assay.watch.due import due
from assay.watch.poll import Download

from .assets.digest import tell
from .assets.exporting import keep_delta
from .assets.folders import update
from .assets.loading import Offer
from .assets.theses import take_in
from .dbt_project import code_hash
from .graph import JOB, build_definitions
from .instance import open_instance, process_tag
from .sensors import SCHEDULE_TIMEOUT


@dataclass(frozen=True)
class Outcome:
    run_id: str | None
    """None if there was nothing to do."""
    imported: int
    corrected: int
    unchanged: int
    rejected: list[dict[str, str]]
    held: list[dict[str, str]]
    """Files that wait in bronze for a decision on their source's schema."""
    quarantined: int
    """Rows of these files that await a decision."""
    notes: list[dict[str, str]]
    published: bool
    digest: str | None
    findings: int
    failures: list[str]
    """Requests that failed. The next pass makes them again."""
    thesis_flags: list[dict[str, Any]] = field(default_factory=list)
    """Those that no earlier digest has told."""


@dataclass(frozen=True)
class _Run:
    """What a run's assets said of their work."""

    run_id: str | None = None
    said: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)

    def of(self, asset: str, what: str, otherwise: Any) -> Any:
        return self.said.get(asset, {}).get(what, otherwise)


def run(
    home: Home,
    paths: list[Path] | None = None,
    catalogs: list[Path] | None = None,
    metadata: Metadata | None = None,
    reporter: Reporter | None = None,
) -> Outcome:
    """Import files, if any are named, and run the pipeline."""
    offer = Offer(
        paths=[str(path.absolute()) for path in paths or []],
        catalogs=[str(path.absolute()) for path in catalogs or []],
        metadata={name: str(value) for name, value in metadata or Metadata() if value is not None},
    )
    done = _execute(home, offer, reporter or Reporter())
    return _outcome(home, done, Intake(**done.said["bronze"]["intake"]), [])


def refresh(home: Home, download: Download, reporter: Reporter) -> Outcome:
    """Run the pipeline on what a pass brings, unless the snapshot already has it all."""
    broken = take_in(home)
    while download.is_alive() and not due(home, code_hash()):
        download.join(1)
    if due(home, code_hash()):
        done = _execute(home, Offer(), reporter, download)
    else:
        said = {"digest": tell(home, Settings.read(home.settings)), "research_folders": update(home)}
        done = _Run(said=said | {"delta_tables": keep_delta(home)})
    polled = download.result()
    outcome = _outcome(home, done, polled.intake, polled.failures, every_hold=True)
    notes = [{"file": source, "note": note} for source, note in polled.notes]
    return replace(outcome, notes=notes + outcome.notes, rejected=outcome.rejected + broken)


def _execute(home: Home, offer: Offer, reporter: Reporter, download: Download | None = None) -> _Run:
    Settings.read(home.settings)
    config = dg.RunConfig(ops={"bronze": offer}, loggers={"console": {"config": {"log_level": "CRITICAL"}}})
    with turn(home, reporter.progress), _unwrapped():
        reporter.progress("Loading the asset graph")
        job = build_definitions(home, reporter, download).resolve_job_def(JOB)
        with open_instance(home) as instance:
            result = job.execute_in_process(config, instance=instance, tags=process_tag())
    said = {
        event.asset_key.to_user_string(): {name: entry.value for name, entry in event.materialization.metadata.items()}
        for event in result.get_asset_materialization_events()
        if event.asset_key
    }
    # An export that failed has materialized nothing.
    for seen in result.asset_observations_for_node("delta_tables") if job.graph.has_node_named("delta_tables") else ():
        said["delta_tables"] = {name: entry.value for name, entry in seen.metadata.items()}
    return _Run(result.run_id, said)


@contextmanager
def _unwrapped() -> Iterator[None]:
    """Raise what went wrong, and not the wrapping that Dagster, SQLAlchemy or (for Ctrl-C) DuckDB gave it."""
    try:
        yield
    except (dg.DagsterError, dg.DagsterExecutionInterruptedError, OperationalError, RuntimeError) as error:
        for cause in causes(error):
            if isinstance(cause, KeyboardInterrupt | dg.DagsterExecutionInterruptedError):
                raise KeyboardInterrupt from None
        if plain := next((cause for cause in causes(error) if isinstance(cause, FAILURES)), None):
            raise plain from None
        raise


def _outcome(home: Home, done: _Run, intake: Intake, failures: list[str], *, every_hold: bool = False) -> Outcome:
    """An import answers for the files that it was given, and a refresh for every source."""
    offered = {*intake.admitted, *intake.new}
    held = {
        entry.file_id: {"file": intake.admitted.get(entry.file_id, entry.name), "cause": ruling.bar or ""}
        for entry, ruling in Rulings(home).held()
        if every_hold or entry.file_id in offered
    }
    failed = {
        file_id: cause for file_id, cause in done.of("files", "rejected", {}).items() if file_id in intake.admitted
    }
    rejected = [*intake.rejected, *((intake.admitted[file_id], cause) for file_id, cause in failed.items())]
    unread = failed.keys() | held.keys()
    return Outcome(
        run_id=done.run_id,
        imported=len(set(intake.new) - unread),
        corrected=len(set(intake.corrected) - unread),
        unchanged=len(intake.admitted.keys() - unread - {*intake.new, *intake.corrected}),
        rejected=[{"file": name, "cause": cause} for name, cause in rejected],
        held=list(held.values()),
        quarantined=sum(rows for file_id, rows in done.of("files", "quarantined", {}).items() if file_id in offered),
        notes=[
            {"file": name, "note": note}
            for file_id, name in intake.admitted.items()
            if file_id not in failed
            for note in done.of("files", "notes", {}).get(file_id, [])
        ]
        + done.of("research_folders", "notes", []),
        published=done.of("snapshot", "changed", False),
        digest=done.of("digest", "path", None),
        findings=done.of("digest", "dagster/row_count", 0),
        failures=failures + done.of("digest", "failures", []) + done.of("delta_tables", "failures", []),
        thesis_flags=done.of("digest", "thesis_flags", []),
    )


def serve(home: Home, port: int) -> NoReturn:
    """Become Dagster's UI and daemon, so that signals reach them directly."""
    build_definitions(home)
    home.inbox.mkdir(exist_ok=True)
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
    homes = {"ASSAY_HOME": str(home.root), "DAGSTER_HOME": str(home.dagster)}
    os.execve(sys.executable, command, {SCHEDULE_TIMEOUT: "3600"} | dict(os.environ) | homes)
