"""What starts runs by itself. Each tick brings files into bronze, and asks for a run only if one has work."""

import os

import dagster as dg

from assay.model.settings import Settings
from assay.store.home import Home
from assay.watch.poll import EVERYTHING, INBOX

from .tick import tick

# Dagster gives an evaluation a minute, unless its environment says otherwise.
_TICK_SECONDS = 40
_INBOX_EVERY = 15
SCHEDULE_TIMEOUT = "DAGSTER_SCHEDULE_GRPC_TIMEOUT_SECONDS"

_SENSORS = {
    "filings": (["filings", "facts", "holdings"], "New filings of the watched companies, and the specialists' 13Fs."),
    "labels": (["labels"], "New versions of the watched drugs' labels."),
    "trials": (["ctgov"], "New and updated studies of the watched companies and drugs."),
    "inbox": ([INBOX], "Files put in the store's inbox folder."),
}


def sensors(home: Home, job: str) -> list[dg.SensorDefinition]:
    every = int(Settings.read(home.settings).sources.poll_seconds)

    def sensor(name: str, feeds: list[str], description: str) -> dg.SensorDefinition:
        @dg.sensor(
            name=f"{name}_sensor",
            description=description,
            job_name=job,
            minimum_interval_seconds=min(every, _INBOX_EVERY) if feeds == [INBOX] else every,
            default_status=dg.DefaultSensorStatus.RUNNING,
        )
        def watch(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
            return tick(home, context.instance, feeds, _TICK_SECONDS, patience=1)

        return watch

    return [sensor(name, *watching) for name, watching in _SENSORS.items()]


def nightly(home: Home, job: str) -> dg.ScheduleDefinition:
    # EDGAR accepts filings until 22:00.
    @dg.schedule(
        "30 22 * * *",
        execution_timezone="America/New_York",
        job_name=job,
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )
    def nightly(context: dg.ScheduleEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        """One pass over every source, with the day's closing prices."""
        allowed = float(os.environ.get(SCHEDULE_TIMEOUT, 60))
        return tick(home, context.instance, EVERYTHING, allowed * 2 / 3, patience=allowed / 6)

    return nightly
