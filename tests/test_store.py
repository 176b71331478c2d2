"""Bronze, its ledger, and what follows when bytes, metadata or a parser come again."""

import hashlib
import json
import shutil
from dataclasses import replace
from datetime import datetime

import pytest
from fixtures import (
    CASH,
    M,
    companyfacts,
    fact,
    file,
    form_13f,
    gold,
    holding,
    html,
    ingest,
    quarterly_report,
    quote,
    sql,
    writer,
)

import assay
from assay.model.errors import Unreadable
from assay.model.locator import SYNTHETIC_MARK
from assay.model.progress import Reporter
from assay.model.tables import TABLES
from assay.model.time import now
from assay.parsers import registry
from assay.parsers.content import Content
from assay.store import bronze, intake, loading
from assay.store.home import Home

REPORT = quarterly_report("ACME").encode()
SHA256 = hashlib.sha256(REPORT).hexdigest()
URL = "https://filings.example/acme.htm"
DAY = "2026-01-05"
FILES = [
    file(REPORT, "downloads/acme.htm", published="2025-11-05", url=URL),
    companyfacts("ACME", fact(CASH, "2025-06-30", 130, "2025-08-05"), fact(CASH, "2025-06-30", 125, "2025-12-01")),
    quote("ACME", "2026-01-02", cap=310),
    file(form_13f(1263508, holding("ACME"))),
]


@pytest.fixture(scope="module")
def store(new_home):
    ingest(home := new_home(), *FILES)
    return home


@pytest.fixture(scope="module")
def corrected(new_home, store):
    """The store after the report's date was corrected, the moment before that, and what intake made of it."""
    home, before = new_home(store), now()
    outcome = intake.admit(home, [file(REPORT, published="2025-11-12")])
    ingest(home)
    return home, before, outcome


def liquidity(home, as_of=DAY, known_at=None):
    query = "SELECT value FROM gold.financials WHERE measure = 'liquidity' AND period_end = '2025-09-30'"
    return [row["value"] / M for row in sql(home, query, as_of, known_at)]


def contents(home):
    folders = home.bronze, home.texts, home.snapshot.parent
    return {path: path.read_bytes() for folder in folders for path in folder.rglob("*") if path.is_file()}


def history(home):
    with writer(home) as con:
        return {table.name: con.execute(f"FROM {table} ORDER BY ALL").fetchall() for table in TABLES}


def test_the_ledger_keeps_hash_source_time_and_parser(tmp_path):
    home, before = Home(tmp_path), now()
    intake.admit(home, FILES[:1])
    [batch] = (home.bronze / "ledger").iterdir()
    entry = json.loads(batch.read_text())
    assert before <= datetime.fromisoformat(entry.pop("retrieved_at")) <= now()
    assert entry == {
        "sha256": SHA256,
        "name": "acme.htm",
        "parser": "html",
        "parser_version": registry.PARSERS["html"].version,
        "metadata": {"published": "2025-11-05", "url": URL},
    }
    assert bronze.get(home, SHA256) == REPORT


def test_a_documents_id_is_the_start_of_its_hash(store):
    assert sql(store, "SELECT doc_id, sha256, source_url FROM gold.documents WHERE kind = 'filing'") == [
        {"doc_id": SHA256[:16], "sha256": SHA256, "source_url": URL}
    ]


def test_the_same_bytes_again_change_nothing(new_home, store):
    home = new_home(store)
    before = contents(home), history(home)
    assert ingest(home, *FILES, file(REPORT, "elsewhere/renamed.txt")) is False
    assert (contents(home), history(home)) == before


def test_the_same_bytes_twice_in_one_import_are_one_file(tmp_path):
    outcome = intake.admit(home := Home(tmp_path), [file(REPORT, "a/one.htm"), file(REPORT, "b/two.htm")])
    assert (outcome.new, outcome.corrected) == ([SHA256[:16]], [])
    assert len(bronze.ledger(home)[SHA256]) == 1


def test_corrected_metadata_is_added_to_the_ledger_and_keeps_what_it_does_not_mention(corrected):
    home, _, outcome = corrected
    assert (outcome.new, outcome.corrected) == ([], [SHA256[:16]])
    assert [(str(entry.metadata.published), entry.metadata.url) for entry in bronze.ledger(home)[SHA256]] == [
        ("2025-11-05", URL),
        ("2025-11-12", URL),
    ]


def test_a_correction_changes_as_of_answers_and_no_known_at_answer(corrected):
    home, before, _ = corrected
    assert (liquidity(home, "2025-11-11"), liquidity(home, "2025-11-12")) == ([], [151])
    assert liquidity(home, "2025-11-11", before) == [151]


def test_a_correction_that_contradicts_the_file_is_rejected_and_the_last_reading_stands(new_home, store):
    intake.admit(home := new_home(store), [file(REPORT, cik="42")])
    with writer(home) as con:
        loading.load(con, home, 1, Reporter())
        assert "the import gives CIK 0000000042" in loading.rejections(con)[SHA256[:16]]
        assert con.execute("FROM silver.figures WHERE recorded_to NOT NULL").fetchall() == []


def test_to_name_another_company_drops_what_was_said_of_the_first(tmp_path):
    home, prices = Home(tmp_path), "date,close\n2026-01-02,5\n"
    intake.admit(home, [file(prices, cik=7, published="2026-01-03")])
    intake.admit(home, [file(prices, ticker="ACME")])
    [[_, entry]] = bronze.ledger(home).values()
    assert (entry.metadata.subject, str(entry.metadata.published)) == ("ticker:ACME", "2026-01-03")


@pytest.mark.slow
def test_a_table_that_contradicts_another_is_noted_and_replaces_it_once_that_is_withdrawn(new_home, store, cli):
    home, mended = new_home(store), quote("ACME", "2026-01-02", cap=410)
    intake.admit(home, [mended])
    with writer(home) as con:
        [[note]] = loading.load(con, home, 1, Reporter()).values()
    wrong = note.partition("assay withdraw ")[2].split()[0]
    before = now()
    assert cli("withdraw", wrong, "--reason", "a typing error", "--home", home.root).code == 0
    cap = "SELECT market_cap / 1e6 AS cap FROM gold.semper_maior_metrics"
    assert (sql(home, cap, DAY), sql(home, cap, DAY, before)) == ([{"cap": 410}], [{"cap": 310}])
    assert intake.admit(home, [FILES[2]]).corrected == [wrong]


def test_a_new_parser_version_reads_bronze_again_and_the_old_answer_stays_known(new_home, store, monkeypatch):
    home, before, old = new_home(store), now(), registry.PARSERS["html"]
    read = []

    def parse(source):
        read.append(source.content.data)
        return old.parse(replace(source, content=Content(quarterly_report("ACME", cash=200).encode())))

    monkeypatch.setitem(registry.PARSERS, "html", replace(old, parse=parse))
    assert (ingest(home), read) == (False, [])
    monkeypatch.setitem(registry.PARSERS, "html", replace(old, parse=parse, version="next"))
    assert (ingest(home), read) == (True, [REPORT])
    for known_at, version, cash in [(before, old.version, "100,000"), (None, "next", "200,000")]:
        with assay.open(home.root, DAY, known_at) as reader:
            assert cash in reader.explain("ACME", "liquidity")["operands"][0]["line"]
            assert cash in reader.page(f"{SHA256[:16]}#p2")["text"]
            assert reader.sql("SELECT parser_version AS v FROM gold.documents WHERE kind = 'filing'") == [
                {"v": version}
            ]


def test_bronze_alone_rebuilds_every_as_of_answer(corrected, home):
    original, rebuilt = corrected[0], home
    shutil.copytree(original.bronze, rebuilt.bronze, dirs_exist_ok=True)
    ingest(rebuilt)
    views = ("documents", "pages", "figures", "facts", "financials", "owners", "semper_maior_metrics")
    assert all(gold(rebuilt, DAY, views=views).values())
    for day in ("2025-08-05", "2025-11-11", "2025-11-12", DAY):
        assert gold(rebuilt, day, views=views) == gold(original, day, views=views)


def test_an_altered_copy_in_bronze_is_refused_until_the_original_comes_again(tmp_path):
    intake.admit(home := Home(tmp_path), FILES[:1])
    [blob] = home.bronze.rglob(SHA256)
    blob.write_bytes(REPORT.replace(b"100,000", b"900,000"))
    with pytest.raises(Unreadable, match="missing or altered"):
        bronze.get(home, SHA256)
    intake.admit(home, FILES[:1])
    assert bronze.get(home, SHA256) == REPORT


def test_a_synthetic_document_enters_only_the_demos_store(tmp_path):
    offered = [file(html(f"<p>{SYNTHETIC_MARK}</p>"), "renamed/real-looking.htm")]
    real, demo = Home(tmp_path / "real"), Home(tmp_path / "demo")
    [(name, cause)] = intake.admit(real, offered).rejected
    assert (name, "never enter a real store" in cause) == ("renamed/real-looking.htm", True)
    assert (bronze.ledger(real), list(real.bronze.glob("files/*"))) == ({}, [])
    assert len(intake.admit(demo, offered, demo=True).new) == 1


def test_a_reader_keeps_its_snapshot_while_a_newer_one_is_published(new_home, store):
    home = new_home(store)
    with assay.open(home.root, DAY) as earlier:
        ingest(home, quote("ACME", DAY, cap=500))
        with assay.open(home.root, DAY) as later:
            assert [reader.screen()[0]["market_cap"] / M for reader in (earlier, later)] == [310, 500]


def test_a_store_of_a_newer_format_is_refused(tmp_path):
    (tmp_path / "FORMAT").write_text("99\n")
    with pytest.raises(assay.AssayError, match="has format 99"):
        assay.open(tmp_path)
