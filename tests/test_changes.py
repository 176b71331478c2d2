"""What moved. One store holds a fictional company for each case. Amounts are in millions."""

import json

import duckdb
import pytest
from fixtures import (
    CASH,
    OCF,
    REVENUE,
    M,
    cik_of,
    companyfacts,
    fact,
    facts_table,
    file,
    form_13f,
    holding,
    html,
    ingest,
    quarterly_report,
    quote,
    submission,
)

import assay
from assay.model.errors import Unverified

Q2, Q3 = "2025-04-01/2025-06-30", "2025-07-01/2025-09-30"
BAKER, RA = 1263508, 1346824
TODAY = "2026-01-05"


def second_quarter(ticker, cash, flow=-25):
    return companyfacts(ticker, fact(CASH, "2025-06-30", cash, "2025-08-05"), fact(OCF, Q2, flow, "2025-08-05"))


def revenue(ticker, first, second, concepts=(REVENUE, REVENUE)):
    return companyfacts(ticker, fact(concepts[0], Q2, first, "2025-08-05"), fact(concepts[1], Q2, second, "2025-11-05"))


def portfolio(manager, *tickers, june=False):
    when = {"period": "2025-06-30", "filed": "2025-08-14"} if june else {}
    return file(form_13f(manager, *map(holding, ["FILLER", *tickers]), **when))


def event(items):
    recent = {"accessionNumber": ["0000000007-25-000001"], "filingDate": ["2025-12-01"], "form": ["8-K"]}
    recent |= {"reportDate": [""], "items": [items], "primaryDocument": ["event.htm"]}
    index = {"cik": cik_of("EVENT"), "name": "Event Bio", "tickers": ["EVENT"], "filings": {"recent": recent}}
    told = {"cik": cik_of("EVENT"), "form": "8-K", "published": "2025-12-01", "accession": "0000000007-25-000001"}
    whole = submission(
        "8-K",
        told["cik"],
        "2025-12-01",
        "2025-12-01",
        ("8-K", html("<p>Item 4.02</p>")),
        ("EX-99.1", html("<p>A release</p>")),
        accession=told["accession"],
    )
    return [file(json.dumps(index)), file(html("<p>Item 4.02 again</p>"), **told), file(whole)]


@pytest.fixture(scope="module")
def store(new_home):
    ingest(
        home := new_home(),
        second_quarter("REPORTS", 300),
        file(quarterly_report("REPORTS"), published="2025-11-05"),
        quote("REPORTS", "2025-08-05", 310),
        second_quarter("SWINGS", 100),
        *(quote("SWINGS", day, cap) for day, cap in [("2025-08-05", 900), ("2025-09-01", 300), ("2025-10-01", 800)]),
        second_quarter("LAPSES", 100),
        *(quote("LAPSES", day, 300) for day in ("2025-08-05", "2025-12-20")),
        second_quarter("GAP", 100),
        *(quote("GAP", day, cap) for day, cap in [("2025-08-05", 300), ("2025-12-20", 900)]),
        revenue("RESTATES", 100.123, 90.5),
        revenue("ROUNDS", 100.123456, 100.1),
        companyfacts(
            "NEARER",
            fact("us-gaap:ProfitLoss", Q2, -10, "2025-08-05"),
            fact("us-gaap:NetIncomeLoss", Q2, -12.5, "2025-11-05"),
        ),
        facts_table("TABLED", fact(REVENUE, Q2, 50, "2025-08-05")),
        companyfacts("TABLED", fact(REVENUE, Q2, 55.5, "2025-11-05")),
        second_quarter("SOLD", 900),
        portfolio(BAKER, "SOLD", "KEPT", june=True),
        portfolio(BAKER, "REPORTS", "KEPT"),
        file(form_13f(RA, holding("SWINGS"), filed="2025-11-10")),
        *event("4.02,9.01"),
    )
    return home


def changes(home, since="2025-01-01", companies=(), as_of=TODAY, **filters):
    with assay.open(home.root, as_of) as reader:
        return reader.changes(since, companies, **filters)


def moves(home, company):
    rows = changes(home, companies=company, kinds=["danger zone entry", "danger_zone_exit"])
    return sorted((str(row["published_at"]), row["summary"]) for row in rows)


def test_an_entry_cites_the_balance_sheets_before_and_after(store):
    [entry] = changes(store, companies="REPORTS", kinds=["danger_zone_entry"])
    assert (entry["before_value"], entry["value"]) == (3, pytest.approx(151 / 94))
    assert entry["after"] == "runway 1.61 years ($151.0M at $94.0M a year), burn 30.3% of a $310.0M cap"
    assert entry["citation"].endswith("10-Q Q3 2025, p. F-1")
    assert "companyfacts" in entry["before_citation"]
    assert len(entry["locators"]) == 5


def test_a_price_alone_can_move_a_company_in_and_out(store):
    assert moves(store, "SWINGS") == [
        ("2025-09-01", "Entered the Danger Zone as its market cap moved."),
        ("2025-10-01", "Left the Danger Zone as its market cap moved."),
    ]


def test_a_spell_of_unknown_is_no_exit_and_no_second_entry(store):
    with assay.open(store.root, "2025-12-01") as reader:
        assert reader.screen("LAPSES")[0]["verdict"] == "unknown"
    assert moves(store, "LAPSES") == [("2025-08-05", "In the Danger Zone at its first verdict.")]


def test_a_move_across_a_spell_of_unknown_says_how_old_the_last_verdict_is(store):
    assert moves(store, "GAP")[1][1] == "Left the Danger Zone since its last firm verdict, which held until 2025-11-14."


def test_only_the_filers_own_change_beyond_rounding_is_a_restatement(store):
    [restated] = changes(store, kinds=["restatement"])
    assert (restated["ticker"], restated["before_value"], restated["value"]) == ("RESTATES", 100.123 * M, 90.5 * M)
    assert (
        restated["summary"]
        == "The 10-Q restates revenue for 2025-04-01 to 2025-06-30 from $100.1M to $90.5M (9.6% smaller)."
    )


def test_a_tier_change_names_the_manager_but_a_managers_first_13f_is_none(store):
    rows = changes(store, kinds=["tier_change"])
    assert sorted((row["summary"], row["citation"]) for row in rows) == [
        (f"From Core to Peripheral: Fund {BAKER} no longer holds it.", f"Fund {BAKER} 13F-HR 2025-09-30"),
        (f"From Peripheral to Core: Fund {BAKER} now holds it.", f"Fund {BAKER} 13F-HR 2025-09-30, row 2"),
    ]


def test_a_filing_is_told_once_and_ranked_by_its_items(store):
    [told] = changes(store, companies="EVENT")
    assert (told["summary"], told["materiality"]) == ("New 8-K: earlier financial statements are unreliable.", 0.9)


def test_changes_are_ranked_and_counted_in_valid_time(store):
    ranks = [row["materiality"] for row in changes(store)]
    assert ranks == sorted(ranks, reverse=True)
    days = {str(row["published_at"]) for row in changes(store, "2025-10-01", as_of="2025-11-05")}
    assert days == {"2025-10-01", "2025-11-05"}
    assert changes(store, "35d") == changes(store, "2025-12-01") != changes(store, "34d")
    assert [row["ticker"] for row in changes(store, min_materiality=0.9, limit=1)] == ["EVENT"]


@pytest.mark.parametrize(
    "damage",
    [
        "value = value * 1000 WHERE kind = 'restatement'",
        "locator = replace(locator, '#p1', '#p99') WHERE kind = 'new_document'",
        "quote = 'never said' WHERE kind = 'new_document'",
    ],
)
def test_a_finding_that_its_source_does_not_bear_out_is_withheld(new_home, store, damage):
    with duckdb.connect((home := new_home(store)).snapshot) as con:
        con.execute(f"UPDATE silver.findings SET {damage}")
    with pytest.raises(Unverified):
        changes(home)


def test_the_command_prints_before_after_and_source(cli, store):
    done = cli("changes", "RESTATES", "--since", "2025-11-01", "--as-of", TODAY, "--home", store.root)
    assert [line.split()[0] for line in done.out.splitlines()[:4]] == ["0.49", "before", "after", "source"]
    assert "$100.1M, reported on 2025-08-05" in done.out


@pytest.mark.parametrize("since", ["last spring", "2026-01-06"])
def test_a_day_that_cannot_be_meant_is_wrong_usage(cli, store, since):
    assert cli("changes", "--since", since, "--as-of", TODAY, "--home", store.root).code == 2
