"""Deals in real documents, against the model-labelled key."""

import csv
import hashlib

import pytest
from fixtures import sql

DEALS = "SELECT sha256, deals.* FROM gold.deals AS deals JOIN gold.documents USING (doc_id)"


@pytest.fixture(scope="module")
def key(shared):
    """Each document's terms, by the hash of its file."""
    rows = csv.DictReader((shared / "keys/deals.tsv").read_text().splitlines(), delimiter="\t")
    return {hashlib.sha256((shared / "corpus" / row.pop("path")).read_bytes()).hexdigest(): row for row in rows}


def agrees(found, expected):
    if isinstance(found, float):
        return bool(expected) and found == float(expected)
    return ("" if found is None else str(found)).casefold() == expected.casefold()


def test_the_terms_match_the_key(corpus_home, key):
    deals = {deal["sha256"]: deal for deal in sql(corpus_home, DEALS)}
    fields = [
        (name, deals[sha256][name.removeprefix("company_")], expected)
        for sha256, row in key.items()
        for name, expected in row.items()
    ]
    wrong = [field for field in fields if not agrees(*field[1:])]
    assert len(wrong) <= 0.05 * len(fields), wrong


def test_each_deal_document_has_one_row_and_no_other_has_any(corpus_home, key):
    assert sorted(deal["sha256"] for deal in sql(corpus_home, DEALS)) == sorted(key)
