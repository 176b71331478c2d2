"""Cited, point-in-time metrics for biotech and pharma investors.

What this module exports is the Python API. Everything else is internal and may change.
"""

import os
import sys
from datetime import date

from assay.model import time
from assay.model.errors import AssayError
from assay.research.reader import Reader
from assay.store.home import Home
from assay.store.snapshot import Snapshot

__all__ = ["AssayError", "Reader", "open"]

# Great Expectations imports pyspark's Connect client. Where the main module has no file, as in `python -c` and in the
# workers of Dagster and of pytest, that client takes itself for a doctest and exits with 0. Hidden, it is done without.
if not hasattr(sys.modules["__main__"], "__file__") and not hasattr(sys, "ps1"):
    sys.modules.setdefault("pyspark.sql.connect", None)  # type: ignore[arg-type]


def open(
    home: str | os.PathLike[str] | None = None, as_of: date | str | None = None, known_at: date | str | None = None
) -> Reader:
    """Read a store (by default ASSAY_HOME) as the world could know it on `as_of`, and as it was held at `known_at`."""
    return Reader(
        Snapshot(Home.at(home), time.as_date(as_of) if as_of else None, time.as_moment(known_at) if known_at else None)
    )
