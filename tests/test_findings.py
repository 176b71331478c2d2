"""The `findings` command: its order, its silences and its gate. Each detector has tests of its own."""

import json

import pytest
from fixtures import file, html, ingest_all, sql, writer

import assay
from assay.evidence.gate import quote_fault
from assay.model.locator import Passage
from assay.research.coverage import SEARCHES
from assay.research.findings import _in_reading_order
from assay.signals.findings.drift import reading
from assay.signals.findings.registry import DETECTORS

STEADY = "Rivals may launch cheaper drugs before we do, and payers may refuse to cover ours. " * 3
OLD = "We could be required to refund payers for our drug."
NEW = "We have been and could be required to refund payers for our drug."


def annual(year, risk, ticker="ACME"):
    pages = html(
        f"<h1>FORM 10-K</h1><p>{ticker} for {year}</p>",
        f"<p><b>Item 1A. Risk Factors</b></p><p>{STEADY}</p><p>{risk}</p><p>2</p>",
        "<p><b>Item 2. Properties</b></p><p>We lease an office.</p><p>3</p>",
    )
    return file(pages, ticker=ticker, form="10-K", period=f"{year}-12-31", published=f"{year + 1}-02-20")


@pytest.fixture(scope="module")
def store(new_home):
    ingest_all(home := new_home(), annual(2023, OLD), annual(2024, NEW))
    return home


def kinds(home, *arguments, as_of=None):
    with assay.open(home.root, as_of) as reader:
        return {row["detector"]: row["kind"] for row in reader.findings(*arguments)}


def test_every_detector_says_what_it_looks_for():
    assert SEARCHES.keys() == {detector.name for detector in DETECTORS}


def test_silence_tells_a_missing_source_from_nothing_to_report(store):
    found = kinds(store, "ACME")
    assert found.keys() == SEARCHES.keys() - {"documents"}
    assert (found["drift"], found["policy"], found["calls"]) == ("reworded", "not_found", "not_covered")
    assert kinds(store, "ACME", "drift", as_of="2025-02-19") == {"drift": "not_covered"}


def test_the_command_shows_a_redline_both_citations_and_what_is_missing(store, cli):
    done = cli("findings", "acme", "--home", store.root)
    said = " ".join(done.out.split())
    assert "We {+have been and+} could be required" in said
    assert ("10-K FY2023, p. 2" in said, "10-K FY2024, p. 2" in said) == (True, True)
    assert "Missing as of" in said.partition("calls: Looked for deflected questions")[2]


def test_json_rows_have_one_shape_and_reach_changes(store, cli):
    rows = json.loads(cli("findings", "ACME", "--detector", "Drift,gross-to-net", "--json", "--home", store.root).out)
    assert [(row["detector"], row["quote"]) for row in rows] == [("drift", NEW), ("reserves", None)]
    assert list(rows[0]) == list(rows[1])
    assert sql(store, rows[1]["query"]) == [{"n": 0}]
    moved = json.loads(cli("changes", "--since", "2025-02-20", "--json", "--home", store.root).out)
    assert rows[0]["finding_id"] in {row["finding_id"] for row in moved}


def test_an_unknown_detector_is_wrong_usage(store, cli):
    done = cli("findings", "ACME", "--detector", "vibes", "--home", store.root)
    assert (done.code, "working_capital" in done.err) == (2, True)


def test_a_number_that_its_quote_does_not_state_is_withheld(new_home, store):
    page = Passage("p1", None, "We reserved $9 billion, and paid $2 billion.")
    assert quote_fault(page, "We reserved $9 billion", 9e9) is None
    assert quote_fault(page, "We reserved $9 billion", 2e9) == "the quote does not state 2,000,000,000.0"
    with writer(home := new_home(store)) as con:
        con.execute("UPDATE silver.findings SET value = 5 WHERE detector = 'drift'")
    home.snapshot.write_bytes(home.warehouse.read_bytes())
    with assay.open(home.root) as reader, pytest.raises(assay.AssayError, match="withheld"):
        reader.findings("ACME")


def test_a_document_that_a_detector_fails_on_stops_no_other(new_home, store, monkeypatch):
    def failing(doc_id, pages):
        if any("ODD for 2024" in page.text for page in pages.values()):
            raise IndexError("an odd page")
        return paragraphs(doc_id, pages)

    paragraphs = reading.paragraphs
    monkeypatch.setattr(reading, "paragraphs", failing)
    reports = [annual(year, risk, ticker) for ticker in ("ODD", "FINE") for year, risk in ((2023, OLD), (2024, NEW))]
    ingest_all(home := new_home(store), *reports)
    assert kinds(home, "FINE", "drift") == {"drift": "reworded"}
    with assay.open(home.root) as reader:
        failed = [row for row in reader.findings("ODD") if row["kind"] == "query_failed"]
    assert failed
    assert all("10-K FY2024: IndexError('an odd page')" in row["summary"] for row in failed)


def test_the_order_prefers_what_is_recent_and_not_yet_told(store):
    def finding(summary, materiality, detector="drift", year=2026, value=None, quote=None):
        fields = {"company_key": "a", "before_value": None, "published_at": snapshot.as_of.replace(year=year)}
        fields |= {"summary": summary, "materiality": materiality}
        return fields | {"detector": detector, "value": value, "quote": quote}

    with assay.open(store.root, "2026-01-05") as reader:
        snapshot = reader._snapshot
        rows = [
            finding("old", 0.9, year=2019),
            finding("talc", 0.8, value=9e9, quote=STEADY),
            finding("same amount", 0.79, "footnotes", value=9e9),
            finding("same words", 0.78, "policy", quote=STEADY),
            finding("same detector", 0.62),
            finding("other detector", 0.6, "reserves"),
        ]
        ordered = [row["summary"] for row in _in_reading_order(snapshot, rows)]
    assert ordered == ["talc", "other detector", "same detector", "same amount", "same words", "old"]
