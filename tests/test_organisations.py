"""Sponsors, applicants and labelers, to companies."""

from datetime import date

import pandas as pd
import pytest

from assay.evidence.firms import subsidiaries
from assay.evidence.organisations import Named, Organisations
from assay.model.derived import Company
from assay.signals.identity.organisations import _bought

NAMES = {
    "QUOR": "Quorvane Therapeutics, Inc.",
    "ZENT": "ZENTAVIO INC",
    "BRIX": "Brixmoor Corp",
    "UTHR": "United Therapeutics Corp",
    "KELP": "Kelvar Sushi USA, Inc.",
    "OWL": "Owlmere & Finch PLC",
    "TWIN": "Twinlake Bio, Inc.",
    "TWON": "Twinlake Bio Ltd",
    "MRK": "Merck & Co., Inc.",
    "JNJ": "JOHNSON & JOHNSON",
    "OGN": "Organon & Co.",
    "BMY": "BRISTOL MYERS SQUIBB CO",
    "CELG": "Celgene Corporation",
    "RAYO": "Rayolite Recycling",
}


@pytest.fixture
def registry():
    companies = [
        Company(
            company_key=ticker,
            cik=None if ticker == "CELG" else "0000000001",
            ticker=ticker,
            company=name,
            sic="2836" if ticker == "ZENT" else None,
        )
        for ticker, name in NAMES.items()
    ]
    earlier = [Named("Oldvane Biosciences Inc", "QUOR", "former name"), Named("Rayolite Health", "RAYO", "ticker")]
    return Organisations(companies, [*(Named(name, ticker, "name") for ticker, name in NAMES.items()), *earlier])


@pytest.mark.parametrize(
    ("name", "company", "method"),
    [
        ("QUORVANE THERAP", "QUOR", "name"),
        ("Quorvane Therapeutics (Suzhou) Co., Ltd.", "QUOR", "name"),
        ("OWLMERE AND FINCH", "OWL", "name"),
        ("Brixmoor", "BRIX", "name"),
        ("Oldvane Bioscience, LLC", "QUOR", "former name"),
        ("Quorvane Therapeutics Australia Pty Ltd", "QUOR", "name but for a region"),
        ("Quorvane Belgium S.A.", "QUOR", "name but for a trade word"),
        ("ZentavioTX, Inc.", "ZENT", "name but for a trade word"),
        ("ZENTAVIO PHARMS CORP", "ZENT", "name but for a trade word"),
        ("Smallco, a Zentavio Company", "ZENT", "parent in the name"),
        ("Smallco is now a wholly owned subsidiary of Zentavio", "ZENT", "parent in the name"),
        ("SMALLCO SUB QUORVANE THERAP", "QUOR", "parent in the name"),
        ("JANSSEN BIOTECH", "JNJ", "Assay's list"),
        ("Merck Sharp & Dohme LLC", "MRK", "Assay's list"),
        ("Organon USA Inc., a subsidiary of Merck & Co., Inc.", "OGN", "Assay's list"),
        ("Celgene", "BMY", "Assay's list"),
    ],
)
def test_a_sure_match_is_made_and_says_how(registry, name, company, method):
    assert registry.resolve(name) == (company, method, None)


@pytest.mark.parametrize(
    "name",
    [
        "Merck KGaA, Darmstadt, Germany",
        "Merck Healthcare KGaA",
        "Merck Ltd., an affiliate of Merck KGaA, Darmstadt, Germany",
        "EMD Serono Research & Development Institute, Inc.",
        "United Pharmaceuticals",
        "Kelvar Oncology",
        "Zentavio University",
        "Janssen Memorial Hospital",
        "Anna Janssen, MD",
        "Genentech, Inc.",
        "株式会社",
    ],
)
def test_a_namesake_matches_nobody(registry, name):
    match = registry.resolve(name)
    assert (match.company_key, match.candidate_key) == (None, None)


@pytest.mark.parametrize(
    ("name", "candidate"),
    [
        ("Quorvane Pharmaceuticals", "QUOR"),
        ("Brixmoor Therapeutics", "BRIX"),
        ("BRIXMOOR", "BRIX"),
        ("Twinlake Bio", "TWIN"),
        ("RAYOLITE HEALTH INC", "RAYO"),
    ],
)
def test_a_doubtful_match_is_proposed_and_not_made(registry, name, candidate):
    match = registry.resolve(name)
    assert (match.company_key, match.candidate_key) == (None, candidate)


def test_an_override_outranks_every_rule(registry):
    registry.override("Janssen Biotech, Inc.", "zent")
    registry.override("Brixmoor", None)
    registry.override("Quorvane", "NONE")
    assert registry.resolve("JANSSEN BIOTECH") == ("ZENT", "override", None)
    assert registry.resolve("Brixmoor Corp") == (None, "override", None)
    assert registry.resolve("Quorvane").method == "override to NONE, which is not in the store"


def test_a_rejection_bars_only_the_company_that_was_proposed(registry):
    registry.reject("Brixmoor Therapeutics", "BRIX")
    registry.reject("Quorvane Belgium", "BRIX")
    assert registry.resolve("Brixmoor Therapeutics") == (None, "rejected by a person", None)
    assert registry.resolve("Quorvane Belgium").company_key == "QUOR"


def test_an_exhibit_gives_subsidiaries_but_does_not_take_a_listed_company(registry):
    exhibit = "Subsidiaries of the Registrant\nName Jurisdiction\nHalcyard Labs, Inc. Delaware\nBrixmoor Corp\tOhio"
    for name in subsidiaries(exhibit):
        registry.own(Named(name, "ZENT", "Exhibit 21"))
    assert registry.resolve("HALCYARD LABORATORIES") == ("ZENT", "Exhibit 21", None)
    assert registry.resolve("Brixmoor Corp").company_key == "BRIX"


@pytest.mark.parametrize(
    ("terms", "bought"),
    [
        ({"structure": "merger", "status": "completed"}, True),
        ({"structure": "merger"}, False),
        ({"structure": "merger", "status": "terminated"}, False),
        ({"structure": "licence", "status": "completed"}, False),
        ({"structure": "tender", "status": "completed", "is_partial": None}, False),
    ],
)
def test_only_a_completed_purchase_of_the_whole_makes_a_subsidiary(registry, terms, bought):
    said = {"target": "Halcyard Labs", "acquirer": "Zentavio Inc."} | terms
    frame = pd.DataFrame({"doc_id": "d", "term": list(said), "words": said.values(), "valid_from": date(2025, 1, 2)})
    assert [owned for _, owned in _bought(frame, registry)] == [("Halcyard Labs", "ZENT", "completed deal")] * bought
