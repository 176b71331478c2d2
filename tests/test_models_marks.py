"""How a file comes to be confidential, and stays so."""

import json
from zipfile import ZipFile

import pytest
from fixtures import html

from assay.evidence.models.confidential import marked_files
from assay.model.metadata import Metadata
from assay.store import bronze, intake
from assay.store.home import Home
from assay.watch import inbox


@pytest.fixture
def bare(tmp_path):
    return Home(tmp_path / "store")


@pytest.fixture
def folder(tmp_path):
    (made := tmp_path / "files").mkdir()
    for name in "ab":
        (made / f"{name}.htm").write_text(html(f"<p>Note {name}</p>"))
    return made


def marked(home):
    return sorted(entry.name for entry in marked_files(home))


def load(home, folder, catalog=None, **given):
    (path := folder.parent / "catalog.csv").write_bytes((catalog or "").encode("utf-8-sig"))
    return intake.admit(home, intake.arrivals(home, [folder], [path] if catalog else [], Metadata(**given)))


@pytest.mark.parametrize(
    ("header", "yes", "no"),
    [
        ("confidential", "yes", "no"),
        ("Confidential?", " Y ", "N"),
        ("CONFIDENTIAL", "TRUE", "FALSE"),
        ("Is confidential", "1", "0"),
        ("confidential", "x", ""),
        ("Confidentiality", "Confidential", "Public"),
    ],
)
def test_a_catalog_marks_as_people_type(bare, folder, header, yes, no):
    outcome = load(bare, folder, f"Path;{header}\r\nfiles\\a.htm;{yes}\r\nfiles/b.htm;{no}\r\n")
    assert (outcome.rejected, marked(bare)) == ([], ["a.htm"])


@pytest.mark.parametrize(
    ("catalog", "cause"),
    [
        ("path,confidential\nfiles/a.htm,maybe", "line 2: confidential is 'maybe'. Write yes or no"),
        ("path,confidential\nfiles/a.htm,#N/A", "Write yes or no"),
        ("path,published,confidential\nfiles/a.htm,soon,yes", "soon"),
        ("path,company,confidential\nfiles/a.htm,Acme,,yes", "more cells than the header"),
        ("path,Confidental\nfiles/a.htm,yes", "'Confidental' would mark nothing"),
        ("path,Confidential (Y/N)\nfiles/a.htm,Y", "would mark nothing"),
    ],
)
def test_a_faulty_row_is_named_and_its_file_never_arrives_unmarked(bare, folder, catalog, cause):
    [(_, said)] = load(bare, folder, catalog).rejected
    assert (cause in said, marked(bare)) == (True, ["a.htm"])


def test_a_mark_stands_until_a_person_lifts_it(bare, folder):
    load(bare, folder, ticker="ACME", confidential=True)
    load(bare, folder)
    load(bare, folder, "path,ticker,confidential\nfiles/a.htm,BOLT,")
    intake.withdraw(bare, str(folder / "b.htm"), "wrong")
    intake.admit(bare, intake.arrivals(bare, [folder], [], Metadata(confidential=False)), feed="inbox")
    assert marked(bare) == ["a.htm", "b.htm"]
    load(bare, folder, "path,confidential\nfiles/a.htm,no")
    assert marked(bare) == ["b.htm"]


def test_within_one_import_yes_wins(bare, folder):
    load(bare, folder, "path,confidential\nfiles/a.htm,yes\nfiles,no")
    assert marked(bare) == ["a.htm"]
    load(bare, folder, "path,confidential\nfiles,no", confidential=True)
    assert marked(bare) == ["a.htm", "b.htm"]


def test_no_is_no_correction_of_an_unmarked_file(bare, folder):
    load(bare, folder)
    assert load(bare, folder, confidential=False).corrected == []


def test_the_inbox_marks_what_is_in_its_confidential_folder_or_in_an_earlier_catalog(bare, monkeypatch):
    monkeypatch.setattr(inbox, "SETTLE_SECONDS", 0)
    (private := bare.inbox / "Confidential").mkdir(parents=True)
    (bare.inbox / "list.csv").write_text("path,confidential\nlate.htm,perhaps\n")
    with ZipFile(private / "room.zip", "w") as archive:
        archive.writestr("deck.htm", html("<p>Deck</p>"))
    inbox.take_in(bare)
    for name in ("late", "open"):
        (bare.inbox / f"{name}.htm").write_text(html(f"<p>{name}</p>"))
    inbox.take_in(bare)
    assert (marked(bare), len(bronze.ledger(bare))) == (["deck.htm", "late.htm"], 3)


@pytest.mark.slow
def test_the_flags_of_import_set_and_lift_the_mark(cli, home, folder):
    assert cli("import", folder, "--confidential", "--published", "2025-11-05", "--home", home.root).code == 0
    assert cli("import", folder / "a.htm", "--not-confidential", "--home", home.root).code == 0
    shown = json.loads(cli("models", "--json", "--home", home.root).out)
    assert [row["name"] for row in shown["confidential"]] == ["b.htm"]
