"""Trials, books, approvals, spending, papers and press against the loopback: data, empty, refusal and paging."""

import json
import socket
import time
from contextlib import nullcontext
from datetime import UTC, timedelta
from typing import get_args

import pytest
from fixtures import cik_of
from label_fixtures import INDICATIONS, spl
from loopback_drugs import PART_B, PART_D, purple_book

from assay.model.errors import AssayError
from assay.model.services import ExtraName
from assay.model.time import new_york_date, now
from assay.research.status import status
from assay.sources import log
from assay.sources.books import OrangeBook
from assay.sources.cms import Cms
from assay.sources.gdelt import Gdelt
from assay.sources.http import INTERRUPTED, Refused
from assay.sources.pace import Pace
from assay.sources.pubmed import PubMed
from assay.store import bronze
from assay.store.home import Home
from assay.watch import onboarding
from assay.watch.collect import EXTRAS, collect
from assay.watch.feeds import sweep
from assay.watch.feeds.known import Known, names_the_firm
from assay.watch.watchlist import Company, Drug, Watchlist

SET_ID = "00000001-0000-0000-0000-000000000000"
ACME = Company(cik=cik_of("ACME"), ticker="ACME", name="ACME THERAPEUTICS, INC.", since="2021-01-01")
ZORVIA = Drug(name="Zorvia", set_id=SET_ID, generic="zorviamab")
URLS = [f"{name}_url" for name in (*EXTRAS, "purple_book_files", "openfda") if name != "drugsfda"]


def ago(days):
    return now().astimezone(UTC).date() - timedelta(days=days)


class World:
    def __init__(self, home, loopback, monkeypatch):
        self.home, self.loopback, self._patch = home, loopback, monkeypatch
        Watchlist(companies=[ACME], drugs=[ZORVIA]).add_to(home)

    def collect(self, *feeds, seconds=None, days_on=0, **settings):
        """The names of the files that the pass added. `requests` is left with only those of this pass."""
        self.loopback.requests.clear()
        self._patch.setattr(sweep, "now", lambda: now() + timedelta(days=days_on))
        self.home.settings.write_text(self.loopback.settings_toml(**settings))
        collected = collect(self.home, self.loopback.settings(**settings), feeds or EXTRAS, seconds=seconds)
        assert collected.failures == []
        self.notes = dict(collected.notes)
        self.new = [each[-1] for each in bronze.ledger(self.home).values() if each[-1].file_id in collected.new]
        return sorted(entry.name for entry in self.new)

    def bodies(self):
        return [json.loads(bronze.get(self.home, entry.sha256)) for entry in self.new]

    def health(self, source):
        return next(health for health in log.summary(self.home.logs) if health.source == source)


@pytest.fixture
def world(tmp_path, loopback, monkeypatch):
    return World(Home(tmp_path), loopback, monkeypatch)


def numbers(names):
    return [int(name[3:11]) for name in names]


def test_every_extra_source_has_a_feed():
    assert get_args(ExtraName) == EXTRAS


@pytest.mark.parametrize("source", ["ctgov", "drugsfda", "cms", "pubmed", "gdelt"])
def test_a_confirmed_empty_answer_is_no_file_and_no_failure(world, source):
    assert (world.collect(source), world.notes) == ([], {})
    assert world.health(source).not_found and not world.health(source).failures


@pytest.mark.parametrize("how", ["429", "200", "503", "truncated"])
@pytest.mark.parametrize("source", EXTRAS)
def test_a_failure_is_a_note_and_one_request_and_its_service_then_rests(world, loopback, source, how):
    loopback.refuse("drugsfda.json" if source == "drugsfda" else source, how, times=None)
    assert world.collect(source) == []
    assert (list(world.notes), len(loopback.requests)) == ([source], 1)
    assert (world.health(source).failures, world.health(source).not_found) == (1, 0)
    report = status(world.home, None)
    assert [row["source"] for row in report["failures"] + report["paused"]] == [source, source]
    world.collect(source)
    assert loopback.requests == [] and "left alone until" in world.notes[source]


def test_a_service_that_has_rested_is_asked_again_and_its_failure_cleared(world, loopback):
    loopback.refuse("orange_book", 503)
    assert world.collect("orange_book", extras_rest_seconds=0) == []
    assert len(world.collect("orange_book")) == 3
    assert [status(world.home, None)[name] for name in ("failures", "paused")] == [[], []]


@pytest.mark.parametrize("listening", [False, True])
def test_hosts_that_are_out_of_reach_cost_one_short_wait_together(world, listening):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        if listening:
            silent.listen(16)
        urls = dict.fromkeys(URLS, f"http://127.0.0.1:{silent.getsockname()[1]}")
        start = time.monotonic()
        world.collect(**urls, extras_timeout_seconds=0.3, retries=3, backoff_seconds=20, timeout_seconds=60)
    assert time.monotonic() - start < 10
    assert sorted(world.notes) == sorted(EXTRAS)
    assert world.collect("orange_book"), "a corrected address is asked at once"


def test_an_interruption_is_no_failure_of_the_service(connect, tmp_path, monkeypatch):
    book = connect(OrangeBook)
    monkeypatch.setattr(Pace, "turn", lambda _: nullcontext(book.stop(INTERRUPTED)))
    with pytest.raises(Refused):
        book.files()
    assert log.Standing.read(tmp_path, book.name, book.base).rests_until is None


def test_a_source_can_be_switched_off(world, loopback):
    assert (world.collect(switched_off=list(EXTRAS)), loopback.requests) == ([], [])
    assert {row["reason"] for row in status(world.home, None)["paused"]} == {"switched off"}


def test_a_second_pass_asks_only_whether_the_registry_has_changed(world, loopback):
    world.collect()
    assert (world.collect(), [request.path for request in loopback.requests]) == ([], ["/api/v2/version"])


@pytest.mark.parametrize(
    ("sponsor", "name", "same"),
    [
        ("Acme Therapeutics, Inc.", "Acme Therapeutics", True),
        ("Acme Therapeutics Ireland Limited", "Acme Therapeutics", True),
        ("Bolt Inc., a wholly owned subsidiary of Acme Therapeutics, Inc.", "Acme Therapeutics", True),
        ("Acme Therapeutics University Hospital", "Acme Therapeutics", False),
        ("New Acme Therapeutics", "Acme Therapeutics", False),
        ("Acme KGaA, Darmstadt", "Acme", False),
        ("Acme Sharp & Dome LLC", "Acme Sharp*", True),
    ],
)
def test_a_sponsor_is_verified(sponsor, name, same):
    assert names_the_firm(sponsor, name) == same


def test_listed_subsidiaries_and_codes_are_searched_before_any_snapshot(tmp_path):
    known = Known(Home(tmp_path))
    merck = known.of_company(Company(cik=310158, ticker="MRK", name="Merck & Co., Inc.", since="2021-01-01"))
    assert {"Merck", "Merck Sharp*", "Acceleron"} <= set(merck)
    assert known.of_drug(Drug(name="Keytruda"))[:1] == ["Keytruda"]
    assert {"pembrolizumab", "MK-3475"} <= set(known.of_drug(Drug(name="Keytruda")))


def test_studies_are_paged_verified_and_fetched_again_only_when_updated(world, loopback):
    loopback.page_size = 2
    for number in (1, 2, 3):
        loopback.add_study(number, "Acme Therapeutics, Inc.", "2025-12-30")
    loopback.add_study(4, "Acme Therapeutics University Hospital", "2025-12-30")
    loopback.add_study(5, "Acme Therapeutics, Inc.", "2019-01-01")
    loopback.add_study(6, "A University", "2019-01-01", drug="Zorviamab 5 mg")
    loopback.add_study(7, "A University", "2025-12-30", drug="Zorviatide")
    assert numbers(world.collect("ctgov")) == [1, 2, 3, 6]

    loopback.data_timestamp = "2026-01-05T09:00:05"
    loopback.add_study(2, "Acme Therapeutics, Inc.", "2026-01-05", status="TERMINATED")
    assert world.collect("ctgov") == ["NCT00000002_2026-01-05.json"]
    ranges = {request.query["filter.advanced"] for request in loopback.asked("/studies")}
    assert ranges == {"AREA[LastUpdatePostDate]RANGE[2025-12-26,MAX]"}


@pytest.mark.parametrize("expired", [False, True])
def test_a_search_that_is_cut_short_resumes_at_its_page(world, loopback, expired):
    loopback.page_size = 2
    for number in range(1, 6):
        loopback.add_study(number, "Acme Therapeutics", "2025-12-30")
    loopback.refuse("pageToken=at4", 429)
    assert numbers(world.collect("ctgov", extras_rest_seconds=0)) == [1, 2, 3, 4]
    if expired:
        cursors = world.home.cache / "cursors" / "ctgov.json"
        cursors.write_text(cursors.read_text().replace(" at4", " stale"))
    assert numbers(world.collect("ctgov")) == [5]
    assert (len(loopback.asked("query.lead")), world.health("ctgov").standing) == (4 if expired else 1, {})


def test_the_orange_book_is_compared_weekly_and_the_abuse_page_is_a_refusal(world, loopback):
    assert world.collect("orange_book") == ["exclusivity.txt", "patent.txt", "products.txt"]
    loopback.orange_book["patent.txt"] += "N~290001~001~9000002~Mar 5, 2039~~Y~~~\n"
    assert (world.collect("orange_book", days_on=5), loopback.requests) == ([], [])
    assert world.collect("orange_book", days_on=8) == ["patent.txt"]
    loopback.suspects_a_robot = True
    world.collect("orange_book", days_on=16)
    assert "refused with status 404" in world.notes["orange_book"]


def test_the_purple_book_is_the_newest_link_that_has_a_file(world, loopback):
    loopback.purple_books |= {"2026/purplebook-search-january": None, "2025/purplebook-search-September": "old"}
    assert (world.collect("purple_book"), world.notes) == (["purple_book_2025_12.csv"], {})
    loopback.purple_books["2026/purplebook-search-january"] = purple_book("January 2026")
    assert world.collect("purple_book", days_on=8) == ["purple_book_2026_01.csv"]
    assert (world.collect("purple_book", days_on=16), loopback.asked(".csv")) == ([], [])


def test_a_purple_book_behind_the_abuse_page_is_not_one_that_is_yet_to_come(world, loopback):
    loopback.suspects_a_robot = True
    assert world.collect("purple_book") == []
    assert "refused" in world.notes["purple_book"] and not world.health("purple_book").not_found


def test_approvals_are_paged_and_a_new_envelope_is_no_new_file(world, loopback):
    loopback.page_size = 1
    loopback.add_application("NDA290001", "ZORVIA", "ZORVIAMAB")
    loopback.add_application("ANDA290002", "ZORVIAMAB", "ZORVIAMAB")
    assert len(world.collect("drugsfda", openfda_key="hush")) == 2
    assert all("REDACTED" in entry.metadata.url for entry in world.new)
    loopback.openfda_updated = "2026-01-09"
    assert (world.collect("drugsfda", days_on=2), len(loopback.requests)) == ([], 2)


def test_spending_is_paged_holds_each_row_once_and_waits_for_a_release(world, loopback, monkeypatch):
    monkeypatch.setattr(Cms, "page_size", 2)
    for brand, maker in [("Zorvia", "Overall"), ("Zorvia", "Acme"), ("Zorvia Pen*", "Overall")]:
        loopback.add_spending(PART_D, brand, "Zorviamab", 100, maker)
    loopback.add_spending(PART_D, "Other", "Othermab", 7, maker="Zorvia Labs")
    loopback.add_spending(PART_B, "Zorvia", "Zorviamab", 50)
    world.collect("cms")
    assert sorted(map(len, world.bodies())) == [1, 3]
    assert (world.collect("cms", days_on=8), [request.path for request in loopback.requests]) == ([], ["/data.json"])
    loopback.cms_modified = "2026-05-29"
    loopback.spending[PART_B][0]["Tot_Spndng_2024"] = "60"
    assert [name[:6] for name in world.collect("cms", days_on=16)] == ["part_b"]


def test_papers_are_paged_split_by_date_and_fetched_once(world, loopback, monkeypatch):
    monkeypatch.setattr(PubMed, "page_size", 2)
    monkeypatch.setattr(PubMed, "reachable", 3)
    for pmid in range(1, 6):
        loopback.add_paper(pmid, "A trial of zorviamab", f"202{pmid}-03-01")
    assert world.collect("pubmed") == [f"{pmid}.xml" for pmid in range(1, 6)]
    assert max(int(request.query["retstart"]) for request in loopback.asked("esearch")) == 2
    loopback.add_paper(6, "Another trial of zorviamab", new_york_date(now()))
    assert world.collect("pubmed", days_on=2) == ["6.xml"]
    assert [request.query["id"] for request in loopback.asked("efetch")] == ["6"]


def test_a_name_that_pubmed_drops_has_no_papers_however_many_hits_return(world, loopback):
    loopback.add_paper(1, "A trial of something else", "2024-03-01")
    assert (world.collect("pubmed"), world.notes, loopback.asked("efetch")) == ([], {}, [])


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ({"esearchresult": {"ERROR": "Search Backend failed"}}, "Search Backend failed"),
        ('{"esearchresult": {"ERROR": "Backend\nfailed"}}', "damaged"),
        ({"esearchresult": {"count": "1", "idlist": ["1"], "errorlist": {"fieldsnotfound": ["si"]}}}, "left si out"),
        ({"esearchresult": {"count": "1", "idlist": ["1"], "querytranslation": "trial[ti]"}}, "searched for trial"),
        ({"error": "API rate limit exceeded", "api-key": "pubmed-secret"}, "refused with status 200"),
    ],
)
def test_pubmed_can_fail_under_200_and_its_key_is_never_shown(world, loopback, reply, cause):
    loopback.esearch_reply = reply
    assert world.collect("pubmed", pubmed_key="pubmed-secret") == []
    assert loopback.requests[0].query["api_key"] == "pubmed-secret"
    told = f"{world.notes}{(world.home.logs / 'fetches.jsonl').read_text()}"
    assert cause in told and "pubmed-secret" not in told and not world.health("pubmed").not_found


def test_press_is_counted_by_closed_days_and_a_spikes_list_is_split_at_250(world, loopback):
    loopback.add_news("Acme Therapeutics", ago(6), 2)
    world.collect("gdelt", days_on=-3)
    [entry], [body] = world.new, world.bodies()
    assert (entry.metadata.cik, body["timeline"][0]["data"][-1]["date"][:8]) == (ACME.cik, f"{ago(4):%Y%m%d}")
    loopback.add_news("Acme Therapeutics", ago(2), 300)
    world.collect("gdelt")
    assert sorted(len(body.get("articles", [])) for body in world.bodies()) == [0, 150, 150, 250]


def test_a_query_that_gdelt_rejects_spares_the_others_and_waits_a_day(world, loopback):
    Watchlist(drugs=[Drug(name="Abc")]).add_to(world.home)
    loopback.add_news("Zorvia", ago(2), 1)
    assert len(world.collect("gdelt")) == 1
    assert "too short" in world.notes["gdelt of Abc"]
    assert (world.collect("gdelt"), loopback.requests) == ([], [])


def test_gdelt_holds_no_command_up_and_later_passes_go_round(world, loopback, connect):
    assert connect(Gdelt).limits() == [(1, 5)]
    companies = [Company(cik=cik, name=f"Firm {cik}", since="2021-01-01") for cik in range(1, 29)]
    Watchlist(companies=companies).add_to(world.home)
    loopback.latency = 0.05
    world.collect("gdelt", gdelt_seconds=0.3)
    first = len(loopback.requests)
    assert first < 10 and f"{30 - first} more" in world.notes["gdelt"]
    loopback.latency = 0
    world.collect("gdelt", gdelt_seconds=0.3, seconds=60)
    assert (len(loopback.requests), world.notes) == (30 - first, {})


def test_a_candidate_is_watched_until_its_label_takes_its_place(tmp_path, loopback):
    def add(*drugs, **settings):
        return onboarding.add(Home(tmp_path), loopback.settings(**settings), drugs=drugs)

    loopback.add_study(1, "Acme Therapeutics", "2025-12-30", drug="acmeramab")
    with pytest.raises(AssayError, match="No study"):
        add("acmera")
    with pytest.raises(AssayError, match="DailyMed has no drug"):
        add("acmeramab", switched_off=["ctgov"])
    assert add("acmeramab").drugs == (Drug(name="acmeramab"),)
    assert not add("Acmeramab")
    loopback.add_label(spl(SET_ID, 1, "2025-01-05", "Acmera", {INDICATIONS: "Pain."}))
    add("Acmera")
    assert Watchlist.read(Home(tmp_path)).drugs == (Drug(name="Acmera", set_id=SET_ID, generic="acmeramab"),)


def test_a_failed_search_does_not_say_that_no_study_gives_a_drug(tmp_path, loopback):
    loopback.refuse("ctgov", 503)
    with pytest.raises(AssayError, match="could not say"):
        onboarding.add(Home(tmp_path), loopback.settings(), drugs=["acmeramab"])
