"""A store's own Dagster instance, which the command line, the daemon and the UI share."""

import os
import socket

import dagster as dg
import psutil

from assay.store.home import Home, write_file

_CONFIG = """\
telemetry:
  enabled: false
nux:
  enabled: false
concurrency:
  runs:
    max_concurrent_runs: 1
"""
_PROCESS_TAG = "assay/process"


def open_instance(home: Home) -> dg.DagsterInstance:
    if not (config := home.dagster / "dagster.yaml").exists():
        write_file(config, _CONFIG.encode())
    instance = dg.DagsterInstance.from_config(str(home.dagster))
    close_dead_runs(instance)
    return instance


def claim(instance: dg.DagsterInstance, run_id: str) -> None:
    instance.add_run_tags(run_id, {_PROCESS_TAG: f"{os.getpid()}@{socket.gethostname()}"})


def close_dead_runs(instance: dg.DagsterInstance) -> None:
    """A run that was killed still counts as running, and would hold the queue's only place for ever."""
    for run in instance.get_runs(dg.RunsFilter(statuses=[dg.DagsterRunStatus.STARTED])):
        pid, _, host = run.tags.get(_PROCESS_TAG, "").partition("@")
        if host == socket.gethostname() and not psutil.pid_exists(int(pid)):
            instance.report_run_failed(run, "Its process was killed. The next run finishes the work.")
