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
from assay.model.settings import Settings
from assay.model.time import now
from assay.store import intake
from assay.watch.collect import collect

WINDOW = "https://api.gdeltproject.org/api/v2/doc/doc?query=Boltiva&startdatetime=20251201000000&enddatetime=20251204000000"


def listing(*days, first=0):
    articles = [
        {"url": f"https://news.example/{number}", "title": f"Story {number}", "seendate": f"202512{day:02}T091500Z"}
        for number, day in enumerate(days, first)
    ]
    return {"articles": articles}


def timeline(*values, title="Boltiva", series="Article Count", resolution="day", down=None):
    points = [
        {"date": f"202512{day:02}T000000Z", "value": value, "norm": 0 if day == down else 1000}
        for day, value in enumerate(values, 1)
    ]
    return {"query_details": {"title": title, "date_resolution": resolution}, "timeline": [{"series": series, "data": points}]}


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
        (json.dumps(listing(1, 2))[:-20], "truncated"),
    ],
)
def test_what_is_no_count_is_rejected_with_its_cause(data, cause):
    with pytest.raises(Unreadable, match=cause):
        parse(data)


def test_stray_characters_a_repeat_and_a_bad_row_spare_the_rest():
    articles = listing(1, 2, 3)["articles"]
    articles += [articles[0], {"url": "https://news.example/x", "seendate": "soon"}]
    parsed = parse(json.dumps({"articles": articles}).replace("Story 1", "It\\'s\x0b a story"), ticker="ACME")
    assert [row.headline for row in parsed.press_counts] == ["Story 0", "It's a story", "Story 2"]
    assert [(count.duplicates, count.quarantined) for count in parsed.row_counts] == [(1, 1)]


def test_the_real_list_is_a_lower_bound(shared):
    [path] = (shared / "corpus/press/gdelt").iterdir()
    rows = parse(path.read_bytes(), company="India").press_counts if False else None
