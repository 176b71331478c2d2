"""An empty search is stored with what it asked and what it covered."""

import json

import pytest
from fixtures import file, ingest, quarterly_report, sql

from assay.model.time import now
from assay.platform.runs import run
from assay.store import bronze

QUERY = '"going concern" isn\'t {here}'


@pytest.fixture(scope="module")
def store(new_home):
    ingest(home := new_home(), file(quarterly_report("ACME"), published="2025-11-05"), publish=False)
    run(home)
    return home


def record(cli, home, query, *flags):
    return cli("search", query, *flags, "--lexical", "--record-negative", "--json", "--home", home.root)


def test_a_negative_keeps_its_query_and_coverage_on_both_time_axes(cli, new_home, store):
    home, before = new_home(store), now()
    [report] = sql(home, "SELECT doc_id, page_count FROM gold.documents")
    code, out, _ = record(cli, home, QUERY, "--company", "ACME", "--as-of", "2025-12-01")
    [row] = sql(home, "FROM gold.negatives")
    assert (code, row["status"], row["query"], str(row["as_of"])) == (0, "not_found", QUERY, "2025-12-01")
    assert json.loads(row["filters"]) == {"companies": ["ACME"]}
    assert (row["documents"], row["doc_ids"], row["pages"]) == (1, [report["doc_id"]], report["page_count"])
    assert json.loads(out)["negative"]["locator"] == row["locator"]
    assert "going concern" in cli("page", row["locator"], "--home", home.root).out
    assert sql(home, "FROM gold.negatives", as_of="2025-12-01") == [row]
    assert sql(home, "FROM gold.negatives", as_of="2025-11-30") == []
    assert sql(home, "FROM gold.negatives", known_at=before) == []


def test_with_no_document_in_scope_it_is_not_covered(cli, new_home, store):
    home = new_home(store)
    assert record(cli, home, "cash", "--form", "20-F").code == 0
    rows = sql(home, "SELECT status, documents, pages FROM gold.negatives")
    assert rows == [{"status": "not_covered", "documents": 0, "pages": 0}]


@pytest.mark.parametrize(("query", "cause"), [("cash", "the search has hits"), (" ? ", "no word to look for")])
def test_hits_or_an_empty_query_record_nothing(cli, store, query, cause):
    code, _, err = record(cli, store, query)
    assert (code, cause in err, len(bronze.ledger(store))) == (1, True, 1)
