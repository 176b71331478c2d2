"""Kills, a full disk, Ctrl-C, two writers and a newer format: nothing is lost, and the next run finishes."""

import os
import random
import runpy
import signal
import time
from collections import Counter
from contextlib import ExitStack
from itertools import count, pairwise
from types import SimpleNamespace
from typing import NamedTuple

import dagster as dg
import pytest
from filelock import FileLock
from fixtures import CASH, companyfacts, fact, file, form_13f, holding, ingest, quarterly_report, quote, sql
from servers import eventually
from victim import STAGES, Victim
from world import TICKERS, point_at, populate

import assay
from assay.model.progress import Reporter
from assay.model.settings import Settings
from assay.model.time import now
from assay.platform import instance as instances
from assay.platform.resources import Store
from assay.sources import log
from assay.store import bronze
from assay.store.faults import turn
from assay.store.home import Home, replacing
from assay.watch.poll import INBOX, poll

DAY = "2026-01-05"
KILLED = -signal.SIGKILL
FULL = "assay: the disk is full. Nothing that was stored is lost: make room, and run this again"
INTERRUPTED = "assay: interrupted. Run it again to resume"
WAITING = "Waiting for another writer"


class Import(NamedTuple):
    """An undisturbed import, with the store and the gold that it left, and the seconds that each stage took."""

    arguments: list
    home: Home
    gold: dict
    seconds: dict


def all_gold(home, known_at=None):
    """Every gold view, less the times of import. None if nothing is published."""
    if not home.snapshot.exists():
        return None
    with assay.open(home.root, DAY, known_at) as reader:
        views = reader.sql(
            """SELECT table_name, string_agg('"' || column_name || '"', ', ' ORDER BY column_index) AS columns
               FROM duckdb_columns() WHERE schema_name = 'gold' AND data_type NOT LIKE 'TIMESTAMP%' GROUP BY 1"""
        )
        return {
            view["table_name"]: reader.sql(f"SELECT {view['columns']} FROM gold.{view['table_name']} ORDER BY ALL")
            for view in views
        }


def files_of(tickers, filed):
    """A later day restates each company's cash, and replaces the fund's holdings."""
    yield file(form_13f(1263508, *map(holding, tickers), filed=filed))
    for ticker in tickers:
        yield file(quarterly_report(ticker, flow=-40), published="2025-11-14")
        yield companyfacts(ticker, fact(CASH, "2025-06-30", int(filed[-2:]) * 10, filed))
        yield quote(ticker, "2026-01-02", cap=310)


def import_undisturbed(home, folder):
    for number, offered in enumerate(files_of(["BOLT", "CURE"], "2025-11-20")):
        (folder / str(number)).write_bytes(offered.read())
    arguments = ["import", folder, "--published", "2025-11-14"]
    with Victim(home, *arguments) as command:
        assert command.wait() == 0, command.said
    seconds = {stage: end - start for (stage, start), (_, end) in pairwise(command.began.items())}
    return Import(arguments, home, all_gold(home), seconds)


@pytest.fixture(scope="module")
def first(new_home):
    ingest(home := new_home(), *files_of(["ACME", "BOLT"], "2025-11-14"))
    return SimpleNamespace(home=home, gold=all_gold(home))


@pytest.fixture(scope="module")
def second(new_home, first, tmp_path_factory):
    done = import_undisturbed(new_home(first.home), tmp_path_factory.mktemp("second"))
    assert first.gold["financials"] and done.gold["financials"] != first.gold["financials"]
    return done


def assert_finished(home, expected):
    """The store is as if nothing had gone wrong."""
    assert all_gold(home) == expected.gold
    assert bronze.ledger(home).keys() == bronze.ledger(expected.home).keys()
    assert all(bronze.get(home, sha256) for sha256 in bronze.ledger(home))
    [last] = sql(home, "SELECT max(published_at)::VARCHAR AS moment FROM store.snapshots")
    assert last["moment"] in (home.digests / "latest.md").read_text()
    assert list(home.root.rglob(".partial-*")) == []
    with instances.open_instance(home) as instance:
        assert all(run.is_finished for run in instance.get_runs())


def finish(home, expected):
    with Victim(home, *expected.arguments) as command:
        assert command.wait() == 0, command.said
    assert_finished(home, expected)


def last_words(command):
    """What it said after the stages of its progress."""
    assert "Traceback" not in command.said and "Exception" not in command.said, command.said
    return command.said.splitlines()[-1]


@pytest.mark.slow
def test_a_full_disk_is_one_line_wherever_it_strikes_and_readers_go_on(new_home, first, second):
    home = new_home(first.home)
    for stage in ("run", "bronze", "parsing", "silver", "publishing"):
        with Victim(home, *second.arguments, fill=stage) as command:
            assert (command.wait(), last_words(command)) == (1, FULL), stage
        assert all_gold(home) == first.gold
    finish(home, second)


@pytest.mark.slow
def test_a_second_writer_waits_and_finishes_for_a_killed_one_while_readers_see_whole_states(new_home, first, second):
    home = new_home(first.home)
    home.settings.write_text("workers = 2\n")
    with Victim(home, *second.arguments, pause="silver", pool=True) as one:
        assert one.reach("silver") and len(one.family()) > 2
        with Victim(home, *second.arguments) as other:
            eventually(lambda: WAITING in other.said)
            assert all_gold(home) == first.gold
            assert one.kill() == KILLED
            while other.running:
                time.sleep(0.1)
                assert all_gold(home) in (first.gold, second.gold)
            assert other.wait() == 0, other.said
        eventually(lambda: not one.family())
    assert_finished(home, second)


@pytest.mark.slow
def test_a_dbt_that_outlives_its_run_keeps_the_next_writer_out(tmp_path):
    with Victim(home := Home(tmp_path), "import", tmp_path) as command:
        [dbt] = eventually(lambda: [process for process in command.family() if "--quiet" in process.cmdline()])
        dbt.suspend()
        assert command.kill() == KILLED
        waited = []
        with turn(home, lambda words: (waited.append(words), dbt.kill())):
            assert WAITING in waited[0]


@pytest.mark.slow
def test_ctrl_c_ends_an_import_and_its_workers(new_home, first, second):
    home = new_home(first.home)
    home.settings.write_text("workers = 2\n")
    with Victim(home, *second.arguments, pause="silver", pool=True) as command:
        assert command.reach("silver")
        assert command.press_ctrl_c() == 130
        eventually(lambda: not command.family())
        assert last_words(command) == INTERRUPTED
    assert all_gold(home) == first.gold


@pytest.mark.slow
def test_ctrl_c_of_add_does_not_wait_for_a_silent_server_and_add_resumes(home, loopback):
    populate(loopback)
    point_at(loopback, home, timeout_seconds=600)
    loopback.refuse("main.htm", "timeout")
    with Victim(home, "add", *TICKERS) as command:
        assert command.reach("parsing") and eventually(lambda: loopback.asked("main.htm"))
        assert (command.press_ctrl_c(), last_words(command)) == (130, INTERRUPTED)
    assert loopback.asked("main.htm")[0].status is None
    with Victim(home, "add", *TICKERS) as command:
        assert command.wait() == 0, command.said
    with assay.open(home.root) as reader:
        assert [(row["ticker"], row["cash_runway_years"]) for row in reader.screen()] == [(t, 4) for t in TICKERS]


def test_a_second_pass_over_the_sources_says_that_it_waits(tmp_path):
    class Listener(Reporter):
        def progress(self, stage, done=0, total=None):
            said.append(stage)
            other.release()

    home, said = Home(tmp_path), []
    with FileLock(home.logs / "inbox.lock") as other:
        poll(home, Settings(), [INBOX], Listener(), patience=60)
    assert said == ["Waiting for another pass over the sources to finish"]


@pytest.mark.parametrize("killed_midway", [False, True])
def test_a_roll_back_forgets_what_is_unpublished_even_if_its_log_is_left(new_home, first, killed_midway):
    home, files = new_home(first.home), "SELECT count(*) FROM silver.files"
    wal = home.root / "warehouse.duckdb.wal"
    with Store.at(home).writing() as store:
        published = store.con.execute(files).fetchall()
        store.con.execute("DELETE FROM silver.files")
        left = wal.read_bytes()
        store.roll_back()
    if killed_midway:
        wal.write_bytes(left)
    with Store.at(home).writing() as store:
        assert store.con.execute(files).fetchall() == published != [(0,)]


def test_half_written_files_are_swept_unless_they_are_being_written(tmp_path):
    home = Home(tmp_path)
    for folder in (home.root, home.bronze / "files" / "ab", home.cache, home.inbox):
        (folder / ".partial-dead").mkdir(parents=True)
    with replacing(home.digests / "live") as partial:
        partial.write_text("whole")
        home.sweep()
    assert (home.digests / "live").read_text() == "whole"
    assert list(tmp_path.rglob(".partial-*")) == [home.inbox / ".partial-dead"]


def test_a_run_is_dead_if_its_process_is_gone_or_is_another_or_never_came(home, monkeypatch):
    def statuses_after(seconds):
        with monkeypatch.context() as patch:
            patch.setattr(instances.time, "time", lambda: now().timestamp() + seconds)
            patch.setattr(instances.psutil.Process, "create_time", lambda _: now().timestamp() + seconds - 30)
            instances.close_dead_runs(instance)
        return [instance.get_run_by_id(run.run_id).is_finished for run in runs]

    [(name, own)] = instances.process_tag().items()
    gone = own.replace(str(os.getpid()), str(2**30), 1)
    with instances.open_instance(home) as instance:
        runs = [instance.add_run(dg.DagsterRun("refresh", tags=tags)) for tags in ({name: gone}, {name: own}, {})]
        assert statuses_after(0) == [True, False, False]
        assert statuses_after(60) == [True, True, False]
        assert statuses_after(3600) == [True, True, True]


def test_a_torn_line_of_the_fetch_log_does_not_take_the_next_with_it(tmp_path):
    fetch = log.Fetch(at=now(), source="edgar", url="https://filings.example/", outcome="data")
    log.record(tmp_path, fetch)
    [path] = tmp_path.iterdir()
    path.write_bytes(path.read_bytes() + path.read_bytes()[:20])
    log.record(tmp_path, fetch)
    assert [health.fetches for health in log.summary(tmp_path)] == [2]


@pytest.mark.parametrize(
    ("written", "message"),
    [(b"2\n", "has format 2, .* Upgrade Assay"), (b"", "FORMAT is damaged"), (b"\xff\0", "FORMAT is damaged")],
)
def test_every_entry_refuses_a_newer_or_damaged_format_and_leaves_it_alone(
    tmp_path, cli, monkeypatch, written, message
):
    opened_earlier = Home.at(tmp_path)
    (tmp_path / "FORMAT").write_bytes(written)
    monkeypatch.setenv("ASSAY_HOME", str(tmp_path))
    for entry in (
        assay.open,
        lambda: runpy.run_module("assay.platform.definitions"),
        lambda: ExitStack().enter_context(Store.at(opened_earlier).writing()),
        lambda: bronze.locked(opened_earlier),
    ):
        with pytest.raises(assay.AssayError, match=message) as refusal:
            entry()
    commands = [
        "demo",
        "import x",
        "add x",
        "withdraw x --reason y",
        "refresh",
        "status",
        "screen",
        "sql x",
        "page x#p1",
    ]
    for command in commands:
        assert cli(*command.split())[::2] == (1, f"assay: {refusal.value}\n"), command
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("FORMAT", written)]


@pytest.mark.slow
def test_fifty_random_kills_lose_nothing(new_home, first, second, tmp_path):
    """Each round kills one import five times, in the order of the stages, so that most kills also strike a recovery."""
    chance, kills, acknowledged = random.Random(50), Counter(), now()
    maiden = import_undisturbed(Home(tmp_path / "maiden"), second.arguments[1])
    for number in count():
        if kills.total() >= 50:
            break
        if number % 3 == 0:
            home, old, new = Home(tmp_path / str(number)), None, maiden
            stages = ["warehouse", "dbt", "instance", *chance.choices(list(STAGES)[3:], k=2)]
        else:
            home, old, new = new_home(first.home), first.gold, second
            stages = [*chance.choices(list(STAGES)[3:], k=4), "publishing"]
        with ExitStack() as victims:
            killed = []
            for stage in sorted(stages, key=list(STAGES).index):
                command = victims.enter_context(Victim(home, *new.arguments, pool=number % 3 == 1))
                if command.reach(stage):
                    command.linger(chance.uniform(0, new.seconds[stage]))
                assert command.kill() in (KILLED, 0), command.said
                if "end" not in command.began:
                    kills[list(command.began)[-1]] += 1
                killed.append(command)
                seen = all_gold(home)
                assert seen == new.gold if command.wait() == 0 else seen in (old, new.gold), (number, stage)
                assert old is None or all_gold(home, acknowledged) == old
            finish(home, new)
            eventually(lambda killed=killed: not any(command.family() for command in killed))
    print(f"Kills in {number} rounds:", {stage: kills[stage] for stage in STAGES})
