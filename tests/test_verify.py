"""A store is held to its raw bytes, and to a rebuild from them."""

import hashlib
import json
import shutil
from dataclasses import replace

import duckdb
import pytest
from filelock import FileLock
from fixtures import file, form_13f, holding, ingest, quarterly_report, quote, sql, writer

from assay.model.locator import Passage
from assay.parsers.registry import PARSERS
from assay.store import intake, texts
from assay.store.home import Home

DAY = "2026-01-05"
REPORT = file(quarterly_report("ACME"), "acme.htm", published="2025-11-05")
SHA256 = hashlib.sha256(REPORT.read()).hexdigest()
DOC_ID = SHA256[:16]


@pytest.fixture(scope="module")
def store(new_home):
    """With a correction of a date, a withdrawal, and a file that has arrived but is not yet published."""
    home, wrong = new_home(), quote("ACME", DAY, cap=3100)
    home.settings.write_text("runway_years = 3\n")
    misdated = file(REPORT.read(), "acme.htm", published="2025-10-05")
    ingest(home, misdated, wrong, file(form_13f(1263508, holding("ACME"))), scores=True)
    intake.withdraw(home, hashlib.sha256(wrong.read()).hexdigest(), "a slipped digit")
    ingest(home, REPORT, quote("ACME", DAY, cap=310), scores=True)
    intake.admit(home, [file(quarterly_report("BOLT"), published="2025-11-05")])
    return home


@pytest.fixture
def copy(new_home, store):
    return new_home(store)


@pytest.fixture
def verify(cli):
    """The exit code, and the words of each failure under its check."""

    def verified(home, *flags):
        code, out, _ = cli("audit", "verify", *flags, "--json", "--home", home.root)
        return code, {
            result["check"]: " | ".join(" ".join(map(str, failure.values())) for failure in result["failures"])
            for result in json.loads(out)
            if result["check"] != "sources_are_fresh"
            if not result["passed"]
        }

    return verified


def tamper(home, statement):
    with duckdb.connect(home.snapshot) as con:
        assert con.execute(statement).fetchone() > (0,)


def contents(home):
    return {path: path.is_file() and path.read_bytes() for path in home.root.rglob("*")}


def text_id(home):
    return sql(home, f"SELECT text_id FROM gold.documents WHERE doc_id = '{DOC_ID}'")[0]["text_id"]


def test_a_sound_store_passes_untouched_while_its_writer_is_busy(cli, copy):
    with FileLock(copy.lock), writer(copy):
        before = contents(copy)
        code, out, err = cli("audit", "verify", "--home", copy.root)
        assert (code, "FAILED" in out, "Hashing bronze" in err) == (0, False, True), out
        assert contents(copy) == before


def test_an_altered_and_a_missing_file_are_both_named(verify, copy):
    [report] = copy.bronze.glob(f"files/*/{SHA256}")
    report.write_bytes(altered := REPORT.read().replace(b"100", b"900"))
    other = next(path for path in copy.bronze.glob("files/*/*") if path != report)
    other.unlink()
    code, failed = verify(copy)
    assert (code, list(failed)) == (1, ["raw_files_are_intact"])
    for said in ("acme.htm", hashlib.sha256(altered).hexdigest(), f"{other.name} no file"):
        assert said in failed["raw_files_are_intact"]


@pytest.mark.parametrize(
    ("damage", "check", "said"),
    [
        pytest.param(lambda text: text[:-20], "ledger_is_whole", "00000003.jsonl, line 2", id="cut short"),
        pytest.param(lambda text: text.partition("\n")[2], "ledger_is_whole", "acme.htm", id="a line lost"),
        pytest.param(lambda text: None, "ledger_is_whole", "no batch 3", id="a batch lost"),
        pytest.param(lambda text: text.replace('"html"', '"htm"'), "ledger_is_whole", "'htm'", id="no such parser"),
        pytest.param(
            lambda text: text.replace("2025-11-05", "2025-11-06"), "raw_files_read_the_same", "11-06", id="edited"
        ),
    ],
)
def test_a_damaged_ledger_is_found(verify, copy, damage, check, said):
    batch = copy.bronze / "ledger" / "00000003.jsonl"
    if text := damage(batch.read_text()):
        batch.write_text(text)
    else:
        batch.unlink()
    code, failed = verify(copy)
    assert (code, said in failed[check]) == (1, True), failed


def test_damaged_text_is_found(verify, copy):
    texts.path_of(copy, text_id(copy)).write_text("damaged")
    code, failed = verify(copy)
    assert (code, DOC_ID in failed["stored_text_is_intact"]) == (1, True)


def test_text_and_figure_forged_together_pass_the_gate_but_not_the_raw_bytes(verify, copy):
    rows = duckdb.read_parquet(str(texts.path_of(copy, text_id(copy)))).fetchall()
    forged = [Passage(part, printed, text.replace("100,000", "900,000")) for _, part, printed, text in rows]
    tamper(copy, f"UPDATE silver.documents SET text_id = '{texts.put(copy, DOC_ID, forged)}' WHERE doc_id = '{DOC_ID}'")
    tamper(copy, "UPDATE silver.figures SET printed = '900,000', value = 9e8 WHERE item = 'cash'")
    code, failed = verify(copy)
    assert (code, list(failed)) == (1, ["raw_files_read_the_same", "terms_add_up"])
    for said in (f"other text on 1 of 4 pages or rows None {DOC_ID}#p2", "printed=900,000", "printed=100,000"):
        assert said in failed["raw_files_read_the_same"]


def test_a_figure_that_is_not_on_its_page_is_found(verify, copy):
    tamper(copy, f"UPDATE silver.figures SET locator = '{DOC_ID}#p3' WHERE item = 'cash'")
    code, failed = verify(copy)
    assert (code, f"{DOC_ID}#p3" in failed["citations_hold"]) == (1, True)


def test_a_row_that_no_file_gave_is_found(verify, copy):
    tamper(copy, "INSERT INTO silver.quotes SELECT * REPLACE ('nowhere' AS doc_id) FROM silver.quotes")
    assert "nowhere the published rows of silver.quotes 1 missing" in verify(copy)[1]["raw_files_read_the_same"]


def test_a_newer_parser_is_a_warning_until_it_reads_otherwise(verify, store, monkeypatch):
    old = PARSERS["html"]
    monkeypatch.setitem(PARSERS, "html", replace(old, version="next"))
    code, failed = verify(store)
    assert (code, list(failed)) == (0, ["parsers_are_current"])

    def parse(source):
        for draft in old.parse(source):
            draft.passages.pop()
            yield draft

    monkeypatch.setitem(PARSERS, "html", replace(old, version="next", parse=parse))
    code, failed = verify(store)
    assert (code, f"moved on from version {old.version} to next" in failed["raw_files_read_the_same"]) == (1, True)


@pytest.mark.slow
def test_a_rebuild_gives_the_same_gold_and_calls_no_service(verify, copy, loopback):
    copy.settings.write_text("runway_years = 3\n" + loopback.settings_toml(webhook_url=loopback.webhook_url))
    before = contents(copy)
    assert verify(copy, "--rebuild") == (0, {})
    assert (loopback.requests, contents(copy) == before) == ([], True)


@pytest.mark.slow
def test_a_rebuild_finds_a_derived_value_that_was_changed_only_in_the_past(verify, store, copy, monkeypatch):
    # The sound store is what a rebuild gives, and copying it saves dbt's seconds.
    monkeypatch.setattr(
        "assay.platform.runs.run",
        lambda scratch, **_: shutil.copytree(
            store.root, scratch.root, ignore=shutil.ignore_patterns("bronze"), dirs_exist_ok=True
        ),
    )
    tamper(copy, "UPDATE silver.metrics SET cash_runway_years = 99 WHERE valid_from = '2025-11-05'")
    code, failed = verify(copy, "--rebuild")
    assert code == 1
    found = failed["rebuild_gives_the_same_gold"]
    for said in ("gold.semper_maior_metrics as of 2025-11-05", "silver.metrics over all dates", "runway_years=99"):
        assert said in found
    assert f"as of {DAY}" not in found


def test_a_rebuild_needs_the_settings_that_were_published(verify, copy):
    copy.settings.write_text("runway_years = 1\n")
    code, failed = verify(copy, "--rebuild")
    assert (code, "assay.toml" in failed["rebuild_gives_the_same_gold"]) == (1, True)


@pytest.mark.slow
def test_the_demo_is_rebuilt_from_its_bronze(cli, verify, tmp_path):
    assert cli("demo", "--home", tmp_path).code == 0
    assert verify(Home(tmp_path), "--rebuild") == (0, {})
