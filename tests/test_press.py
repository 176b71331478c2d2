"""GDELT's files, and one store from `assay add` to gold."""

import json
from datetime import UTC, date, timedelta

import pytest
import world
from fixtures import cik_of, file, html, name_of, parse, sql
from loopback import Loopback
from loopback_drugs import PART_D, REFUSALS

from assay.cli import load
from assay.model.errors import Unreadable
from assay.model.metadata import Metadata
from assay.model.press import PressCount
from assay.model.settings import Settings
from assay.model.time import now
from assay.parsers import registry
from assay.parsers.content import Content
from assay.parsers.draft import Source
from assay.store import bronze, intake
from assay.watch.collect import collect

WINDOW = (
    "https://api.gdeltproject.org/api/v2/doc/doc?query=Boltiva&startdatetime=20251201000000&enddatetime=20251204000000"
)


def listing(*days, first=0):
    articles = [
        {"url": f"https://news.example/{number}", "title": f"Story {number}", "seendate": f"202512{day:02}T091500Z"}
        for number, day in enumerate(days, first)
    ]
    return json.dumps({"articles": articles})


def timeline(*values, title="Boltiva", series="Article Count", resolution="day", down=None):
    points = [
        {"date": f"202512{day:02}T000000Z", "value": value, "norm": 0 if day == down else 1000}
        for day, value in enumerate(values, 1)
    ]
    details = {"title": title, "date_resolution": resolution}
    return json.dumps({"query_details": details, "timeline": [{"series": series, "data": points}]})


def whole_days(data, **metadata):
    return sorted({row.day.day for row in parse(data, **metadata).press_counts if row.whole_day})


@pytest.mark.parametrize(
    ("data", "url", "whole"),
    [
        (listing(1, 2, 3), None, [2]),
        (listing(1, 2, 3), WINDOW, [1, 2, 3]),
        (listing(1, 2, 3), f"{WINDOW}&maxrecords=3", []),
        (listing(1, *[2] * 248, 3), f"{WINDOW}&maxrecords=250", []),
        (listing(1, *[2] * 73, 3), None, []),
        (timeline(1, 0, 4, 2), None, [2, 3]),
        (timeline(1, 0, 4, 2), WINDOW, [1, 2, 3]),
    ],
)
def test_a_day_is_whole_only_inside_the_window_of_an_answer_that_is_not_cut(data, url, whole):
    assert whole_days(data, url=url) == whole


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (REFUSALS["gdelt"], "GDELT's refusal"),
        (f"<html><head></head><body><pre>{REFUSALS['gdelt']}</pre></body></html>", "GDELT's refusal"),
        ("The specified phrase is too short.", "rejection of the query.*too short"),
        (timeline(0.2, series="Volume Intensity"), "mode=timelinevolraw"),
        (timeline(1, resolution="week"), "longer than a day"),
        (listing(1, 2)[:-20], "truncated"),
    ],
)
def test_what_is_no_count_is_rejected_with_its_cause(data, cause):
    with pytest.raises(Unreadable, match=cause):
        parse(data)


def test_stray_characters_a_repeat_and_a_bad_row_spare_the_rest():
    articles = json.loads(listing(1, 2, 3))["articles"]
    articles += [articles[0], {"url": "https://news.example/x", "seendate": "soon"}]
    parsed = parse(json.dumps({"articles": articles}).replace("Story 1", "It\\'s\x0b a story"), ticker="ACME")
    assert [row.headline for row in parsed.press_counts] == ["Story 0", "It's a story", "Story 2"]
    assert [(count.duplicates, count.quarantined) for count in parsed.row_counts] == [(1, 1)]


def test_the_real_list_is_a_lower_bound(shared):
    [path] = (shared / "corpus/press/gdelt").iterdir()
    [draft] = registry.parse(
        registry.PARSERS["gdelt"], Source(Content(path.read_bytes()), "doc", Metadata(), date(2027, 1, 1))
    )
    rows = PressCount.table.to_arrow(draft.rows["press_counts"]).to_pylist()
    assert (len(rows), any(row["whole_day"] for row in rows)) == (250, False)
    assert "does not say whose" in draft.notes[0]


def ago(days):
    return now().astimezone(UTC).date() - timedelta(days=days)


@pytest.fixture(scope="module")
def server():
    with Loopback() as server:
        world.populate(server)
        subsidiaries = {"EX-21": html("<p>Quillon Biologics LLC Delaware</p>")}
        server.add_filing(cik_of("ACME"), "10-K", world.ago(300), html("<p>A year.</p>"), exhibits=subsidiaries)
        server.add_study(1, f"{name_of('ACME')}, Inc.", world.ago(30), drug="ACM-101")
        server.add_study(2, "A University", world.ago(20), drug="Zorvia")
        server.add_study(3, "Quillon Biologics LLC", world.ago(10))
        server.add_application("NDA290001", "ZORVIA", "ZORVIAMAB")
        server.add_spending(PART_D, "Zorvia", "Zorviamab", 5_000_000)
        server.add_paper(1, "A phase 3 trial of Zorvia", "2024-03-01")
        server.add_news(name_of("ACME"), ago(2), 7)
        server.add_news("Zorvia", ago(3), 4)
        yield server


@pytest.fixture(scope="module")
def store(new_home, server):
    """With some saved files, and a PubMed that refuses ACM-101's search and so must fail no command."""
    world.point_at(server, home := new_home())
    server.refuse("ACM-101%22%5Btiab", 429)
    saved = [
        file(timeline(9, 0, 5, 6, 0, down=3)),
        file(listing(1, 2, 2, 3), ticker="BOLT"),
        file(listing(2, 3, 3, first=2), ticker="BOLT"),
        file(listing(1, 2, 3, first=50)),
    ]
    assert intake.admit(home, saved).rejected == []
    load.add(["ACME"], ["Zorvia", "ACM-101"], home=home.root)
    return home


def attention(store, where, **when):
    rows = sql(
        store, f"SELECT day, articles, is_lower_bound FROM gold.press_attention WHERE {where} ORDER BY day", **when
    )
    return [tuple(row.values()) for row in rows]


def test_add_brings_every_source_to_gold(store):
    parsers = {row["parser"] for row in sql(store, "SELECT parser FROM gold.documents")}
    assert parsers >= {"ctgov", "orange_patents", "purple_book", "medicare_spending", "pubmed", "gdelt"}
    assert sql(store, "FROM gold.documents WHERE kind = 'drugsfda'")
    assert sql(store, "FROM gold.quarantine") == []
    assert attention(store, "ticker = 'ACME'")[-2:] == [(ago(2), 7, False), (ago(1), 0, False)]
    assert attention(store, "about = 'Zorvia' AND drug_key NOT NULL AND articles > 0") == [(ago(3), 4, False)]


def test_status_shows_the_extra_that_failed(store, cli):
    report = json.loads(cli("status", "--json", "--home", store.root).out)
    assert [row["source"] for row in report["failures"] + report["paused"]] == ["pubmed", "pubmed"]
    assert (report["rejected"], [row for row in report["gaps"] if row["subject"] == "ACM-101"]) == ([], [])
    assert "Sources that are not asked" in cli("status", "--home", store.root).out


def test_the_next_pass_asks_under_the_subsidiaries_that_the_first_brought(new_home, store):
    home = new_home(store)
    [new] = collect(home, Settings.read(home.settings), ["ctgov"]).new
    assert [each[0].name[:11] for each in bronze.ledger(home).values() if each[0].file_id == new] == ["NCT00000003"]


def test_a_day_that_was_not_covered_has_no_row(store):
    days = [(date(2025, 12, 1), 9, True), (date(2025, 12, 2), 0, False), (date(2025, 12, 4), 6, False)]
    assert attention(store, "about = 'Boltiva'") == days
    assert attention(store, "about = 'Boltiva'", as_of="2025-12-02") == days[:2]


def test_an_article_in_two_lists_counts_once_and_a_list_of_nobodys_not_at_all(store):
    assert attention(store, "counted_from = 'list' AND day < '2025-12-03'") == [
        (date(2025, 12, 1), 1, True),
        (date(2025, 12, 2), 2, False),
    ]
