"""The two time axes. One seeded world of conflicting documents is imported in several orders."""

from datetime import UTC, date, datetime, timedelta
from random import Random
from typing import NamedTuple

import duckdb
import pytest
from fixtures import (
    CASH,
    OCF,
    REVENUE,
    SECURITIES,
    SHARES,
    M,
    companyfacts,
    fact,
    facts_table,
    file,
    form_13f,
    gold,
    holding,
    ingest,
    quarterly_report,
    quote,
    sql,
)
from hypothesis import given, settings
from hypothesis import strategies as st

import assay
from assay.model.checks import Blocked
from assay.model.table import Column, Table
from assay.model.time import NEW_YORK, as_date, as_moment, now
from assay.store import history, warehouse
from assay.store.history import transaction, write_history

TICK = timedelta(microseconds=1)
TICKERS = [f"TIME{letter}" for letter in "ABCDEFGH"]
MANAGERS = [1263508, 1346824, 1224962]
ENDS = ["2025-03-31", "2025-06-30", "2025-09-30"]
# Few days, so that sources often tie.
FILED = ["2025-05-05", "2025-08-05", "2025-11-05", "2025-11-20"]
DAYS = ["2025-05-04", *FILED[:2], "2025-11-04", *FILED[2:], "2026-06-30"]
VIEWS = ("facts", "financials", "semper_maior_metrics", "owners", "documents", "pages", "companies")


class Claim(NamedTuple):
    """What one document says of cash. Of two claims for a date, the greater prevails."""

    filed: str
    rank: int
    accession: str
    ticker: str
    end: str
    millions: int


def invent(random):
    """Files that restate, recast and contradict each other, and each claim that they make about cash."""
    files, claims = [], []
    for ticker in TICKERS:
        # All different, so that a value names the claim that it came from.
        amounts = iter(random.sample(range(5, 200), 13))
        for number, (write, rank) in enumerate([(facts_table, 0), (facts_table, 0), (companyfacts, 1)] * 2):
            facts = []
            for filed in random.sample(FILED, 2):
                report = {"filed": filed, "accession": f"0000000001-25-{FILED.index(filed)}0000{number}"}
                end = random.choice([end for end in ENDS if end < filed])
                cash, basis = next(amounts), random.choice([1, 1, 0.6]) * int(end[5:7])
                claims.append(Claim(filed, rank, report["accession"], ticker, end, cash))
                facts += [
                    fact(CASH, end, cash, **report),
                    fact(OCF, f"2025-01-01/{end}", -8 * basis, **report),
                    fact(REVENUE, f"2025-01-01/{end}", 3 * basis, **report),
                    fact(SHARES, end, random.choice([10, 12]), **report),
                    *random.choice([[], [fact(SECURITIES, end, 30, **report)]]),
                ]
            files.append(write(ticker, *facts))
        filed, cash = random.choice(FILED[2:]), next(amounts)
        files.append(file(quarterly_report(ticker, cash), published=filed))
        claims.append(Claim(filed, 2, "", ticker, ENDS[-1], cash))
        files += [quote(ticker, day, cap=random.randrange(50, 600)) for day in random.choices(FILED, k=3)]
        files.append(quote(ticker, random.choice(FILED), close=random.randrange(2, 40)))
    for manager in MANAGERS:
        for number, (period, filed, amendment) in enumerate(
            [
                (ENDS[1], FILED[1], None),
                (ENDS[1], random.choice(FILED[1:]), "RESTATEMENT"),
                (ENDS[2], FILED[2], None),
                (ENDS[2], random.choice(FILED[2:]), "NEW HOLDINGS"),
                (ENDS[2], random.choice(FILED[2:]), "RESTATEMENT"),
            ]
        ):
            held = [holding(ticker, random.randrange(1, 9000)) for ticker in random.sample(TICKERS, 3)]
            accession = f"{manager:010}-25-00000{number}"
            files.append(
                file(form_13f(manager, *held, period=period, filed=filed, amendment=amendment, accession=accession))
            )
    return files, claims


FILES, CLAIMS = invent(Random(42))


def answers(home, known_at=None, days=DAYS):
    return {day: gold(home, day, known_at, VIEWS) for day in days}


@pytest.fixture(scope="module")
def at_once(new_home):
    ingest(home := new_home(), *FILES)
    return home


@pytest.fixture(scope="module")
def expected(at_once):
    return answers(at_once)


def test_the_world_has_restatements_ties_owners_and_differing_verdicts(expected):
    """Without these, the properties below would hold of any store."""
    then = expected[FILED[-1]]
    assert {"cash", "revenue", "liquidity"} <= {row["measure"] for row in then["facts"] if row["valid_to"]}
    assert any(" -" in row["terms"] for row in then["financials"])
    assert len({(claim.ticker, claim.end, claim.filed) for claim in CLAIMS}) < len(CLAIMS)
    assert {"danger", "clear"} <= {row["verdict"] for row in then["semper_maior_metrics"]}
    assert [] != expected[FILED[2]]["owners"] != then["owners"] != []


@pytest.mark.parametrize("day", DAYS)
def test_the_latest_claim_prevails_and_ties_break_by_source_then_accession(expected, day):
    prevailing = {(claim.ticker, claim.end): claim.millions for claim in sorted(CLAIMS) if claim.filed <= day}
    rows = [row for row in expected[day]["financials"] if row["measure"] == "cash"]
    assert sorted(((row["ticker"], str(row["period_end"])), row["value"] / M) for row in rows) == sorted(
        prevailing.items()
    )


def test_the_latest_report_prevails_even_if_its_source_had_given_that_value_before(home):
    table = facts_table("ACME", fact(CASH, ENDS[0], 40, FILED[0]), fact(CASH, ENDS[0], 40, FILED[2]))
    ingest(home, table, companyfacts("ACME", fact(CASH, ENDS[0], 80, FILED[1])))
    cash = "SELECT value FROM gold.financials WHERE measure = 'cash'"
    assert [sql(home, cash, day)[0]["value"] / M for day in FILED[:3]] == [40, 80, 40]


@pytest.fixture(scope="module", params=[1, 2], ids="seed {}".format)
def piecemeal(request, new_home):
    """A store that got the files shuffled and in three batches, with what it answered after each."""
    shuffled, home, answered = Random(request.param).sample(FILES, len(FILES)), new_home(), {}
    for batch in (shuffled[::3], shuffled[1::3], shuffled[2::3]):
        ingest(home, *batch)
        answered[now()] = answers(home, days=FILED[1::2])
    return home, answered


@pytest.mark.slow
def test_import_order_never_changes_an_as_of_answer(piecemeal, expected):
    assert answers(piecemeal[0]) == expected


def test_no_later_import_changes_a_known_at_answer(piecemeal):
    home, answered = piecemeal
    first, second, third = answered.values()
    assert first != second != third
    assert {moment: answers(home, moment, FILED[1::2]) for moment in answered} == answered


def test_corrections_and_settings_change_no_known_at_answer_even_with_the_clock_set_back(
    new_home, at_once, expected, monkeypatch
):
    home, before = new_home(at_once), published_at(at_once)
    monkeypatch.setattr(history, "now", lambda: before - timedelta(hours=1))
    home.settings.write_text(f"runway_years = 0.1\nspecialists = {MANAGERS[:1]}\n")
    ingest(home, *(file(offered.read(), published="2025-10-15") for offered in FILES if offered.metadata.published))
    changed = gold(home, "2025-11-04")
    assert [view for view in changed if changed[view] == expected["2025-11-04"][view]] == []
    assert answers(home, before) == expected


def published_at(home):
    [row] = sql(home, "SELECT max(published_at) AS moment FROM store.snapshots")
    return row["moment"]


def test_a_snapshot_is_known_from_the_very_moment_of_its_publication(at_once, expected):
    moment, day = published_at(at_once), FILED[-1]
    assert gold(at_once, day, moment, VIEWS) == expected[day]
    assert gold(at_once, day, moment - TICK, VIEWS) == {view: [] for view in VIEWS}


def test_what_is_written_but_not_yet_published_is_never_known_at_that_moment(home):
    ingest(home, companyfacts("ACME", fact(CASH, ENDS[0], 10, FILED[0])), publish=False)
    between = now()
    ingest(home)
    assert sql(home, "FROM gold.financials") != []
    assert sql(home, "FROM gold.financials", known_at=between) == []


def test_the_versions_of_a_fact_touch_and_never_overlap(at_once):
    gaps = sql(
        at_once,
        """SELECT DISTINCT lead(valid_from) OVER versions - valid_to AS days, valid_from < valid_to AS lasts
           FROM gold.facts WHERE measure = 'cash'
           WINDOW versions AS (PARTITION BY company_key, period_end ORDER BY valid_from)
           QUALIFY lead(valid_from) OVER versions NOT NULL""",
    )
    assert gaps == [{"days": 0, "lasts": True}]


@pytest.mark.parametrize(
    ("moment", "day"),
    [
        pytest.param("2025-11-05T04:59:59Z", "2025-11-04", id="the last second of a winter day"),
        pytest.param("2025-11-05T05:00:00Z", "2025-11-05", id="midnight in winter"),
        pytest.param("2025-08-05T03:59:59Z", "2025-08-04", id="the last second of a summer day"),
        pytest.param("2025-08-05T04:00:00Z", "2025-08-05", id="midnight in summer"),
        pytest.param("2025-08-05T09:00:00+09:00", "2025-08-04", id="morning in Tokyo"),
    ],
)
def test_a_moment_belongs_to_its_day_in_new_york(at_once, moment, day):
    with assay.open(at_once.root, as_of=moment) as by_as_of, assay.open(at_once.root, known_at=moment) as by_known_at:
        assert str(by_as_of.as_of) == str(by_known_at.as_of) == day


@settings(derandomize=True, database=None, deadline=None)
@given(st.dates(date(1990, 1, 1), date(2100, 1, 1)))
def test_a_bare_date_is_the_last_moment_of_that_day_in_new_york(day):
    end = as_moment(str(day)).astimezone(UTC)
    assert (as_date(end), as_date(end + TICK)) == (day, day + timedelta(days=1))
    assert (end + TICK).hour in (4, 5)


def test_a_known_at_time_without_a_zone_is_utc():
    assert as_moment("2026-01-05 14:30") == datetime(2026, 1, 5, 14, 30, tzinfo=UTC)


def test_known_at_alone_implies_that_days_as_of(home):
    later = now().astimezone(NEW_YORK).date() + timedelta(days=1)
    ingest(home, file(quarterly_report("ACME"), published=later))
    cash = "SELECT value FROM gold.financials WHERE measure = 'cash'"
    midnight = datetime.combine(later, datetime.min.time(), NEW_YORK)
    assert sql(home, cash, known_at=midnight - TICK) == []
    assert sql(home, cash, known_at=midnight) == [{"value": 100 * M}]
    assert sql(home, cash, as_of=later, known_at=midnight - TICK) == [{"value": 100 * M}]


SPANS = Table(
    "spans",
    "A table for the history writer alone.",
    (Column("owner", str, False, ""), Column("valid_from", int, False, ""), Column("valid_to", int, True, "")),
    ("owner",),
)
START = datetime(2026, 1, 5, tzinfo=UTC)


@pytest.fixture(scope="module")
def con():
    with duckdb.connect() as con:
        con.execute(warehouse._BOOKKEEPING + SPANS.ddl)
        yield con


def write(con, step, owner, spans):
    rows = SPANS.to_arrow([(owner, *span) for span in spans])
    write_history(con, SPANS, rows, START + step * TICK, {"owner": [owner]})


def recorded(con):
    """Each row, with the steps at which it was recorded and withdrawn."""
    rows = con.execute(f"FROM {SPANS} ORDER BY recorded_from, owner, valid_from").fetchall()
    return [(*row[:3], *(moment and (moment - START) // TICK for moment in row[3:])) for row in rows]


@pytest.mark.parametrize(
    "span",
    [
        pytest.param((15, 25), id="overlaps"),
        pytest.param((20, 30), id="touches its end"),
        pytest.param((0, 10), id="touches its start"),
        pytest.param((5, 25), id="contains"),
        pytest.param((12, 18), id="is contained"),
        pytest.param((10, None), id="reopens"),
    ],
)
def test_an_interval_is_withdrawn_whole_at_the_moment_that_its_successor_is_recorded(con, span):
    con.execute(f"DELETE FROM {SPANS}")
    write(con, 0, "a", [(10, 20)])
    write(con, 1, "a", [span])
    assert recorded(con) == [("a", 10, 20, 0, 1), ("a", *span, 1, None)]


def test_a_row_that_is_written_again_keeps_its_first_moment(con):
    con.execute(f"DELETE FROM {SPANS}")
    write(con, 0, "a", [(10, None)])
    write(con, 1, "a", [(0, 10), (10, None)])
    assert recorded(con) == [("a", 10, None, 0, None), ("a", 0, 10, 1, None)]


def test_a_failed_transaction_leaves_no_history(con):
    con.execute(f"DELETE FROM {SPANS}")
    write(con, 0, "a", [(10, 20)])
    with pytest.raises(Blocked), transaction(con):
        write(con, 1, "a", [(10, 30)])
        write(con, 1, "a", [(None, 20)])
    assert recorded(con) == [("a", 10, 20, 0, None)]


spans = st.sets(st.tuples(st.integers(0, 1), st.sampled_from([2, 3, None])), max_size=3)


@settings(derandomize=True, database=None, deadline=None, max_examples=30)
@given(writes=st.lists(st.tuples(st.sampled_from("ab"), spans), min_size=2, max_size=5))
def test_every_past_moment_holds_exactly_what_had_been_written_by_then(con, writes):
    con.execute(f"DELETE FROM {SPANS}")
    for step, (owner, written) in enumerate(writes):
        write(con, step, owner, written)
    rows = recorded(con)
    for step in range(len(writes)):
        held = [row[:3] for row in rows if row[3] <= step and (row[4] is None or step < row[4])]
        believed = [(owner, *span) for owner, written in dict(writes[: step + 1]).items() for span in written]
        assert sorted(held, key=repr) == sorted(believed, key=repr)
