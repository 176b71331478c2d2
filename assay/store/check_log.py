"""The result of every check in every run. It lies outside the warehouse, so that a blocked run leaves its record."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from assay.model.checks import CheckResult, Failure
from assay.store.home import Home, write_file


def _folder(home: Home) -> Path:
    return home.logs / "checks"


def record(home: Home, results: list[CheckResult]) -> None:
    """Keep results of one run."""
    lines = "".join(result.model_dump_json() + "\n" for result in results)
    write_file(_folder(home) / f"{results[0].checked_at:%Y%m%dT%H%M%S%f}-{results[0].run_id}.jsonl", lines.encode())


def results(home: Home, run_id: str = "*") -> Iterator[CheckResult]:
    """Those of one run or of all, oldest first."""
    for path in sorted(_folder(home).glob(f"*-{run_id}.jsonl")):
        yield from map(CheckResult.model_validate_json, path.read_bytes().splitlines())


def standing_failures(home: Home, until: datetime | None = None) -> list[tuple[CheckResult, Failure]]:
    """A failure stands until a later run makes the same check of the same company."""
    standing: dict[str, list[tuple[CheckResult, Failure]]] = {}
    for result in results(home):
        if until and result.checked_at > until:
            break
        kept = []
        # A blocked run's work is done again in full, and what concerns no one company is checked in every run.
        if not result.blocking and result.companies is not None:
            rechecked = {None, *result.companies}
            kept = [each for each in standing.get(result.check, []) if each[1].company_key not in rechecked]
        standing[result.check] = kept + [(result, failure) for failure in result.failures]
    return [failure for failures in standing.values() for failure in failures]
