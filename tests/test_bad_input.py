"""One import of many bad files and a few good ones. Each bad file is named with its cause."""

import gzip
import io
import json
import subprocess
import sys
import zipfile
from types import SimpleNamespace

import pytest
from fixtures import (
    CASH,
    companyfacts,
    fact,
    form_13f,
    holding,
    html,
    parse,
    quarterly_report,
    sql,
    submission,
    table_13f,
)

from assay.model.errors import Unreadable
from assay.model.metadata import Metadata
from assay.parsers import limits
from assay.store import intake
from assay.store.home import Home


def zipped(members, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", compression) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def halved(data):
    return data[: len(data) // 2]


def write(path, data):
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    return path


REPORT = quarterly_report("BAD")
PRICES = "ticker,date,close\nBAD,2025-12-01,10\n"
LAUGHS = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
EXPANDING = f"<!DOCTYPE informationTable [{LAUGHS}]>{table_13f(holding('BAD', issuer='&e9;'))}"
EXTERNAL = '<!DOCTYPE informationTable [<!ENTITY e SYSTEM "empty">]>' + table_13f(holding("BAD", issuer="&e;"))
ZEROS = bytes(16 * limits.MB)

BAD = {
    "empty": ("", "the file is empty"),
    "binary": (bytes(range(256)) * 4, "unknown format"),
    "other.csv": ("name,role\nAda Vale,chief financial officer\nBo Reed,head of research\n", "unknown format"),
    "other.json": ('{"hello": "world"}', "unknown format"),
    "other.xml": ("<feed><entry/></feed>", "unknown format"),
    "slides.pdf": (b"%PDF-1.7\n", "truncated PDF"),
    "packed.gz": (gzip.compress(PRICES.encode()), "gzip"),
    "refusal.htm": ("<html><title>Request Rate Threshold Exceeded</title></html>", "EDGAR's refusal page"),
    "404.htm": ("<html><title>404 Not Found</title><p>No such page</p></html>", "a server's error page"),
    "cut.htm": (halved(REPORT), "truncated HTML"),
    "cut.json": (halved(companyfacts("BAD", fact(CASH, "2025-09-30", 1, "2025-11-05")).read()), "truncated"),
    "cut.xml": (halved(table_13f(holding("BAD"))), "truncated or malformed XML"),
    "cut.txt": (halved(form_13f(1, holding("BAD"))), "truncated submission"),
    "cut.csv": (f"{PRICES}BAD,2025-12", "truncated: line 3"),
    "cut.zip": (halved(zipped({"report.htm": REPORT})), "truncated or damaged zip"),
    "cut.parquet": (b"PAR1" + bytes(64), "truncated or damaged Parquet"),
    "damaged.xlsx": (zipped({"xl/workbook.xml": "<workbook"}), "damaged workbook"),
    "not-a-number.csv": (f"{PRICES}BAD,2025-12-02,ten\nBAD,2025-12-03,ten\n", "line 3"),
    "wrong-shape.json": ('{"cik": 1, "entityName": "Bad", "facts": {"us-gaap": 7}}', "malformed"),
    "deep.json": ("[" * 100_000, "malformed JSON"),
    "deep.htm": (html("<div>" * 5000 + "text"), "nested too deeply"),
    "anonymous.xml": (table_13f(holding("BAD")), "does not say whose it is"),
    "entities.xml": (EXPANDING, "XML entities"),
    "entities-external.xml": (EXTERNAL, "XML entities"),
    "entities.htm": (f"<!DOCTYPE html [{LAUGHS}]>{html('<p>&e9;</p>')}", "XML entities"),
    "entities-late.txt": (
        submission("13F-HR", 1, "2025-09-30", "2025-11-14", ("13F-HR", " " * 9000), ("INFORMATION TABLE", EXPANDING)),
        "XML entities",
    ),
    "entities-utf16.xml": (EXPANDING.encode("utf-16"), "XML entities"),
    "bomb.zip": (zipped({"zeros.csv": ZEROS}), "zip bomb"),
    "bomb.xlsx": (zipped({"xl/workbook.xml": "<workbook/>", "xl/sharedStrings.xml": ZEROS}), "zip bomb"),
}
CAUSES = {name: cause for name, (_, cause) in BAD.items()} | {
    "oversized.htm": "too large: 257 MB, and the limit is 256 MB",
    "dangling": "cannot be read: No such file",
    "missing.htm": "cannot be read: No such file",
    "unlisted.htm": "cannot be read: No such file",
    "catalog.csv": "line 4",
    "mixed.zip/inner.zip": "a zip inside a zip",
    "mixed.zip/flipped.csv": "damaged or encrypted zip member",
}


@pytest.fixture(scope="module")
def imported(new_home, tmp_path_factory):
    home, root = new_home(), tmp_path_factory.mktemp("offered")
    (folder := root / "files").mkdir()
    for name, (data, _) in BAD.items():
        write(folder / name, data)
    with (folder / "oversized.htm").open("wb") as sparse:
        sparse.truncate(limits.FILE_BYTES + limits.MB)
    (folder / "dangling").symlink_to(root / "nowhere")
    members = {
        "flipped.csv": "these bytes",
        "inner.zip": zipped({"prices.csv": PRICES}),
        "../../escape.htm": quarterly_report("ZIPPED"),
    }
    write(folder / "mixed.zip", zipped(members, zipfile.ZIP_STORED).replace(b"these bytes", b"other bytes"))
    write(folder / "good-but-misnamed.pdf", quarterly_report("LOOSE"))
    write(folder / ".DS_Store", b"\0")
    write(root / "listed.htm", quarterly_report("LISTED"))
    rows = "path,published\nunlisted.htm,2025-11-05\nlisted.htm,2025-11-05\nlisted.htm,someday\n"
    arguments = [folder, root / "missing.htm", "--catalog", write(root / "catalog.csv", rows), "--home", home.root]
    done = subprocess.run(
        [sys.executable, "-m", "assay", "import", *arguments, "--json"], capture_output=True, text=True
    )
    assert "Traceback" not in done.stderr
    outcome = json.loads(done.stdout)
    rejected = {row["file"].removeprefix(f"{root}/").removeprefix("files/"): row for row in outcome["rejected"]}
    return SimpleNamespace(home=home, root=root, done=done, outcome=outcome, rejected=rejected)


@pytest.mark.parametrize("name", CAUSES)
def test_a_bad_file_is_named_with_its_cause(imported, name):
    rejection = imported.rejected[name]
    assert CAUSES[name] in rejection["cause"]
    assert f"rejected: {rejection['file']}: {rejection['cause']}" in imported.done.stderr


def test_the_exit_is_1_and_only_the_bad_files_are_rejected(imported):
    assert imported.done.returncode == 1
    assert imported.rejected.keys() == CAUSES.keys()


def test_the_other_files_still_load(imported):
    assert (imported.outcome["imported"], imported.outcome["published"]) == (3, True)
    loaded = sql(imported.home, "SELECT ticker FROM gold.financials WHERE measure = 'liquidity' ORDER BY 1")
    assert [row["ticker"] for row in loaded] == ["LISTED", "LOOSE", "ZIPPED"]


def test_no_part_of_a_rejected_file_is_published(imported):
    assert len(sql(imported.home, "FROM gold.documents")) == 3
    assert sql(imported.home, "FROM gold.companies WHERE ticker = 'BAD'") == []


@pytest.mark.slow
def test_a_file_that_failed_its_parse_is_rejected_again_when_it_is_offered_again(imported, new_home, cli):
    path = imported.root / "files" / "cut.htm"
    code, out, err = cli("import", path, "--home", new_home(imported.home).root)
    assert (code, out) == (1, "Files: 1 rejected. Nothing new to publish.\n")
    assert [line for line in err.splitlines() if line.startswith("rejected")] == [
        f"rejected: {path}: truncated HTML: it has no closing </html>"
    ]


@pytest.mark.parametrize(
    ("limit", "cause"),
    [
        ("ARCHIVE_MEMBERS", "too large: the zip has 2 members"),
        ("ARCHIVE_BYTES", "too large: the zip unpacks to"),
        ("FILE_BYTES", "too large"),
    ],
)
def test_a_zip_past_a_limit_is_not_unpacked(tmp_path, monkeypatch, limit, cause):
    monkeypatch.setattr(limits, limit, 1)
    home, path = Home(tmp_path / "store"), write(tmp_path / "two.zip", zipped({"a.htm": REPORT, "b.csv": PRICES}))
    outcome = intake.admit(home, intake.arrivals(home, [path], [], Metadata()))
    assert not outcome.admitted
    assert {said[: len(cause)] for _, said in outcome.rejected} == {cause}


@pytest.mark.parametrize("limit", ["TABLE_ROWS", "TABLE_CELLS"])
def test_a_table_past_a_limit_is_refused(monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 5)
    with pytest.raises(Unreadable, match="too large"):
        parse(PRICES + "".join(f"BAD,2025-12-0{day},10\n" for day in range(2, 9)))
