"""A store's own Dagster instance, which the command line, the daemon and the UI share."""

import os
import socket
import time

import dagster as dg
import psutil

from assay.store.faults import turn
from assay.store.home import Home, scratch, write_file

from .event_log import EventLog

_CONFIG = """\
telemetry:
  enabled: false
nux:
  enabled: false
concurrency:
  runs:
    max_concurrent_runs: 1
"""
# Dagster would send this process's output through files on the store's disk, and back through children that tail them.
_OWN_OUTPUT: dict[str, object] = {
    "compute_logs": {"module": "dagster._core.storage.noop_compute_log_manager", "class": "NoOpComputeLogManager"}
}
_PROCESS_TAG = "assay/process"
_STATUS = dg.DagsterRunStatus
# A run that the daemon launches says within seconds which process it is in.
_CLAIM_SECONDS = 600
# Neither a process's start nor a run's last change is known exactly.
_CLOCK_SECONDS = 5


def open_instance(home: Home) -> dg.DagsterInstance:
    if not (config := home.dagster / "dagster.yaml").exists():
        write_file(config, _CONFIG.encode())
    if not (home.dagster / "history").exists():
        _create_databases(home)
    events = {
        "module": EventLog.__module__,
        "class": EventLog.__name__,
        "config": {"base_dir": str(home.dagster / "history" / "runs")},
    }
    instance = dg.DagsterInstance.local_temp(str(home.dagster), overrides=_OWN_OUTPUT | {"event_log_storage": events})
    close_dead_runs(instance)
    return instance


def _create_databases(home: Home) -> None:
    """Aside, because Dagster takes a database that it did not finish for one of an old version."""
    with turn(home), scratch(home.dagster) as aside:
        dg.DagsterInstance.local_temp(str(aside)).dispose()
        for name in ("schedules", "history"):
            if not (home.dagster / name).exists():
                (aside / name).rename(home.dagster / name)


def process_tag() -> dict[str, str]:
    return {_PROCESS_TAG: f"{os.getpid()}@{socket.gethostname()}"}


def close_dead_runs(instance: dg.DagsterInstance) -> None:
    """A run that was killed still counts as running, and would hold the queue's only place for ever."""
    for record in instance.get_run_records(
        dg.RunsFilter(statuses=[_STATUS.NOT_STARTED, _STATUS.STARTING, _STATUS.STARTED])
    ):
        if _is_dead(record):
            instance.report_run_failed(record.dagster_run, "Its process was killed. The next run finishes the work.")


def _is_dead(record: dg.RunRecord) -> bool:
    pid, _, host = record.dagster_run.tags.get(_PROCESS_TAG, "").partition("@")
    changed = record.update_timestamp.timestamp()
    if not pid:
        return time.time() > changed + _CLAIM_SECONDS
    try:
        # After a restart, the number may be another process's.
        return host == socket.gethostname() and psutil.Process(int(pid)).create_time() > changed + _CLOCK_SECONDS
    except psutil.NoSuchProcess:
        return True
