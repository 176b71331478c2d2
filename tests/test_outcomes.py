"""Labels: what counts as diluted or acquired, and from which day it is known."""

import json
from datetime import date, timedelta

import pytest
from fixtures import CASH, SHARES, fact, facts_table, file, html, ingest, parse, quote, sql
from planted import filings_list

import assay
from assay.model.errors import AssayError, Unreadable

ENDS = ["2021-12-31", "2022-03-31", "2022-06-30", "2022-09-30", "2022-12-31", "2023-03-31", "2023-06-30"]
START, TODAY = ENDS[1], "2025-06-30"
OFFER, LEFT = ("2022-10-20", "SC 14D9"), ("2022-12-01", "25-NSE")
DEALS = """Target;Buyer;Announced;Close Date
TABLE;Big plc;Oct 20, 2022;Dec 1, 2022
EDGE;Big plc;Oct 20, 2022;TBD
Bonds Fictional Bio;Big plc;Jan 3, 2022;Mar 1, 2022
Nobody Known;Big plc;Jan 3, 2022;Mar 1, 2022"""


def filed(end):
    return str(date.fromisoformat(end) + timedelta(days=40))


def reports(ticker, counts, *more):
    """A count in millions for each of ENDS. The window that most tests read runs from the second to the sixth."""
    rows = [fact(CASH, end, 50, filed(end)) for end in ENDS[: len(counts)]]
    rows += [fact(SHARES, end, count, filed(end)) for end, count in zip(ENDS, counts, strict=False) if count]
    return facts_table(ticker, *rows, *more)


def restated(count):
    """The third quarter's report gives the year end's count again, as it does after a split."""
    return fact(SHARES, ENDS[0], count, filed(ENDS[3]))


DILUTION = {
    "EDGE": ([10, 10, 10, 11, 11, 12, 12], [], True, 0.2),
    "UNDER": ([10, 10, 10, 11, 11, 11.9, 15], [], False, 0.19),
    "BEFOR": ([5.5, 10, 10, 10, 10, 10, 10], [], False, 0),
    "BACK": ([10, 10, 12.5, 12.5, 11, 11, 11], [], True, 0.25),
    "SPLIT": ([10, 10, 10, 30, 30, 33, 33], [], False, 0.1),
    "EARLY": ([10, 10, 20, 20, 20, 21, 21], [], False, 0.05),
    "RESTA": ([10, 10, 10, 15, 15, 16.5, 16.5], [restated(15)], False, 0.1),
    "REVER": ([100, 100, 100, 15, 15, 15, 15], [restated(10)], True, 0.5),
    "ROUND": ([10, 10, 10, 20.1, 20.1, 20.1, 20.1], [], None, None),
    "FALL": ([100, 100, 100, 13, 13, 13, 13], [], None, None),
    "ANYWY": ([100, 100, 100, 13, 13, 19.5, 19.5], [], True, 0.5),
    "SLIP": ([10, 10, 10, 3.6, 10.1, 10.2, 10.2], [], False, 0.02),
    "TWICE": ([10, 10, 10, 20.5, 20.6, 10.3, 10.4], [], False, 0.03),
    "UNITS": ([0.01, 0.01, 0.01, 10.4, 10.4, 10.4, 10.4], [], None, None),
    "MIXED": ([100, 100, 100, 75, 75, 75, 75], [], None, None),
    "NOCNT": ([None, None, 10, 15, 15, 15, 15], [], None, None),
    "QUIET": ([10, 10, 10, 15], [], None, None),
}
EXITS = {
    "TENDR": ([OFFER, LEFT], True),
    "PROXY": ([("2022-10-20", "DEFM14A"), ("2022-12-01", "8-K", "1.02,2.01,5.01"), LEFT], True),
    "BID": ([("2022-10-20", "SC TO-T"), LEFT, ("2022-12-12", "15-12G")], True),
    "LOAN": ([OFFER, ("2022-11-01", "8-K", "1.02"), ("2022-12-01", "8-K", "5.01"), LEFT], True),
    "AGAIN": ([("2022-02-10", "PREM14A"), ("2022-05-10", "8-K", "1.02"), OFFER, (LEFT[0], "8-K", "5.01"), LEFT], True),
    "STOCK": ([("2022-12-01", "8-K", "3.01,5.01"), LEFT, ("2022-12-12", "15-12G")], True),
    "SPURN": ([OFFER, ("2022-11-21", "8-K", "3.01"), LEFT], None),
    "BUYER": ([("2022-10-20", "SC TO-T"), LEFT], None),
    "OPEN": ([OFFER], None),
    "KNOWN": ([("2022-03-01", "PREM14A"), LEFT], None),
    "BROKE": ([OFFER, ("2022-11-01", "8-K", "1.02"), LEFT, ("2022-12-12", "15-12G")], False),
    "DARK": ([("2022-12-01", "25"), ("2022-12-12", "15-12G")], False),
    "LATE": ([("2023-03-01", "SC 14D9"), ("2023-04-20", "25-NSE")], False),
}


@pytest.fixture(scope="module")
def store(new_home):
    ingest(
        home := new_home(),
        *(reports(ticker, counts, *more) for ticker, (counts, more, *_) in DILUTION.items()),
        quote("SPLIT", "2022-08-20", close=5, split=3),
        quote("EARLY", "2022-07-05", close=5, split=2),
        *(reports(ticker, [10, 10, 10, 13]) for ticker in [*EXITS, "TABLE", "PAPER"]),
        *(filings_list(ticker, *filings) for ticker, (filings, _) in EXITS.items()),
        reports("NOTES", [10] * 7),
        reports("BONDS", [10] * 7),
        filings_list("BONDS", ("2022-01-03", "8-K")),
        filings_list("NOTES", ("2022-10-20", "DEFM14A"), LEFT, ("2022-12-12", "15-12B")),
        file(DEALS),
        *(file(html(f"<p>{form}</p>"), ticker="PAPER", form=form, published=day) for day, form in (OFFER, LEFT)),
        scores=True,
    )
    return home


def window(store, ticker, outcome, as_of=TODAY, start=START):
    query = f"FROM gold.outcomes WHERE ticker = '{ticker}' AND outcome = '{outcome}' AND observed_on = '{start}'"
    return next(iter(sql(store, query, as_of)), None)


@pytest.mark.parametrize("ticker", DILUTION)
def test_dilution_is_a_rise_of_a_fifth_with_splits_taken_out(store, ticker):
    row = window(store, ticker, "diluted")
    assert (row["happened"], row["share_rise"]) == DILUTION[ticker][2:], row["reason"]


@pytest.mark.parametrize(
    ("ticker", "acquired"),
    [
        *((ticker, acquired) for ticker, (_, acquired) in EXITS.items()),
        *{"TABLE": True, "PAPER": True, "NOTES": False, "EDGE": False, "QUIET": None}.items(),
    ],
)
def test_an_acquisition_is_an_offer_and_then_a_last_delisting(store, ticker, acquired):
    row = window(store, ticker, "acquired")
    assert row["happened"] is acquired, row["reason"]


@pytest.mark.parametrize(
    ("ticker", "outcome", "known_on"),
    [
        ("BACK", "diluted", "2023-05-10"),
        ("EDGE", "acquired", "2023-05-10"),
        ("TABLE", "acquired", "2023-04-01"),
        ("TENDR", "acquired", "2023-05-10"),
    ],
)
def test_a_window_is_no_label_until_it_has_closed(store, ticker, outcome, known_on):
    assert window(store, ticker, outcome, str(date.fromisoformat(known_on) - timedelta(days=1))) is None
    assert window(store, ticker, outcome, known_on) == window(store, ticker, outcome)


def test_a_company_that_vanishes_stays_in_the_history_until_it_leaves(store):
    rows = sql(store, "FROM gold.outcomes WHERE ticker = 'TENDR' AND outcome = 'diluted' ORDER BY observed_on", TODAY)
    assert [(str(row["observed_on"]), row["happened"]) for row in rows] == [
        ("2022-03-31", True),
        ("2022-06-30", True),
        ("2022-09-30", False),
    ]


def test_each_label_cites_its_sources(store, cli):
    listed = cli("outcomes", "TENDR", "TABLE", "--json", "--home", store.root)
    rows = {(row["ticker"], row["outcome"]): row for row in json.loads(listed.out) if row["observed_on"] == START}
    with assay.open(store.root) as reader:
        said = {
            key: [reader.page(row[at])["text"] for at in ("before_locator", "locator")] for key, row in rows.items()
        }
    assert [text.split(" | ")[1] for text in said["TENDR", "acquired"]] == ["SC 14D9", "25-NSE"]
    assert "Close Date: Dec 1, 2022" in said["TABLE", "acquired"][1]
    assert ["value: 10000000" in said["TENDR", "diluted"][0], "value: 13000000" in said["TENDR", "diluted"][1]] == [
        1,
        1,
    ]
    assert "it was acquired on 2022-12-01" in cli("outcomes", "TENDR", "--home", store.root).out


def test_a_deal_cannot_be_read_before_it_closed(store):
    with assay.open(store.root, "2022-11-30") as reader, pytest.raises(AssayError, match="had not been published"):
        reader.page(window(store, "TABLE", "acquired")["locator"])


def test_a_bought_company_that_reports_again_has_windows_again(store):
    assert window(store, "BONDS", "diluted") is None
    assert window(store, "BONDS", "diluted", start="2022-06-30")["happened"] is False


def test_a_target_that_is_no_known_company_is_a_warning_and_no_new_company(store):
    assert [row["place"] for row in sql(store, "FROM warning.deals_have_a_target")] == ["deal for name:nobodyknown"]


def test_past_growth_takes_splits_out_too(store):
    rows = sql(store, "SELECT ticker, share_growth FROM gold.past_years", filed(ENDS[5]))
    growth = {row["ticker"]: row["share_growth"] for row in rows}
    assert [growth[ticker] for ticker in ("EDGE", "SPLIT", "REVER", "FALL")] == [0.2, 0.1, 0.5, None]


def deals(text):
    return [(row.subject, str(row.announced_on), str(row.closed_on)) for row in parse(text).own_deals]


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("target cik,announced,completed\n12,2022-01-03,2022-03-01", [("cik:0000000012", "2022-01-03", "2022-03-01")]),
        (
            "Company,Acquiror Name,Date Announced,Date Effective\n"
            "Seaview Inc.,Big,2022-01-03,\nNASDAQ: ACME,Big,,2022-03-01",
            [("name:seaview", "2022-01-03", "None"), ("ticker:ACME", "None", "2022-03-01")],
        ),
        (
            "ticker,buyer,closed,type\nACME,Big,2022-01-03,Licence\nBOLT US Equity,Big,2022-01-03,Tender offer",
            [("ticker:BOLT", "None", "2022-01-03")],
        ),
        ("ticker,acquirer,date\nACME,Big,2022-01-03", [("ticker:ACME", "2022-01-03", "2022-01-03")]),
        (
            "ticker,buyer,announced,status\nACME,Big,2022-01-03,Pending\nBOLT,Big,2022-01-03,Terminated",
            [("ticker:ACME", "2022-01-03", "None")],
        ),
    ],
)
def test_tables_of_deals(text, read):
    assert deals(text) == read


@pytest.mark.parametrize(
    ("row", "complaint"),
    [
        ("ACME,2022-05-01,2022-03-01,", "before it was announced"),
        ("ACME,2022-05-01,,completed", "no closing date"),
        ("ACME,2022-05-01,,rumoured", "Write completed, pending or terminated"),
        ("ACME,,,pending", "no date"),
    ],
)
def test_a_deal_that_makes_no_sense_is_refused(row, complaint):
    with pytest.raises(Unreadable, match=complaint):
        deals(f"target,announced,closed,status\n{row}")


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("ticker,announced,closed,proceeds\nACME,2022-01-03,2022-01-07,125", "unknown format"),
        ("ticker,buyer,date\nACME,Its chair,2022-01-03", "unknown format"),
        ("ticker,target,announced,closed\nBIG,Acme,2022-01-03,2022-03-01", "Head the buyer's column Acquirer"),
        ("ticker,acquirer,announced,settlement date\nACME,Big,2022-01-03,2022-03-01", "head it Closed"),
    ],
)
def test_a_table_that_may_be_of_something_else_makes_no_takeover(text, complaint):
    with pytest.raises(Unreadable, match=complaint):
        deals(text)
