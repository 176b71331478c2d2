"""The Semper Maior metrics. One store holds a fictional company for each case. Amounts are in millions."""

import pytest
from fixtures import (
    CASH,
    OCF,
    SECURITIES,
    SHARES,
    M,
    companyfacts,
    fact,
    facts_table,
    file,
    form_13f,
    holding,
    ingest,
    quarterly_report,
    quote,
)

import assay

DAY, FILED, QUOTED, TODAY = "2025-09-30", "2025-11-05", "2025-11-10", "2025-12-01"
QUARTERS = [f"2025-07-01/{DAY}", "2025-04-01/2025-06-30", "2025-01-01/2025-03-31", "2024-10-01/2024-12-31"]
FUNDS = [1263508, 1346824, 1224962]


def company(ticker, cash=151, flows=(-23.5,), cap=310, *, source=companyfacts, unit="USD", shares=None, more=()):
    """`flows` are quarters, latest first."""
    facts = [fact(CASH, DAY, cash, FILED, unit=unit), *more]
    facts += [fact(OCF, period, flow, FILED, unit=unit) for period, flow in zip(QUARTERS, flows, strict=False)]
    facts += [fact(SHARES, "2025-10-31", shares, FILED)] if shares else []
    return [source(ticker, *facts), *([quote(ticker, QUOTED, cap)] if cap else [])]


@pytest.fixture(scope="module")
def store(new_home):
    ingest(
        home := new_home(),
        file(quarterly_report("CHECK"), published=FILED),
        quote("CHECK", QUOTED, 310),
        *company("TWOYEARS", 200, [-25]),
        *company("UNDERTWO", 199.999, [-25]),
        *company("QUARTER", 100, [-25], 400),
        *company("OVERQUARTER", 100, [-25], 399.999),
        *company("ATCASH", cap=151),
        *company("BELOWCASH", cap=150.999),
        *company("BROKE", 0),
        *company("EARNER", flows=[5]),
        *company("EVEN", flows=[0]),
        *company("UNQUOTED", flows=[5], cap=None),
        *company("NOCAP", cap=None),
        *company("NOFLOW", flows=[]),
        *company("OLDFLOW", flows=[], more=[fact(OCF, QUARTERS[1], -20, "2025-08-05")]),
        *company("EURO", unit="EUR"),
        *company("LATEQUOTE"),
        quote("LATEQUOTE", "2026-04-01", 310),
        *company("POSSIBLE", source=facts_table),
        *company("CLEARED", 500, source=facts_table),
        *company("STEADY", flows=[-23.5, -22, -21, -20]),
        *company("INFLOW", flows=[10, -50, -50, -50]),
        *company("ONEOFF", flows=[-100, 40, 40, 40]),
        *company("TIPPING", flows=[-20, -15, -15, -15]),
        *company("HOLE", flows=[-20, -20], more=[fact(OCF, QUARTERS[3], -20, FILED)]),
        *company("PRICED", cap=None, shares=10),
        quote("PRICED", QUOTED, close=31),
        *company("NOSHARES", cap=None),
        quote("NOSHARES", QUOTED, close=31),
        *company("SPLIT", cap=None, shares=100),
        quote("SPLIT", "2025-10-15", close=3, split=2),
        quote("SPLIT", QUOTED, close=31, split=0.1),
        *company("NEWER", shares=10),
        quote("NEWER", "2025-11-20", close=40),
        *company("LEAPT", shares=10),
        quote("LEAPT", "2025-11-20", close=620),
        *company("OLDER", shares=10),
        quote("OLDER", "2025-11-07", close=40),
        *company("ADS", cap=None, shares=100),
        quote("ADS", QUOTED, 310, close=31),
        quote("ADS", "2025-11-20", close=32),
        *company("HELDONCE", more=[fact(SECURITIES, DAY, 100, FILED)]),
        *company("HELDTWICE"),
        *company("HELDTHRICE"),
        file(form_13f(FUNDS[0], holding("HELDONCE"), holding("HELDTWICE"), holding("HELDTHRICE"))),
        file(form_13f(FUNDS[1], holding("HELDONCE", put_call="Call"), holding("HELDTWICE"), holding("HELDTHRICE"))),
        file(form_13f(FUNDS[2], holding("HELDONCE", title="WT"), holding("HELDTHRICE"), holding("HELDTHRICE"))),
        file(form_13f(77, holding("CHECK"))),
    )
    return home


def metrics(store, ticker, as_of=TODAY):
    with assay.open(store.root, as_of) as reader:
        [row] = reader.screen(ticker)
    return row


def assert_metrics(store, ticker, as_of=TODAY, **expected):
    row = metrics(store, ticker, as_of)
    assert {name: row[name] for name in expected} == expected


def test_the_worked_check(store):
    row = metrics(store, "CHECK")
    assert (row["liquidity"], row["annual_burn"], row["market_cap"]) == (151 * M, 94 * M, 310 * M)
    assert (round(row["cash_runway_years"], 2), round(row["burn_to_cap_ratio"], 3)) == (1.61, 0.303)
    assert (row["verdict"], row["danger_zone"], row["below_cash"], row["reason"]) == ("danger", True, False, None)


@pytest.mark.parametrize(
    ("ticker", "flag", "value"),
    [
        ("TWOYEARS", "danger_zone", False),
        ("UNDERTWO", "danger_zone", True),
        ("QUARTER", "danger_zone", False),
        ("OVERQUARTER", "danger_zone", True),
        ("BROKE", "danger_zone", True),
        ("ATCASH", "below_cash", False),
        ("BELOWCASH", "below_cash", True),
    ],
)
def test_thresholds_are_strict(store, ticker, flag, value):
    assert metrics(store, ticker)[flag] is value


@pytest.mark.parametrize("ticker", ["EARNER", "EVEN", "UNQUOTED"])
def test_a_company_that_generates_cash_has_no_runway_and_is_not_in_the_zone(store, ticker):
    assert_metrics(store, ticker, verdict="generates cash", danger_zone=False, cash_runway_years=None, annual_burn=0)


@pytest.mark.parametrize(
    ("ticker", "as_of", "missing", "reason"),
    [
        ("NOCAP", TODAY, "market_cap", "no market cap or price"),
        ("CHECK", "2025-11-09", "market_cap", "no market cap or price"),
        ("NOSHARES", TODAY, "market_cap", "a price, but no recent share count"),
        ("LEAPT", TODAY, "market_cap", "the price gives over 5 times the cap of 2025-11-10: a split?"),
        ("NOFLOW", TODAY, "annual_burn", "no operating cash flow for the quarter ended 2025-09-30"),
        ("OLDFLOW", TODAY, "annual_burn", "no operating cash flow for the quarter ended 2025-09-30"),
        ("EURO", TODAY, "liquidity", "reports in EUR, not in dollars"),
        ("CHECK", "2026-02-19", "market_cap", "the quote of 2025-11-10 is stale"),
        ("LATEQUOTE", "2026-04-19", "liquidity", "the balance sheet of 2025-09-30 is stale"),
    ],
)
def test_a_missing_or_stale_input_gives_unknown_with_the_reason(store, ticker, as_of, missing, reason):
    assert_metrics(store, ticker, as_of, verdict="unknown", danger_zone=None, reason=reason, **{missing: None})


@pytest.mark.parametrize(("ticker", "as_of"), [("CHECK", "2026-02-18"), ("LATEQUOTE", "2026-04-18")])
def test_a_quote_is_good_on_day_100_and_a_balance_sheet_on_day_200(store, ticker, as_of):
    assert_metrics(store, ticker, as_of, verdict="danger")


def test_no_company_is_screened_before_anything_of_it_is_public(store):
    with assay.open(store.root, "2025-08-04") as reader:
        assert reader.screen() == []


def test_a_lower_bound_can_clear_a_company_but_not_condemn_it(store):
    assert_metrics(store, "POSSIBLE", verdict="possible", danger_zone=None, below_cash=None, liquidity_lower_bound=True)
    assert_metrics(store, "CLEARED", verdict="clear", danger_zone=False, below_cash=True, liquidity_lower_bound=True)


@pytest.mark.parametrize(
    ("ticker", "ttm_burn", "runway", "disagrees"),
    [
        ("STEADY", 86.5 * M, 151 / 86.5, False),
        ("INFLOW", 140 * M, 151 / 140, True),
        ("ONEOFF", 0, None, True),
        ("TIPPING", 65 * M, 151 / 65, True),
        ("HOLE", None, None, None),
    ],
)
def test_the_last_four_quarters_are_shown_beside_the_latest(store, ticker, ttm_burn, runway, disagrees):
    assert_metrics(store, ticker, ttm_burn=ttm_burn, ttm_runway_years=pytest.approx(runway), burn_disagrees=disagrees)


@pytest.mark.parametrize(
    ("ticker", "cap", "basis"),
    [
        pytest.param("PRICED", 310, "price", id="price times shares"),
        pytest.param("SPLIT", 310, "price", id="only a split since the share count applies"),
        pytest.param("NEWER", 400, "price", id="a price newer than the stated cap"),
        pytest.param("OLDER", 310, "stated", id="a price older than the stated cap"),
        pytest.param("ADS", 310, "stated", id="a depositary share is not an ordinary one"),
    ],
)
def test_market_cap(store, ticker, cap, basis):
    assert_metrics(store, ticker, market_cap=pytest.approx(cap * M), market_cap_basis=basis)


@pytest.mark.parametrize(
    ("ticker", "count", "tier", "name"),
    [
        ("CHECK", 0, 0, "Peripheral"),
        ("HELDONCE", 1, 1, "Core"),
        ("HELDTWICE", 2, 1, "Core"),
        ("HELDTHRICE", 3, 2, "Core+"),
    ],
)
def test_the_tier_counts_specialists_with_common_shares(store, ticker, count, tier, name):
    assert_metrics(store, ticker, specialist_count=count, ownership_tier=tier, ownership=name)


def test_with_no_13f_on_hand_the_tier_is_unknown(store):
    assert_metrics(store, "HELDTHRICE", "2025-11-13", specialist_count=None, ownership_tier=None, verdict="danger")


@pytest.mark.parametrize(
    ("setting", "ticker", "column", "value"),
    [
        ("runway_years = 1.5", "CHECK", "verdict", "clear"),
        ("burn_to_cap = 0.31", "CHECK", "verdict", "clear"),
        ("burn_basis = 'ttm'", "INFLOW", "verdict", "danger"),
        ("liquidity_basis = 'cash'", "CHECK", "liquidity", 100 * M),
        ("market_cap_basis = 'stated'", "NEWER", "market_cap", 310 * M),
        ("market_cap_basis = 'price'", "OLDER", "market_cap", 400 * M),
        ("burn_disagreement = 1.05", "STEADY", "burn_disagrees", True),
        ("quote_max_age_days = 20", "CHECK", "verdict", "unknown"),
        ("balance_sheet_max_age_days = 61", "CHECK", "verdict", "unknown"),
        ("core_plus_holders = 2", "HELDTWICE", "ownership_tier", 2),
        ("specialists = [77]", "CHECK", "specialist_count", 1),
        ("specialists = []", "CHECK", "ownership_tier", None),
    ],
)
def test_each_setting_takes_effect(store, new_home, setting, ticker, column, value):
    home = new_home(store)
    home.settings.write_text(setting)
    ingest(home)
    assert metrics(home, ticker)[column] == value != metrics(store, ticker)[column]
