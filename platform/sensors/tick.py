"""One evaluation of a sensor or of the schedule. The cursor is bronze's ledger, which outlives Dagster's own state."""

import time
from collections.abc import Sequence

import dagster as dg
from filelock import FileLock, Timeout

from assay.model.settings import Settings
from assay.research import digest
from assay.store.home import Home, write_file
from assay.watch import poll
from assay.watch.due import due

from ..assets.theses import take_in
from ..dbt_project import code_hash
from ..instance import close_dead_runs

_WORK_TAG = "assay/work"
_ATTEMPTS = 3
# By then a run that was asked for has shown up in the instance, or never will.
_LAUNCH_SECONDS = 120
_STATUS = dg.DagsterRunStatus
_UNDER_WAY = [_STATUS.QUEUED, _STATUS.NOT_STARTED, _STATUS.STARTING, _STATUS.STARTED]


def tick(
    home: Home, instance: dg.DagsterInstance, feeds: Sequence[str], seconds: float, patience: float
) -> dg.RunRequest | dg.SkipReason:
    settings = Settings.read(home.settings)
    try:
        polled = poll.poll(home, settings, feeds, seconds=seconds, patience=patience)
    except Timeout:
        return dg.SkipReason("Another pass over these sources is under way.")
    failures = polled.failures
    # Not at every tick, or a version would be kept of a thesis that somebody is halfway through editing.
    if feeds == poll.EVERYTHING:
        failures += [f"{broken['file']}: {broken['cause']}" for broken in take_in(home)]
    with FileLock(home.logs / "requested.lock"):
        decision = _decide(home, instance, settings)
    if feeds != [poll.INBOX]:
        failures += digest.deliver(home, settings)
    if isinstance(decision, dg.RunRequest):
        return decision
    told = [f"Failed: {failure}." for failure in failures] + [f"{source} {note}." for source, note in polled.notes]
    return dg.SkipReason(" ".join([decision, *told[:5]]))


def _decide(home: Home, instance: dg.DagsterInstance, settings: Settings) -> dg.RunRequest | str:
    close_dead_runs(instance)
    if poll.is_under_way(home) or instance.get_runs_count(dg.RunsFilter(statuses=_UNDER_WAY)):
        return "Files are still arriving, or a run is under way."
    if not (work := due(home, code_hash())):
        # A finding can fall due by the calendar alone, as when a label takes effect, and so can a flag on a thesis.
        digest.write(home, settings)
        return "Nothing new."
    attempt = instance.get_runs_count(dg.RunsFilter(tags={_WORK_TAG: work.key})) + 1
    if attempt > _ATTEMPTS:
        # The calendar does not wait for a run to be mended.
        digest.write(home, settings)
        return f"{_ATTEMPTS} runs have failed on the same work ({work.reason}). `assay refresh` tries again."
    # Dagster keeps run keys apart by sensor, so they must agree among themselves on who asks.
    key, requested = f"{work.key}-{attempt}", home.logs / "requested"
    if (
        requested.exists()
        and requested.read_text() == key
        and time.time() - requested.stat().st_mtime < _LAUNCH_SECONDS
    ):
        return "The run has been asked for."
    write_file(requested, key.encode())
    return dg.RunRequest(run_key=key, tags={_WORK_TAG: work.key, "assay/reason": work.reason})
