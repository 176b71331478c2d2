"""A trace with its evidence, in a zip that needs no Assay to read or to check."""

import hashlib
import re
from collections.abc import Iterator
from html import escape
from pathlib import Path
from urllib.parse import quote
from zipfile import ZIP_DEFLATED, ZipFile

from pydantic_core import to_json

from assay.evidence import gate
from assay.model.errors import AssayError
from assay.model.locator import FILE_ID_LENGTH, Locator
from assay.store import bronze, check_log
from assay.store.snapshot import Row, Snapshot

_LONGEST_NAME = 80

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
  body {{ font: 15px/1.5 system-ui, sans-serif; max-width: 76em; margin: 2em auto; padding: 0 1em }}
  pre {{ white-space: pre-wrap; overflow-wrap: anywhere }}
  td {{ padding-right: 2em; vertical-align: top }}
</style>
<h1>{title}</h1>
<pre>{words}</pre>
<h2>Files</h2>
<p>In this folder, <code>sha256sum -c SHA256SUMS</code> checks them all.</p>
<table>
{rows}
</table>
</html>
"""


def write_bundle(snapshot: Snapshot, traced: Row, words: str, path: Path) -> None:
    """`words` is the trace as a person reads it."""
    try:
        archive = ZipFile(path, "x", ZIP_DEFLATED)
    except FileExistsError:
        raise AssayError(f"{path} exists, and a bundle replaces nothing. Choose another name") from None
    sums, contents = [], {}

    def add(name: str, data: bytes) -> None:
        archive.writestr(name, data)
        sums.append(f"{hashlib.sha256(data).hexdigest()}  {name}\n")

    try:
        with archive:
            for name, description, data in _evidence(snapshot, traced):
                add(name, data)
                contents[name] = description
            add("index.html", _page(traced["number"], words, contents).encode())
            archive.writestr("SHA256SUMS", "".join(sums))
    except BaseException:
        path.unlink()
        raise


def _evidence(snapshot: Snapshot, traced: Row) -> Iterator[tuple[str, str, bytes]]:
    """Each member's name, description and bytes."""
    yield "trace.json", "The trace above, as data.", to_json(traced, indent=2)
    for source in traced["sources"]:
        for locator in map(Locator.parse, source["locators"]):
            document, passage = gate.read(snapshot, locator)
            name = f"pages/{locator.doc_id}-{quote(locator.part, safe='')}.txt"
            yield name, gate.citation(document, passage), passage.text.encode()
    # A filing and its exhibits can be one file.
    files = {source["sha256"]: source for source in traced["sources"]}
    for sha256, source in files.items():
        plain = re.sub(r"[^A-Za-z0-9.]+", "-", source["name"])[-_LONGEST_NAME:].strip(".-")
        name = f"raw/{sha256[:FILE_ID_LENGTH]}-{plain}"
        yield name, f"{source['name']}, byte for byte as it was retrieved.", bronze.get(snapshot.home, sha256)
    entries = [entry for source in files.values() for entry in source["ledger"]]
    yield "ledger.json", "How and when each raw file came, and what was said of it.", to_json(entries, indent=2)
    # A snapshot records no setting of the outside services, which hold the keys.
    yield "settings.json", "The settings in force.", to_json(snapshot.settings, indent=2)
    results = list(check_log.results(snapshot.home, traced["run"]["run_id"]))
    yield "checks.json", "Every check of the run that published the number.", to_json(results, indent=2)


def _page(number: Row, words: str, contents: dict[str, str]) -> str:
    rows = (
        f'<tr><td><a href="{quote(name)}">{escape(name)}</a></td><td>{escape(description)}</td></tr>'
        for name, description in contents.items()
    )
    title = f"{number['ticker'] or number['company']}: {number['name']} as of {number['as_of']}"
    return _PAGE.format(title=escape(title), words=escape(words), rows="\n".join(rows))
