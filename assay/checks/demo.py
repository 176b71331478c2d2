"""The demo is the same everywhere, so any change in its results is a change in the code."""

import hashlib
import json
from collections.abc import Iterator
from importlib.resources import files
from typing import Any

from assay.checks.inspection import Inspection
from assay.model.checks import Failure
from assay.store import bronze

_COUNTED = ("documents", "financials", "semper_maior_metrics", "owners", "scores", "label_changes")
_AVERAGED = ("liquidity", "cash_runway_years", "burn_to_cap_ratio", "specialist_count")


def demo_matches_its_summary(inspection: Inspection) -> Iterator[Failure]:
    """With its own files and settings, the seed-42 demo gives the committed counts and tier means."""
    committed = json.loads(files("assay.checks").joinpath("demo_summary.json").read_bytes())
    if inspection.settings.demo_clock and committed["inputs"] == inputs(inspection):
        found = summary(inspection)
        for name in sorted(committed.keys() | found.keys()):
            if (expected := committed.get(name)) != (observed := found.get(name)):
                yield inspection.failure("demo_matches_its_summary", None, name, str(expected), str(observed))


def inputs(inspection: Inspection) -> str:
    ledger = sorted((sha256, len(entries)) for sha256, entries in bronze.ledger(inspection.home).items())
    settings = inspection.settings.model_dump_json(exclude_defaults=True, exclude={"workers"})
    return hashlib.sha256(f"{ledger}{settings}".encode()).hexdigest()[:16]


def summary(inspection: Inspection) -> dict[str, Any]:
    screen = "gold.semper_maior_metrics"
    means = (
        f"SELECT concat('mean {name} of ', ownership), round(avg({name}), 4) FROM {screen} GROUP BY ownership"
        for name in _AVERAGED
    )
    counts = [
        *(f"SELECT 'rows of {view}', count(*) FROM gold.{view}" for view in _COUNTED),
        *(
            f"SELECT concat('companies: ', {column}), count(*) FROM {screen} GROUP BY 1"
            for column in ("verdict", "ownership")
        ),
    ]
    found = {"inputs": inputs(inspection)}
    for queries in (counts, means):
        found |= sorted(inspection.con.execute(" UNION ALL ".join(queries)).fetchall())
    return found
