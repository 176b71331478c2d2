"""Fifty fictional companies, written as files in the real formats so that they take the same path as real data."""

import csv
import io
from collections.abc import Iterable, Iterator
from pathlib import Path

from assay.demo import datasets, filings, labels, pipeline
from assay.demo.universe import FUNDS, TODAY, DemoFile, universe
from assay.model.errors import AssayError
from assay.model.metadata import Metadata
from assay.model.settings import Settings
from assay.store import bronze
from assay.store.home import Home, write_file


def demo_files() -> Iterator[DemoFile]:
    companies = universe()
    for company in companies:
        yield from filings.reports(company)
        yield datasets.companyfacts(company)
    yield from datasets.market_files(companies)
    yield from datasets.holdings_reports(companies)
    yield from labels.labels(companies)
    yield from pipeline.pipeline_files(companies)


def write_demo(home: Home, files: Iterable[DemoFile] | None = None) -> Path:
    """Make `home` the demo's store, and write all of its files, or those given, into it. Returns their catalog."""
    if not Settings.read(home.settings).demo_clock:
        if home.settings.exists() or bronze.ledger(home):
            raise AssayError(f"{home.root} is a real store, which synthetic documents never enter. Give another --home")
        roster = ", ".join(str(int(cik)) for cik in FUNDS)
        write_file(home.settings, f"demo_clock = {TODAY}\nspecialists = [{roster}]\n".encode())
    folder = home.root / "demo-files"
    catalog = io.StringIO()
    writer = csv.DictWriter(catalog, ["path", *Metadata.model_fields], lineterminator="\n")
    writer.writeheader()
    for name, text, metadata in files or demo_files():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
        writer.writerow({"path": name, **metadata.model_dump()})
    write_file(folder / "catalog.csv", catalog.getvalue().encode())
    return folder / "catalog.csv"
