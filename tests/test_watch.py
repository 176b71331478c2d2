"""Passes over the services: what enters bronze, and what must not."""

import json
from collections import Counter
from datetime import timedelta
from itertools import count

import pytest
from filelock import FileLock, Timeout
from fixtures import CASH, cik_of, companyfacts, fact, form_13f, holding, html, ingest, name_of, quarterly_report, sql
from label_fixtures import INDICATIONS, spl
from loopback import TIINGO_KEY

from assay.model.errors import AssayError
from assay.model.progress import Reporter
from assay.model.time import new_york_date, now
from assay.sources import log
from assay.sources.prices import last_closed_day
from assay.store import bronze
from assay.store.home import Home
from assay.watch import onboarding
from assay.watch.collect import FEEDS, collect
from assay.watch.feeds.sweep import Sweep
from assay.watch.poll import poll

ACME, BOLT, FUND = cik_of("ACME"), cik_of("BOLT"), "0001263508"
SET_ID = "00000001-0000-0000-0000-000000000000"


def ago(days):
    return new_york_date(now()) - timedelta(days=days)


class World:
    """A store that follows ACME, and the services behind it."""

    def __init__(self, home, loopback):
        self.home, self.loopback, self._numbers = home, loopback, count()
        self.follow("ACME")

    def follow(self, *tickers, years=5):
        for ticker in tickers:
            self.loopback.add_company(cik_of(ticker), ticker, name_of(ticker))
        onboarding.add(self.home, self.loopback.settings(), tickers, years=years)

    def text(self):
        return html(f"<p>Document {next(self._numbers)}.</p>")

    def file(self, form, days_ago, *exhibits, cik=ACME):
        bodies = {kind: self.text() for kind in exhibits}
        return self.loopback.add_filing(cik, form, ago(days_ago), self.text(), ago(days_ago + 40), exhibits=bodies)

    def facts(self, *accessions, ticker="ACME"):
        rows = [fact(CASH, "2025-06-30", 90, "2025-08-05", accession=accession) for accession in accessions]
        self.loopback.set_companyfacts(cik_of(ticker), companyfacts(ticker, *rows).read())

    def label(self, version, **more):
        self.loopback.add_label(spl(SET_ID, version, ago(99 - version), "Acmera", {INDICATIONS: "Pain."}), **more)
        onboarding.add(self.home, self.loopback.settings(), drugs=[SET_ID])

    def collect(self, *feeds, seconds=None, reporter=None, failing=False, **settings):
        """The entries that the pass added. `requests` is left with only those of this pass."""
        self.loopback.requests.clear()
        collected = collect(
            self.home, self.loopback.settings(**settings), feeds or FEEDS, reporter or Reporter(), seconds
        )
        assert bool(collected.failures) == failing, collected.failures
        self.failures = collected.failures
        return [entry for entry in self.entries() if entry.file_id in collected.new]

    def entries(self):
        return [entries[-1] for entries in bronze.ledger(self.home).values()]


@pytest.fixture
def world(tmp_path, loopback):
    return World(Home(tmp_path), loopback)


def forms(entries):
    return sorted(entry.metadata.form or entry.parser for entry in entries)


def test_every_feed_reaches_gold_and_a_second_pass_adds_nothing(home, loopback):
    world = World(home, loopback)
    report = quarterly_report("ACME")
    accession = loopback.add_filing(
        ACME, "10-Q", "2025-11-05", report, "2025-09-30", exhibits={"EX-99.1": world.text()}
    )
    world.follow("ACME", years=40)
    world.facts(accession)
    loopback.add_13f(FUND, "2025-11-14", form_13f(FUND, holding("ACME")), period="2025-09-30")
    loopback.add_prices("ACME", {ago(9): 10.5})
    world.label(1)
    assert Counter(entry.feed for entry in world.collect()) == dict.fromkeys(FEEDS, 1) | {"filings": 3}

    ingest(home)
    kinds = {row["kind"] for row in sql(home, "FROM gold.documents")}
    assert kinds == {"filing", "exhibit", "submissions", "companyfacts", "13f", "quotes", "label"}
    [row] = sql(home, "FROM gold.semper_maior_metrics", as_of="2025-12-01")
    assert (row["ticker"], row["liquidity"], row["specialist_count"]) == ("ACME", 151e6, 1)

    world.file("4", 0)
    ledger = bronze.ledger(home)
    assert world.collect() == []
    assert bronze.ledger(home) == ledger
    assert loopback.asked("/Archives") + loopback.asked("companyfacts") + loopback.asked(".xml") == []


def test_the_forms_and_exhibits_worth_reading_are_kept_with_their_metadata(world, loopback):
    accession = world.file("10-K", 1500, "EX-13", "EX-21.1", "EX-23.1", "EX-10.2", "EX-31.1")
    world.file("8-K", 300, "EX-2.1", "EX-99.1")
    for form, days in [("10-K", 2000), ("10-Q/A", 900), ("8-K", 400), ("SC 14D9/A", 3), ("6-K", 3), ("S-8", 3)]:
        world.file(form, days)
    new = world.collect("filings")
    assert forms(new) == [
        "10-K",
        "10-Q/A",
        "6-K",
        "8-K",
        "EX-13",
        "EX-2.1",
        "EX-21.1",
        "EX-99.1",
        "SC 14D9/A",
        "submissions",
    ]
    [exhibit] = [entry.metadata for entry in new if entry.metadata.form == "EX-13"]
    assert exhibit.model_dump(exclude_none=True) == {
        "ticker": "ACME",
        "cik": ACME,
        "company": name_of("ACME"),
        "form": "EX-13",
        "period": str(ago(1540)),
        "published": ago(1500),
        "accession": accession,
        "url": f"{loopback.url}/Archives/edgar/data/{ACME}/{accession.replace('-', '')}/ex-13.htm",
    }
    world.follow("ACME", years=6)
    assert forms(world.collect("filings")) == ["10-K"]


@pytest.mark.parametrize("fault", ["cut", "truncated", "404", "503", "200"])
def test_a_filing_enters_whole_or_not_at_all(world, loopback, fault):
    world.collect("filings")
    world.file("8-K", 0, "EX-99.1")
    loopback.refuse("ex-99.1", fault, times=None)
    assert world.collect("filings", failing=True) == []
    assert len(log.summary(world.home.logs)[0].standing) == 1
    loopback.relent()
    assert forms(world.collect("filings")) == ["8-K", "EX-99.1", "submissions"]
    assert log.summary(world.home.logs)[0].standing == {}


def test_an_unreadable_exhibit_holds_its_filing_back(world, loopback):
    loopback.add_filing(
        ACME, "8-K", ago(0), world.text(), exhibits={"EX-99.1": "<html><title>502 Bad Gateway</title></html>"}
    )
    assert forms(world.collect("filings", failing=True)) == ["submissions"]
    assert "server's error page" in world.failures[0]


def test_an_old_filing_enters_without_an_exhibit_that_edgar_has_lost(world, loopback):
    world.file("10-K", 100, "EX-21")
    loopback.refuse("ex-21", 404)
    assert forms(world.collect("filings")) == ["10-K", "submissions"]


def test_bytes_that_are_filed_twice_settle(world, loopback):
    subsidiaries, notice = {"EX-21": world.text()}, world.text()
    loopback.add_filing(ACME, "10-K", ago(400), world.text(), exhibits=subsidiaries)
    world.collect("filings")
    loopback.add_filing(ACME, "10-K", ago(35), world.text(), exhibits=subsidiaries)
    for days in (1, 2):
        loopback.add_filing(ACME, "8-K", ago(days), notice)
    world.collect("filings")
    assert [entry.metadata.published for entry in world.entries() if entry.metadata.form == "EX-21"] == [ago(400)]
    assert world.collect("filings") == []


def test_the_list_is_kept_again_once_it_shows_a_delisting(world, loopback):
    world.file("10-Q", 90)
    world.collect("filings")
    world.file("4", 20)
    assert world.collect("filings") == []
    world.file("25-NSE", 10)
    assert [entry.parser for entry in world.collect("filings")] == ["submissions"]
    world.file("4", 5)
    assert world.collect("filings") == []


def test_one_companys_failure_spares_the_others(world, loopback):
    world.follow("BOLT")
    world.file("10-Q", 5, cik=BOLT)
    loopback.refuse(f"CIK{ACME}", 500, times=None)
    assert forms(world.collect("filings", failing=True)) == ["10-Q", "submissions"]
    assert [failure[:27] for failure in world.failures] == ["filings of ACME: status 500"]


def test_a_refusal_stops_its_service_and_no_other(world, loopback):
    world.follow(*(f"T{number}" for number in range(30)))
    world.label(1)
    loopback.refuse("edgar", 403, times=None)
    assert forms(world.collect("filings", "facts", "labels", failing=True)) == ["spl"]
    [failure] = world.failures
    assert failure.startswith("edgar: refused with status 403")
    assert len(loopback.asked("edgar")) <= 8


def test_a_missing_contact_or_key_is_raised_before_any_request(world, loopback):
    with pytest.raises(AssayError, match="ASSAY_SEC_CONTACT"):
        world.collect(sec_contact=None)
    with pytest.raises(AssayError, match="ASSAY_TIINGO_KEY"):
        world.collect(prices="tiingo", tiingo_key=None)
    assert loopback.requests == []


def test_an_interrupted_pass_keeps_what_it_has_and_the_next_fetches_the_rest(world, loopback):
    class Impatient(Reporter):
        def progress(self, stage, done=0, total=None):
            if done >= 5:
                raise KeyboardInterrupt

    for days in range(40):
        world.file("8-K", days)
    with pytest.raises(KeyboardInterrupt):
        world.collect("filings", reporter=Impatient())
    kept = forms(world.entries()).count("8-K")
    assert 4 <= kept < 40
    world.collect("filings")
    assert (forms(world.entries()).count("8-K"), len(loopback.asked("main.htm"))) == (40, 40 - kept)


def test_passes_on_a_budget_take_turns_through_the_watchlist(world, loopback, monkeypatch):
    world.follow(*(f"T{number}" for number in range(29)))
    assert (world.collect(seconds=0), loopback.requests) == ([], [])
    monkeypatch.setattr(Sweep, "spent", property(lambda _: len(loopback.requests) >= 3))
    polled = []
    while len(set(polled)) < 30:
        assert len(world.collect("filings", seconds=60)) < 30
        fresh = {request.path for request in loopback.requests} - set(polled)
        assert fresh
        polled += fresh


def test_a_feed_is_left_to_the_pass_that_has_it(world, loopback):
    world.collect("filings")
    loopback.requests.clear()
    with FileLock(world.home.logs / "filings.lock"), pytest.raises(Timeout):
        poll(world.home, loopback.settings(), ["filings"], patience=0)
    assert loopback.asked("edgar") == []


def test_onboarding_never_trips_edgars_throttle_and_asks_for_nothing_twice(world, loopback):
    for days in range(8):
        world.file("8-K", days, "EX-99.1")
    loopback.throttle = True
    assert len(world.collect("filings", "facts")) == 17
    assert not any(request.throttled for request in loopback.requests)
    assert len({request.target for request in loopback.requests}) == len(loopback.requests) == 26


def test_facts_are_fetched_again_only_while_a_report_has_not_arrived(world, loopback):
    def outcome():
        return len(world.collect("facts")), len(loopback.asked("companyfacts"))

    world.facts(first := world.file("10-K", 200))
    world.file("10-K/A", 150)
    assert (outcome(), outcome()) == ((1, 1), (0, 0))
    second = world.file("10-Q", 100)
    loopback.facts[int(ACME)] += b"\n"
    assert outcome() == (0, 1)
    world.facts(first, second)
    assert (outcome(), outcome()) == ((1, 1), (0, 0))


@pytest.mark.parametrize("sound", [True, False])
def test_a_large_first_load_uses_the_bulk_zips_if_it_can(world, loopback, sound):
    world.follow("BOLT")
    for ticker in ("ACME", "BOLT"):
        world.facts(world.file("10-Q", 5, cik=cik_of(ticker)), ticker=ticker)
    loopback.refuse(".zip", "cut", times=0 if sound else None)
    assert forms(world.collect("filings", "facts", bulk_from=2)) == sorted(["10-Q", "companyfacts", "submissions"] * 2)
    assert len(loopback.asked(".json")) == (0 if sound else 4)
    assert world.collect("filings", "facts", bulk_from=2) == []
    assert (len(loopback.asked(".zip")), len(loopback.asked(".json"))) == (0, 2)


def test_the_rosters_reports_and_amendments_come_as_whole_submissions(world, loopback):
    for days, form in [(2500, "13F-HR"), (50, "13F-HR"), (40, "13F-HR/A"), (30, "13F-NT")]:
        loopback.add_13f(FUND, ago(days), form_13f(FUND, holding("ACME", shares=days)), form=form)
    new = world.collect("holdings")
    assert forms(new) == ["13F-HR", "13F-HR/A"]
    assert {(entry.parser, entry.metadata.cik) for entry in new} == {("submission", FUND)}


@pytest.mark.parametrize("provider", ["yahoo", "tiingo"])
def test_prices_grow_by_closed_days_only(world, loopback, provider):
    closed = last_closed_day(now())
    before, open_day = closed - timedelta(days=7), closed + timedelta(days=1)
    loopback.add_prices("ACME", {ago(2000): 5.25, before: 10.25, open_day: 99.25})
    [entry] = world.collect("prices", prices=provider)
    assert f"_{before}." in entry.name
    assert world.collect("prices", prices=provider) == []

    loopback.add_prices("ACME", {closed: 11.25})
    [entry] = world.collect("prices", prices=provider)
    body = bronze.get(world.home, entry.sha256)
    assert [price in body for price in (b"10.25", b"11.25", b"99.25")] == [False, True, False]
    assert (world.collect("prices", prices=provider), loopback.requests) == ([], [])

    world.follow("ACME", years=6)
    [entry] = world.collect("prices", prices=provider)
    assert b"5.25" in bronze.get(world.home, entry.sha256)
    assert TIINGO_KEY not in json.dumps([entry.model_dump(mode="json") for entry in world.entries()])


def test_each_label_version_is_fetched_until_it_is_in(world, loopback):
    def versions(entries):
        return sorted(entry.name.removeprefix(SET_ID) for entry in entries)

    for version in (1, 2, 4):
        world.label(version, published=ago(50 - version))
    loopback.refuse("version=2", "truncated", times=None)
    assert versions(world.collect("labels", failing=True)) == ["_v1.xml", "_v4.xml"]
    loopback.relent()
    world.label(5, in_history=False)
    assert versions(world.collect("labels")) == ["_v2.xml", "_v5.xml"]
    assert {entry.metadata.published for entry in world.entries()} >= {ago(49), ago(48), ago(46)}
    assert world.collect("labels") == []


def test_a_label_that_dailymed_has_dropped_is_a_failure(world, loopback):
    world.label(1)
    loopback.labels.clear()
    assert world.collect("labels", failing=True) == []
    assert "no longer has the label" in world.failures[0]
