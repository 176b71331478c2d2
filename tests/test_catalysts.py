"""Trials, catalysts and holdings in a store: the views, the command and the calendar."""

import json
import re
from datetime import date
from pathlib import Path

import pytest
from fixtures import cik_of, file, html, ingest_all, name_of, sql, submission
from icalendar import Calendar
from study_files import NCT, page, study

from assay.research.ics import as_ics

DAY = "2025-07-01"
GOAL = (
    "The FDA accepted our NDA for zelvatinib; it set a PDUFA date of May 20, 2025. "
    "We expect topline data from the ZENITH trial of zelvatinib in the second half of 2025."
)


def release(ticker, filed, text):
    body = submission("8-K", cik_of(ticker), filed, filed, ("8-K", html(f"<p>{text}</p>")), company=name_of(ticker))
    return file(body, ticker=ticker)


@pytest.fixture(scope="module")
def store(new_home):
    home = new_home()
    ingest_all(
        home,
        file(
            page(
                study("2025-06-01", "2025-09", enrolled=420),
                study(nct_id="NCT09000002", completes="2025-08-01", ticker="ZZZ"),
            )
        ),
        file(json.dumps(study(completes="2025-04"))),
        release("AAA", "2025-05-10", "The FDA extended the PDUFA date for zelvatinib to August 20, 2025."),
        release("AAA", "2025-02-01", GOAL),
        release("BBB", "2025-06-01", "The FDA scheduled an advisory committee meeting for July 15, 2025."),
        file("ticker\nBBB\n", "old.csv"),
        file("Symbol,Quantity\nAAA,10\nAAA,5\nQQQQ,1\n", "mine.csv"),
        file("ticker,as of\nBBB,2025-12-01\n", "december.csv"),
    )
    return home


@pytest.fixture
def listed(cli, store):
    def run(*arguments, as_of=DAY):
        done = cli("catalysts", *arguments, "--json", "--as-of", as_of, "--home", store.root)
        assert done.code == 0, done.err
        return json.loads(done.out), done.err

    return run


def test_the_command_answers_for_the_holdings(listed):
    rows, notes = listed()
    assert [(row["event_type"], row["expected_date"], row["confidence"], row["nct_id"]) for row in rows] == [
        ("pdufa", "2025-08-20", 0.9, None),
        ("readout", "2025-09-30", 0.3, NCT),
        ("readout", "2025-12-31", 0.6, NCT),
    ]
    assert {row["drug"].lower() for row in rows} == {"zelvatinib"}
    assert "mine.csv" in notes
    assert "does not know QQQQ" in notes


@pytest.mark.parametrize(
    ("arguments", "tickers"),
    [(["BBB"], ["BBB"]), (["--all", "--days", "31"], ["BBB", None, "AAA"]), (["--all", "--type", "adcom"], ["BBB"])],
)
def test_the_command_filters(listed, arguments, tickers):
    assert [row["ticker"] for row in listed(*arguments)[0]] == tickers


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["--type", "launch"], "no event type"), (["AAA", "--all"], "not both"), (["--ics", "."], "cannot write")],
)
def test_the_command_refuses(cli, store, arguments, cause):
    done = cli("catalysts", *arguments, "--home", store.root)
    assert done.code
    assert cause in done.err


def test_the_documented_query_gives_the_commands_rows(listed, store):
    [query] = re.findall(r"```sql\n(.*?)```", (Path(__file__).parents[1] / "docs/drugs/catalysts.md").read_text(), re.S)
    assert [row["catalyst_id"] for row in sql(store, query, DAY)] == [row["catalyst_id"] for row in listed()[0]]


def test_ids_outlast_a_slip(listed):
    before, after = (
        {r["catalyst_id"]: r["expected_date"] for r in listed("--days", "400", as_of=d)[0]} for d in ("2025-03-01", DAY)
    )
    assert before.keys() == after.keys()
    assert sorted(before.values()) == ["2025-04-30", "2025-05-20", "2025-12-31"]


@pytest.mark.parametrize("day", ["2025-01-10", "2025-02-01", DAY])
def test_every_key_has_its_row(store, day):
    for name in ("company", "trial", "program", "mechanism"):
        orphans = f"FROM gold.fact_catalyst ANTI JOIN gold.dim_{name} USING ({name}_key) WHERE {name}_key NOT NULL"
        assert sql(store, orphans, day) == []


@pytest.mark.parametrize(("day", "held"), [("2001-01-01", [("AAA", 15), ("QQQQ", 1)]), ("2025-12-01", [("BBB", None)])])
def test_the_latest_holdings_apply(store, day, held):
    assert [(row["ticker"], row["shares"]) for row in sql(store, "FROM gold.holdings ORDER BY ticker", day)] == held


def test_a_slip_reaches_changes_with_both_captures(cli, store):
    done = cli("changes", "AAA", "--since", "2025-06-01", "--kind", "trial_slip", "--json", "--home", store.root)
    [slip] = json.loads(done.out)
    assert slip["before_citation"] == f"{NCT} (ZENITH), ClinicalTrials.gov 2025-01-10, Summary"
    assert len(sql(store, "FROM gold.trial_changes", DAY)) == 2
    assert sql(store, "FROM gold.trial_changes", "2025-05-31") == []


def test_the_calendar_spans_ranges_and_folds_its_lines(cli, store, listed, tmp_path):
    done = cli("catalysts", "--ics", tmp_path / "c.ics", "--as-of", DAY, "--home", store.root)
    assert "not a readout date" in done.out
    written = (tmp_path / "c.ics").read_bytes()
    events = Calendar.from_ical(written).walk("VEVENT")
    assert [event["uid"] for event in events] == [f"{row['catalyst_id']}@assay" for row in listed()[0]]
    assert (events[2]["dtstart"].dt, events[2]["dtend"].dt) == (date(2025, 7, 1), date(2026, 1, 1))
    assert max(map(len, written.split(b"\r\n"))) <= 75
    assert rb"August 20\, 2025" in written


def test_an_empty_calendar_still_has_a_component():
    assert [part.name for part in Calendar.from_ical(as_ics([])).subcomponents] == ["VTIMEZONE"]
