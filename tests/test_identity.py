from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assay.evidence.registry import Claim, Registry, Security
from assay.model.identifiers import as_cik, as_cusip, as_ticker, name_alias


def claim(cik=None, ticker=None, name=None, year=None, cusip=None, secondary=False):
    return Claim(cik, ticker, cusip, name, None, secondary, year and date(year, 1, 1))


def keys(registry, alias):
    return sorted(registry.aliases.get(alias, {}))


@pytest.mark.parametrize(
    ("spell", "spellings"),
    [
        (as_cik, ["0000000042", "42", 42, "CIK0000000042", "42.0"]),
        (as_ticker, ["ACM-B", "acm.b", "ACM/B", "acm-b.us"]),
        (as_cusip, ["00123A109", "123a109"]),
        (
            name_alias,
            ["name:acmebio", "Acme Bio, Inc.", "ACME BIO INC / MA", "The Acmé Bio Co.", "Acme Bio Common Stock"],
        ),
    ],
)
def test_an_identifier_has_one_spelling(spell, spellings):
    assert {spell(text) for text in spellings[1:]} == {spellings[0]}


def test_a_cik_ticker_cusip_and_name_from_different_documents_are_one_company():
    registry = Registry(
        [claim("1", name="Acme Bio, Inc."), claim("1", "ACME"), claim(ticker="ACME", cusip="C1")],
        [Security("C2", "ACME BIO INC", None)],
    )
    assert [(c.company_key, c.ticker, c.company) for c in registry.companies] == [("1", "ACME", "Acme Bio")]
    for alias in ("cik:1", "ticker:ACME", "cusip:C1", "cusip:C2", "name:acmebio"):
        assert keys(registry, alias) == ["1"]


def test_a_company_shows_its_latest_ticker_and_answers_to_its_old_one():
    registry = Registry([claim("1", "OLD", "Oldco", 2020), claim("1", "NEW", "Newco", 2024)])
    assert [(c.ticker, c.company) for c in registry.companies] == [("NEW", "Newco")]
    assert keys(registry, "ticker:OLD") == ["1"]


def test_a_reused_ticker_belongs_to_its_latest_holder():
    registry = Registry([claim("1", "ACME", "First", 2015), claim("2", "ACME", "Second", 2024)])
    assert keys(registry, "ticker:ACME") == ["2"]
    assert {c.company_key: c.ticker for c in registry.companies} == {"1": None, "2": "ACME"}


def test_a_ticker_with_no_cik_is_a_company_of_its_own():
    assert [c.company_key for c in Registry([claim(ticker="ACME")]).companies] == ["ticker:ACME"]


def test_a_name_that_two_companies_share_matches_no_holding():
    claims = [claim("1", "ONE", "Acme Inc"), claim("2", "TWO", "Acme Ltd")]
    registry = Registry(claims, [Security("C1", "ACME", None), Security("C2", "ACME", "TWO")])
    assert (keys(registry, "name:acme"), keys(registry, "cusip:C1")) == (["1", "2"], [])
    assert keys(registry, "cusip:C2") == ["2"]


def test_a_present_name_outranks_another_companys_former_one():
    claims = [claim("1", name="Acme", secondary=True), claim("1", "ONE", "Newco"), claim("2", "TWO", "Acme")]
    assert keys(Registry(claims, [Security("C1", "ACME INC", None)]), "cusip:C1") == ["2"]


def test_a_warrants_ticker_and_cusip_are_secondary():
    claims = [claim("1", "ACME", "Acme", 2020), claim("1", "ACMEW", year=2024, secondary=True)]
    registry = Registry(claims, [Security("C1", "ACME INC", "ACME"), Security("C2", "ACME INC", "ACMEW")])
    assert [company.ticker for company in registry.companies] == ["ACME"]
    aliases = ["ticker:ACME", "cusip:C1", "ticker:ACMEW", "cusip:C2"]
    assert [registry.aliases[alias]["1"].secondary for alias in aliases] == [False, False, True, True]


CLAIMS = st.lists(
    st.builds(
        claim,
        cik=st.sampled_from([None, "1", "2"]),
        ticker=st.sampled_from([None, "ONE", "TWO"]),
        name=st.sampled_from(["Acme", "Brio"]),
        year=st.sampled_from([None, 2020, 2024]),
        secondary=st.booleans(),
    ),
    max_size=6,
)


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(CLAIMS, st.data())
def test_the_order_of_claims_does_not_matter_and_no_ticker_is_shared(claims, data):
    first, second = Registry(claims), Registry(data.draw(st.permutations(claims)))
    assert (first.companies, first.aliases) == (second.companies, second.aliases)
    tickers = [company.ticker for company in first.companies if company.ticker]
    assert len(tickers) == len(set(tickers))
