"""`assay export folders`, and its updates."""

import json
import re
import shutil
from datetime import date
from pathlib import Path

import pytest
from fixtures import file, ingest, ingest_all, quarterly_report, quote
from markdown_it import MarkdownIt
from study_files import NCT, study

from assay.evidence.sentences import Gate
from assay.model.errors import AssayError
from assay.model.sentences import Sentence, Source
from assay.model.time import new_york_date, now
from assay.research import markdown
from assay.research.folders import drafts, files, names, remembered
from assay.research.folders.exporting import export
from assay.research.folders.files import Owner
from assay.research.folders.subjects import Selection, Subject
from assay.store.snapshot import Snapshot

DAY = date(2026, 1, 5)
HOSTILE = "<script>x</script> ![a](http://e.example/a) | *b* `c` &amp; _d_"
SUMMARY = "companies/AAA/filing-summary.md"
PAGE = "companies/AAA/findings.md"


@pytest.fixture(scope="module")
def store(new_home):
    """AAA and BBB each test a VEGFR inhibitor in kidney cancer."""
    rival = json.dumps(study(nct_id="NCT09000002", ticker="BBB")).replace("Zelvatinib", "Corvatinib")
    ingest_all(
        home := new_home(),
        *(file(quarterly_report(ticker), published="2025-11-05") for ticker in ("AAA", "BBB")),
        quote("AAA", "2026-01-02", 310),
        file(json.dumps(study())),
        file(rival.replace("in Kidney Cancer", HOSTILE)),
    )
    return home


def exported(home, root, day=DAY):
    with Snapshot(home, day) as snapshot:
        return export(snapshot, root, Selection())


@pytest.fixture(scope="module")
def first(store, tmp_path_factory):
    exported(store, root := tmp_path_factory.mktemp("folders"))
    return root


@pytest.fixture
def root(first, tmp_path):
    return Path(shutil.copytree(first, tmp_path / "research"))


def contents(root):
    return {str(path.relative_to(root)): path.read_bytes() for path in root.rglob("*") if path.is_file()}


def claims(root):
    return [line for path in root.glob("*/*/*.md") for line in path.read_text().splitlines() if line.startswith("- ")]


def test_a_folder_tells_of_filings_trials_and_rivals(first):
    assert re.search(
        r"Liquidity was \\\$151.0M on 2025-09-30. \(derived: .*p. F-1 `\w+#p2`", (first / SUMMARY).read_text()
    )
    assert "Enrollment 300 (estimated)" in (first / "companies/AAA/clinical-data.md").read_text()
    [drug] = first.glob("drugs/[Zz]elvatinib")
    assert "corvatinib, bbb fictional bio, vegfr inhibitor" in (drug / "competitive-landscape.md").read_text().lower()
    assert NCT in (first / "comparison.md").read_text()
    links = re.findall(r"\]\((.+?)\)", (first / "index.md").read_text())
    assert {*links, "index.md", str(files.MANIFEST)} == contents(first).keys()


def test_every_claim_is_cited_on_its_own_line(first):
    assert len(claims(first)) > 20
    assert [line for line in claims(first) if not re.search(r" \(\w+: .+ `[\w-]+#[pr].+`\)$", line)] == []


def test_the_metadata_says_how_fresh_each_source_is_and_what_is_missing(first):
    metadata = json.loads((first / "companies/AAA/metadata.json").read_text())
    assert metadata["files"]["filing-summary.md"]["newest"] == {"filing": "2025-11-05", "quotes": "2026-01-02"}
    assert metadata["newest_source"] == "2025-11-05"
    assert {"not_covered", "not_found"} == {gap["status"] for gap in metadata["gaps"]}
    for folder in first.glob("*/*/"):
        metadata = json.loads((folder / "metadata.json").read_text())
        assert {path.name for path in folder.glob("*.md")} == metadata["files"].keys()
        assert len(metadata["files"] | metadata["missing"]) == 4


def test_a_documents_words_stay_words(first):
    page = MarkdownIt("gfm-like", {"linkify": False}).render((first / "companies/BBB/clinical-data.md").read_text())
    assert "&lt;script&gt;x&lt;/script&gt; ![a](http://e.example/a) | *b* `c` &amp;amp; _d_" in page


def test_escaping_spares_what_a_person_would_grep_for():
    assert markdown.escaped("R&D, p<0.001, ACTIVE_ARM") == "R&D, p<0.001, ACTIVE_ARM"
    assert markdown.escaped("a\x1b[2J\u202eb\n# c &#60;") == "a \\[2J b \\# c \\&\\#60;"


def test_a_sentence_that_fails_the_gate_is_left_out_and_counted(store, root, monkeypatch):
    def invented(document):
        return Sentence(text="It sold $987 million.", sources=(Source(locator=f"{document['doc_id']}#p1"),))

    monkeypatch.setattr(drafts, "_published", invented)
    exported(store, root)
    assert "987" not in (text := (root / SUMMARY).read_text())
    assert "left out: 1." in text


def test_a_later_day_with_no_news_changes_only_the_index(store, root, monkeypatch):
    monkeypatch.setattr(Gate, "judge", lambda *_: pytest.fail("a folder was redone"))
    done = exported(store, root, date(2026, 1, 6))
    assert (done.redone, done.written, done.removed) == (0, ["index.md"], [])


def test_new_data_redoes_only_its_company(store, new_home, root):
    ingest(home := new_home(store), quote("BBB", "2026-01-02", 5000))
    done = exported(home, root)
    assert done.redone == 1
    assert done.written == ["companies/BBB/filing-summary.md", "companies/BBB/metadata.json"]


def test_an_earlier_day_removes_what_was_not_yet_known_and_spares_notes(store, root):
    (root / "companies/AAA/notes.md").write_text("mine")
    (root / SUMMARY).write_text("edited")
    done = exported(store, root, date(2020, 1, 1))
    assert contents(root / "companies") == {"AAA/notes.md": b"mine", "AAA/filing-summary.md": b"edited"}
    assert ([each["file"] for each in done.kept], done.left) == ([SUMMARY], ["companies/AAA"])
    assert not (root / "companies/BBB").exists()


def test_a_deleted_file_comes_back_and_an_edited_one_is_reported(store, first, root):
    (root / SUMMARY).unlink()
    (edited := root / "companies/BBB/clinical-data.md").write_text("edited")
    done = exported(store, root)
    assert (done.written, edited.read_text()) == ([SUMMARY], "edited")
    assert (root / SUMMARY).read_bytes() == (first / SUMMARY).read_bytes()
    assert "it was edited" in done.notes()[0]["note"]


def apply(root, wanted):
    with files.opened(root) as tree:
        return tree.apply(wanted, set(), {})


def test_a_persons_file_of_the_same_name_is_never_replaced_or_removed(tmp_path):
    (tmp_path / "index.md").write_text("mine")
    for _ in range(2):
        assert "not Assay's" in apply(tmp_path, {"index.md": b"new"}).kept["index.md"]
    apply(tmp_path, {})
    assert (tmp_path / "index.md").read_text() == "mine"


@pytest.mark.parametrize("linked", ["companies", "companies/AAA", PAGE])
@pytest.mark.parametrize("wanted", [{PAGE: b"new"}, {}])
def test_nothing_is_written_or_removed_through_a_link(tmp_path, linked, wanted):
    apply(root := tmp_path / "root", {PAGE: b"old"})
    (root / linked).rename(tmp_path / "outside")
    (root / linked).symlink_to(tmp_path / "outside")
    assert "symbolic link" in apply(root, wanted).kept[PAGE]
    assert ((root / linked).is_symlink(), (root / PAGE).read_bytes()) == (True, b"old")


@pytest.mark.parametrize("manifest", ["{", json.dumps({"files": {"../notes.md": [files.sha256(b"mine")]}})])
def test_a_damaged_manifest_stops_the_export(tmp_path, manifest):
    apply(root := tmp_path / "root", {})
    (tmp_path / "notes.md").write_text("mine")
    (root / files.MANIFEST).write_text(manifest)
    with pytest.raises(AssayError, match="is damaged"):
        apply(root, {})
    assert (tmp_path / "notes.md").exists()


@pytest.mark.parametrize("renames", range(4))
def test_an_interrupted_export_still_knows_its_own_files(tmp_path, monkeypatch, renames):
    apply(tmp_path, {PAGE: b"old"})
    replace, left = Path.replace, iter(range(renames))

    def dying(path, target):
        if next(left, None) is None:
            raise KeyboardInterrupt
        replace(path, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", dying)
        apply(tmp_path, {PAGE: b"new", "index.md": b"new"})
    assert (tmp_path / PAGE).read_bytes() in (b"old", b"new")
    assert apply(tmp_path, {PAGE: b"newer"}).kept == {}
    assert contents(tmp_path).keys() == {PAGE, str(files.MANIFEST)}


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("../../etc", "etc"),
        ("a/b\\c:d.", "a-b-c-d"),
        ("NUL", "NUL-1"),
        ("com1.", "com1-1"),
        ("Médicis", "Medicis"),
        ("百济", "unnamed"),
        ("-" + "x" * 300, "x" * 60),
    ],
)
def test_a_name_is_safe_on_every_system(text, name):
    assert names.file_name(text) == name


def company(key, ticker, *earlier):
    return Subject("companies", key, ticker, ticker, [ticker], frozenset([ticker, *earlier]))


def test_names_that_differ_only_in_case_get_folders_of_their_own():
    assert list(names.place([company("1", "Abc"), company("2", "ABC")], {}, {"1", "2"})) == [
        "companies/Abc",
        "companies/ABC-2",
    ]


@pytest.mark.parametrize(
    ("subject", "keys", "folder"),
    [
        pytest.param(company("1", "NEW"), {"1"}, "companies/OLD", id="renamed"),
        pytest.param(company("2", "NEW", "OLD"), {"2"}, "companies/OLD", id="given a CIK"),
        pytest.param(company("2", "OLD"), {"1", "2"}, "companies/OLD-2", id="another takes the ticker"),
    ],
)
def test_a_folder_stays_with_its_company(subject, keys, folder):
    assert list(names.place([subject], {"companies/OLD": Owner(key="1", names=["OLD"])}, keys)) == [folder]


def test_the_command_remembers_a_narrowed_folder_until_it_is_stopped(cli, store, new_home, tmp_path):
    home = new_home(store)
    command = "export", "folders", tmp_path, "--home", home.root
    assert json.loads(cli(*command, "--company", "bbb", "--json").out)["remembered"]
    assert home.settings_hash == store.settings_hash
    [done], notes = remembered.update(home)
    assert (done.written, notes) == ([], [])
    assert sorted(path.name.lower() for path in tmp_path.glob("*/*/")) == ["bbb", "corvatinib"]
    assert NCT not in (tmp_path / "comparison.md").read_text()
    assert [cli(*command, "--stop").code for _ in range(2)] == [0, 1]
    assert remembered.update(home) == ([], [])


@pytest.mark.parametrize("flag", ["--as-of", "--known-at"])
def test_no_refresh_overwrites_an_export_of_another_day(cli, store, new_home, tmp_path, flag):
    (home := new_home(store)).folders.write_text(json.dumps({str(tmp_path): {}}))
    done = cli("export", "folders", tmp_path, "--home", home.root, flag, "2020-01-01")
    assert (done.code, "No refresh will update it" in done.out) == (0, True)
    assert remembered.update(home) == ([], [])


@pytest.mark.parametrize("flag", ["--company", "--drug"])
def test_an_unknown_name_writes_nothing(cli, store, tmp_path, flag):
    done = cli("export", "folders", tmp_path / "new", "--home", store.root, flag, "nosuch")
    assert (done.code, "'nosuch' is in this store" in done.err, (tmp_path / "new").exists()) == (1, True, False)


def test_a_folder_that_is_gone_or_unwritable_only_warns(store, new_home, root, tmp_path):
    (root / files.MANIFEST).with_name("partial").mkdir()
    (root / SUMMARY).unlink()
    (home := new_home(store)).folders.write_text(json.dumps({str(tmp_path / "gone"): {}, str(root): {}}))
    exports, notes = remembered.update(home)
    assert (exports, [note["note"][:15] for note in notes]) == ([], ["was not updated"] * 2)
    assert not (tmp_path / "gone").exists()


@pytest.mark.slow
def test_a_run_updates_the_folders_and_passes_on_their_warnings(store, new_home, root, tmp_path):
    from assay.platform.runs import run

    (home := new_home(store)).folders.write_text(json.dumps({str(tmp_path / "gone"): {}, str(root): {}}))
    (prices := tmp_path / "prices.csv").write_text(f"ticker,date,market_cap\nAAA,{new_york_date(now())},777000000\n")
    outcome = run(home, paths=[prices])
    assert (outcome.published, outcome.failures) == (True, [])
    assert str(tmp_path / "gone") in [note["file"] for note in outcome.notes]
    assert "$777.0M" in (root / SUMMARY).read_text()


def test_the_corpus_gives_cited_folders_and_no_empty_file(corpus_home, tmp_path):
    exported(corpus_home, tmp_path)
    assert "**Keytruda, Merck:** Sold \\$12,065M" in (tmp_path / "drugs/pembrolizumab/filing-summary.md").read_text()
    assert "nivolumab" in (tmp_path / "drugs/pembrolizumab/competitive-landscape.md").read_text()
    assert [line for line in claims(tmp_path) if not re.search(r"`[\w-]+#[pr].+`\)$", line)] == []
    assert [path for path in tmp_path.glob("*/*/*.md") if "\n- " not in path.read_text()] == []


def test_the_demos_folders_say_that_they_are_synthetic(demo_home, tmp_path):
    assert exported(demo_home, tmp_path, None).companies > 1
    assert "all of it is synthetic" in (tmp_path / "index.md").read_text()
    assert [line for line in claims(tmp_path) if not re.search(r" \(synthetic: .+ `[\w-]+#[pr].+`\)$", line)] == []
    assert exported(demo_home, tmp_path, None).redone == 0
