"""Real filings, holdings and prices against their model-labelled keys. All of it is read in place."""

import csv
import hashlib
from collections import Counter, defaultdict
from functools import cache

import pytest
from fixtures import M, sql

import assay
from assay.cli import render

DAY = "2026-01-05"


def key(shared, name):
    with (shared / "keys" / f"{name}.tsv").open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def letters(text):
    """A key and a page may differ in spacing and punctuation."""
    return "".join(filter(str.isalnum, text.casefold()))


def screened(home, ticker, as_of):
    with assay.open(home.root, as_of) as reader:
        [row] = reader.screen(ticker)
    return row


def quarters(home, ticker, measure, as_of):
    rows = sql(home, f"FROM gold.financials WHERE ticker = '{ticker}' AND measure = '{measure}'", as_of)
    return {str(row["period_end"]): row["value"] for row in rows}


def versions(home, ticker, measure, period, as_of=DAY):
    with assay.open(home.root, as_of) as reader:
        rows = [row for row in reader.facts(ticker, measure) if f"{row['period_start']}/{row['period_end']}" == period]
    return [(row["value"], str(row["valid_from"])) for row in rows]


@pytest.fixture(scope="module")
def screen(corpus_home):
    with assay.open(corpus_home.root, DAY) as reader:
        return reader.screen()


def test_about_145_cash_burning_companies_get_a_firm_verdict(screen):
    firm = [row for row in screen if row["verdict"] in ("danger", "clear")]
    assert len(firm) == pytest.approx(145, abs=7)
    assert [row["ticker"] for row in firm if not (row["annual_burn"] > 0 and row["locators"])] == []


def test_about_20_companies_are_only_possibly_in_danger(screen):
    assert Counter(row["verdict"] for row in screen)["possible"] == pytest.approx(20, abs=2)
    possible = [row for row in screen if row["verdict"] == "possible"]
    assert {(row["liquidity_lower_bound"], row["danger_zone"]) for row in possible} == {(True, None)}


def test_every_unknown_verdict_has_a_reason(screen):
    unknown = [row for row in screen if row["verdict"] == "unknown"]
    assert {(row["danger_zone"], bool(row["reason"])) for row in unknown} == {(None, True)}


def test_at_least_98_percent_of_quotes_are_on_their_printed_pages(shared, corpus_home):
    @cache
    def pages(path):
        sha256 = hashlib.sha256((shared / "corpus" / "sec" / path).read_bytes()).hexdigest()
        rows = reader.sql(
            f"SELECT printed_page, text FROM gold.pages JOIN gold.documents USING (doc_id) WHERE sha256 = '{sha256}'"
        )
        return [(row["printed_page"], letters(row["text"])) for row in rows]

    expected, wrong = key(shared, "pages"), []
    with assay.open(corpus_home.root) as reader:
        for row in expected:
            quote = letters(row["quote"])
            found = [printed for printed, text in pages(row["path"]) if quote in text]
            if found != [row["printed_page"]]:
                wrong.append((row["path"], row["printed_page"], found))
    assert len(wrong) / len(expected) <= 0.02, wrong


def test_at_least_98_percent_of_quarterly_values_are_as_first_reported(shared, corpus_home):
    @cache
    def financials(as_of):
        rows = sql(corpus_home, "SELECT ticker, measure, period_end, value FROM gold.financials", as_of)
        return {(row["ticker"], row["measure"], str(row["period_end"])): row["value"] for row in rows}

    expected, wrong = key(shared, "financials"), []
    for row in expected:
        place = row["ticker"], row["measure"], row["period_end"]
        if (found := financials(row["filed"]).get(place)) != float(row["value"]):
            wrong.append((*place, row["value"], found))
    assert len(wrong) / len(expected) <= 0.02, wrong


def test_every_company_has_exactly_its_specialist_owners(shared, corpus_home, screen):
    expected, owners = key(shared, "owners"), defaultdict(set)
    for row in sql(corpus_home, "FROM gold.owners WHERE period_end = '2025-09-30'", DAY):
        owners[row["ticker"]].add(int(row["manager_cik"]))
    counts = {row["ticker"]: row["specialist_count"] for row in screen}
    assert {row["ticker"]: (counts.get(row["ticker"]), owners[row["ticker"]]) for row in expected} == {
        row["ticker"]: (int(row["count"]), {int(cik) for cik in row["manager_ciks"].split(",") if cik})
        for row in expected
    }


def test_allogenes_2021_revenue_is_restated_on_the_day_of_its_10k(corpus_home):
    year = "2021-01-01/2021-12-31"
    assert [value for value, _ in versions(corpus_home, "ALLO", "revenue", year, "2024-03-13")] == [38_489_000]
    assert versions(corpus_home, "ALLO", "revenue", year, "2024-03-14")[1:] == [(114_089_000, "2024-03-14")]


def test_allogenes_lost_securities_series_makes_its_cash_a_lower_bound(corpus_home):
    row = screened(corpus_home, "ALLO", DAY)
    assert row["liquidity"] == quarters(corpus_home, "ALLO", "cash", DAY)["2025-09-30"]
    assert (row["liquidity_lower_bound"], row["verdict"]) == (True, "possible")


def test_jnjs_second_quarter_of_2023_stands_until_its_10k_recasts_it(corpus_home):
    assert quarters(corpus_home, "JNJ", "revenue", "2024-02-15")["2023-07-02"] == 25_530 * M
    assert quarters(corpus_home, "JNJ", "revenue", "2024-02-16")["2023-07-02"] == 21_519 * M
    stood = versions(corpus_home, "JNJ", "revenue", "2023-04-03/2023-07-02")
    assert [value for value, _ in stood] == [25_530 * M, 21_519 * M]


def test_kymeras_2024_loss_stays_a_loss_despite_its_proxy(corpus_home):
    [(value, _)] = versions(corpus_home, "KYMR", "net_income", "2024-01-01/2024-12-31")
    assert round(value / M, 1) == -223.9


def test_rhythms_runway_counts_its_securities(corpus_home):
    row = screened(corpus_home, "RYTM", DAY)
    assert (round(row["liquidity"] / M, 1), round(row["cash_runway_years"], 1)) == (416.1, 3.9)
    assert (str(row["balance_sheet_date"]), row["verdict"]) == ("2025-09-30", "clear")
    assert round(quarters(corpus_home, "RYTM", "cash", DAY)["2025-09-30"] / row["annual_burn"], 2) == 0.49


def test_rhythms_liquidity_is_traced_to_a_printed_page(corpus_home):
    with assay.open(corpus_home.root, DAY) as reader:
        cash, securities = reader.explain("RYTM", "liquidity")["operands"]
        for operand in (cash, securities):
            page = reader.page(operand["locator"])
            assert operand["claim_class"] == "verified"
            assert operand["citation"].endswith(f", p. {page['printed_page']}")
            assert f"{operand['value'] / 1000:,.0f}" in operand["line"] in page["text"]


def test_modernas_one_quarter_of_inflow_is_flagged_against_a_year_of_burn(corpus_home):
    row = screened(corpus_home, "MRNA", "2025-03-01")
    assert (str(row["balance_sheet_date"]), row["annual_burn"], row["burn_disagrees"]) == ("2024-12-31", 0, True)
    assert row["ttm_burn"] == 3_004 * M


def test_vertexs_acquisition_quarter_is_flagged_against_its_trailing_year(corpus_home):
    row = screened(corpus_home, "VRTX", "2024-08-15")
    assert (str(row["balance_sheet_date"]), row["burn_disagrees"]) == ("2024-06-30", True)
    assert row["annual_burn"] > 10 * row["ttm_burn"] > 0


def test_every_page_of_a_report_can_be_printed(corpus_home, capsys):
    with assay.open(corpus_home.root, DAY) as reader:
        doc_id = reader.explain("RYTM", "liquidity")["operands"][0]["locator"].partition("#")[0]
        for row in reader.sql(f"SELECT locator FROM gold.pages WHERE doc_id = '{doc_id}'"):
            render.page(reader.page(row["locator"]))
    assert "363,974" in capsys.readouterr().out
