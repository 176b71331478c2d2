"""Backups that are taken beside a writer, and the stores that are restored from them."""

import json
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest
from fixtures import file, gold, ingest, quarterly_report, quote, sql, writer

import assay
from assay.model.progress import Reporter
from assay.platform.instance import open_instance
from assay.store import backup, bronze, texts
from assay.store.faults import turn
from assay.store.home import Home

DAY, FILED = "2026-01-05", "2025-11-05"
ACME = quarterly_report("ACME")


@pytest.fixture(scope="module")
def store(new_home):
    """A correction leaves a day of publication that only --known-at reaches."""
    ingest(home := new_home(), file(ACME, published="2025-11-01"), quote("ACME", "2026-01-02", 310))
    ingest(home, file(ACME, published=FILED), scores=True)
    home.settings.write_text('[sources]\ntiingo_key = "not-a-real-key"\n')
    home.settings.chmod(0o600)
    return home


@pytest.fixture(scope="module")
def kept(store, tmp_path_factory):
    backup.back_up(store, folder := tmp_path_factory.mktemp("kept") / "backup", Reporter())
    return folder


def moments(home):
    return [row["published_at"] for row in sql(home, "FROM store.snapshots ORDER BY 1")]


def answers(home, moment=None):
    with assay.open(home.root, DAY, moment) as reader:
        return gold(home, "2025-11-02", moment), reader.screen(), reader.search_pages("cash", lexical=True)


def test_a_restored_store_answers_as_the_original_did_at_every_moment(store, new_home, cli, tmp_path):
    home, restored = new_home(store), Home(tmp_path / "an analyst's [store]")
    home.inbox.mkdir(exist_ok=True)
    (home.inbox / "note.txt").write_text("waiting")
    with turn(home), writer(home), bronze.locked(home), open_instance(home) as instance:
        # A run that is under way on this machine, of which the next can know nothing.
        elsewhere = {"run_id": "0" * 32, "tags": {"assay/process": "1@another-machine"}}
        [finished] = instance.get_runs()
        instance.add_run(finished._replace(status=type(finished.status).STARTED, **elsewhere))
        done = cli("backup", tmp_path / "backup", "--home", home.root)
    assert (done.code, "tiingo_key" in done.err, "not-a-real-key" in done.out + done.err) == (0, True, False)
    assert cli("restore", tmp_path / "backup", "--home", restored.root).code == 0

    expected = [answers(home, moment) for moment in moments(home)[-2:]]
    assert expected[0][0] != expected[1][0] and expected[1][2]
    assert [answers(restored, moment) for moment in moments(restored)[-2:]] == expected
    assert cli("audit", "verify", "--home", restored.root).code == 0
    with open_instance(restored) as instance:
        assert [run.status.value for run in instance.get_runs()] == ["FAILURE", "SUCCESS"]
    assert [path.stat().st_mode & 0o777 for path in (tmp_path / "backup", restored.settings)] == [0o700, 0o600]
    assert len({(each.inbox / "note.txt").stat().st_mtime_ns for each in (home, restored)}) == 1


@pytest.mark.slow
@pytest.mark.parametrize("after", ["published", "bronze/ledger"])
def test_what_is_published_meanwhile_leaves_no_hole(store, new_home, tmp_path, monkeypatch, after):
    home, copy = new_home(store), backup._copy
    late = [file(quarterly_report("LATE"), published=FILED)]

    def interrupted(source, *rest):
        sha256 = copy(source, *rest)
        if late and source.is_relative_to(home.root / after):
            ingest(home, late.pop())
        return sha256

    monkeypatch.setattr(backup, "_copy", interrupted)
    assert (backup.back_up(home, tmp_path / "backup", Reporter()).lacks, late) == ([], [])
    backup.restore(tmp_path / "backup", restored := Home(tmp_path / "restored"), lambda _: None, Reporter())
    assert gold(restored, DAY) == gold(store, DAY) != gold(home, DAY)


def test_it_keeps_what_is_dear_and_leaves_what_is_made_again(store, new_home, tmp_path):
    home = new_home(store)
    dear = {"cache/replies/ab/abc", "cache/cursors/ctgov.json", "digests/.told.json", "watchlist.toml", "my/notes.md"}
    dear |= {"my/poetry.lock", "notes.db-2025.csv"}
    for name in (*dear, "cache/edgar/bulk.zip", "texts/.partial-1/file", "warehouse.duckdb.wal"):
        (home.root / name).parent.mkdir(parents=True, exist_ok=True)
        (home.root / name).write_text("{}")
    (home.cache / "embeddings").mkdir()
    with closing(sqlite3.connect(home.cache / "embeddings" / "a.sqlite", isolation_level=None)) as live:
        live.executescript("PRAGMA journal_mode = WAL; CREATE TABLE vectors AS SELECT 7")
        names = set(map(str, backup.back_up(home, tmp_path / "backup", Reporter()).files))

    assert dear <= names
    assert [name for name in names if name.startswith(("cache/edgar", "cache/dbt", "index", "warehouse"))] == []
    assert [name for name in names - dear if ".partial-" in name or name.endswith((".lock", "-wal"))] == []
    with closing(sqlite3.connect(tmp_path / "backup/store/cache/embeddings/a.sqlite")) as copy:
        assert copy.execute("SELECT * FROM vectors").fetchall() == [(7,)]


def flip(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)


def cut(path):
    path.write_bytes(path.read_bytes()[:-100])


@pytest.mark.parametrize(
    ("damage", "pattern"),
    [
        (flip, "store/published/*"),
        (Path.unlink, "store/bronze/ledger/*"),
        (cut, "backup.json"),
        (Path.unlink, "backup.json"),
    ],
)
def test_a_damaged_backup_is_refused_and_leaves_nothing(kept, cli, tmp_path, damage, pattern):
    damage(damaged := next(shutil.copytree(kept, tmp_path / "backup").glob(pattern)))
    done = cli("restore", tmp_path / "backup", "--home", tmp_path / "restored")
    assert (done.code, damaged.name in done.err, [path.name for path in tmp_path.iterdir()]) == (1, True, ["backup"])


def test_nothing_is_overwritten(store, kept, cli, tmp_path):
    for arguments, home, cause in [
        (["restore", kept], store.root, "not empty"),
        (["backup", kept], store.root, "not empty"),
        (["backup", store.root / "backup"], store.root, "inside"),
        (["backup", tmp_path / "backup"], tmp_path / "misspelt", "no store"),
    ]:
        done = cli(*arguments, "--home", home)
        assert (done.code, cause in done.err, list(tmp_path.iterdir())) == (1, True, [])


def test_a_damaged_snapshot_makes_no_backup(store, new_home, cli, tmp_path):
    home = new_home(store)
    with home.snapshot.open("r+b") as snapshot:
        snapshot.truncate(home.snapshot.stat().st_size // 2)
    assert (cli("backup", tmp_path / "backup", "--home", home.root).code, list(tmp_path.iterdir())) == (1, [])


def test_files_that_the_store_had_lost_are_named_and_the_rest_is_kept(store, new_home, cli, tmp_path):
    home = new_home(store)
    [report] = sql(home, "SELECT DISTINCT text_id FROM silver.documents WHERE page_count > 0")
    flip(texts.path_of(home, report["text_id"]))
    next(home.bronze.glob("files/*/*")).unlink()
    for command, target in ("backup", home.root), ("restore", tmp_path / "restored"):
        done = cli(command, tmp_path / "backup", "--home", target)
        assert (done.code, report["text_id"] in done.err, "the original of" in done.err) == (1, True, True)
    assert moments(Home(tmp_path / "restored")) == moments(home)


@pytest.mark.slow
def test_a_backup_taken_during_an_import_refreshes_and_keeps_its_past(store, new_home, cli, tmp_path):
    home, during = new_home(store), tmp_path / "backup"
    (report := tmp_path / "bolt.htm").write_text(quarterly_report("BOLT"))
    command = [sys.executable, "-m", "assay", "import", report, "--published", FILED, "--home", home.root]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as importing:
        # From the moment that the file is in bronze, the run is at work on it.
        while importing.poll() is None and bronze.ledger(home) == bronze.ledger(store):
            time.sleep(0.1)
        assert backup.back_up(home, during, Reporter()).lacks == []
    assert importing.returncode == 0

    restored, past = Home(tmp_path / "restored"), moments(store)[-2:]
    assert cli("restore", during, "--home", restored.root).code == 0
    done = cli("refresh", "--json", "--home", restored.root)
    assert (done.code, json.loads(done.out)["published"]) == (0, True)
    assert gold(restored, DAY) == gold(home, DAY)
    assert [answers(restored, moment)[:2] for moment in past] == [answers(store, moment)[:2] for moment in past]
    assert cli("audit", "verify", "--home", restored.root).code == 0
