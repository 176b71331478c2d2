"""Onboarding, refreshing, sensors, the digest and `status`, against the loopback server."""

import json
import shutil
from dataclasses import replace

import dagster as dg
import pytest
from fixtures import cik_of, file, html, ingest, quarterly_report, sql, writer
from loopback import Loopback
from world import TICKERS, ago, point_at, populate, run_short_of_cash

import assay
from assay.model.progress import Reporter
from assay.model.settings import Settings
from assay.model.time import now
from assay.parsers import filing, registry
from assay.platform import runs
from assay.platform.dbt_project import code_hash
from assay.platform.graph import build_definitions
from assay.platform.instance import open_instance
from assay.research import digest
from assay.store import intake, loading
from assay.watch import inbox, onboarding
from assay.watch.due import due
from assay.watch.poll import Download, poll


@pytest.fixture(scope="module")
def onboarded(new_home):
    home = new_home()
    with Loopback() as server:
        populate(server)
        point_at(server, home)
        onboarding.add(home, settings := Settings.read(home.settings), TICKERS, ["Zorvia"])
        outcome = runs.refresh(home, Download(home, settings, Reporter()), Reporter())
    assert (outcome.published, outcome.failures, outcome.rejected) == (True, [], [])
    return home


@pytest.fixture
def server():
    with Loopback() as server:
        populate(server)
        yield server


@pytest.fixture
def watching(new_home, onboarded, server):
    """The onboarded store, pointed at this test's server."""
    point_at(server, home := new_home(onboarded))
    return home


@pytest.fixture(autouse=True)
def _files_settle_at_once(monkeypatch):
    monkeypatch.setattr(inbox, "SETTLE_SECONDS", 0)


def refresh(cli, home, code=0):
    done = cli("refresh", "--json", "--home", home.root)
    assert done.code == code, done.err
    return json.loads(done.out)


def status(cli, home, *options):
    return json.loads(cli("status", "--json", "--home", home.root, *options).out)


def test_add_goes_from_a_name_to_a_cited_screen(onboarded):
    with assay.open(onboarded.root) as reader:
        assert [(row["ticker"], row["cash_runway_years"], row["market_cap"]) for row in reader.screen()] == [
            (ticker, 4, 300e6) for ticker in TICKERS
        ]


@pytest.mark.slow
def test_an_add_that_is_cut_short_publishes_what_came_and_resumes(cli, home, server):
    point_at(server, home)
    server.refuse(f"data/{cik_of('BOLT')}", "cut", times=None)
    done = cli("add", *TICKERS, "--home", home.root)
    assert done.code == 1 and "filings of BOLT" in done.err
    report = status(cli, home)
    assert [row["subject"] for row in report["gaps"]] == ["BOLT", "BOLT"]
    assert [row["source"] for row in report["failures"]] == ["edgar"]

    server.relent()
    server.requests.clear()
    assert cli("add", *TICKERS, "--home", home.root).code == 0
    assert [request.path.split("/")[4] for request in server.asked("main.htm")] == [cik_of("BOLT")]
    assert [status(cli, home)[name] for name in ("gaps", "failures", "overdue")] == [[], [], []]


def test_add_says_how_to_set_a_contact_and_suggests_names(cli, home, server):
    point_at(server, home, sec_contact=None)
    assert "ASSAY_SEC_CONTACT" in cli("add", "ACME", "--home", home.root).err
    point_at(server, home)
    done = cli("add", "ACMEE", "--home", home.root)
    assert done.code == 1 and "Did you mean ACME" in done.err
    assert [cli("add", *words, "--home", home.root).code for words in ([], ["--rival", "Zorvia"])] == [2, 2]


def test_with_nothing_new_or_a_refusal_no_run_starts_and_nobody_is_alerted(cli, watching, server):
    assert refresh(cli, watching)["run_id"] is None
    run_short_of_cash(server)
    server.refuse("edgar", "429", times=None)
    outcome = refresh(cli, watching, code=1)
    assert (outcome["run_id"], outcome["digest"], len(outcome["failures"])) == (None, None, 1)
    assert server.asked("webhook") == []


@pytest.mark.slow
def test_a_digest_waits_for_the_webhook_and_is_sent_once(cli, watching, server):
    run_short_of_cash(server)
    server.refuse("webhook", "503")
    outcome = refresh(cli, watching, code=1)
    assert (outcome["findings"], status(cli, watching)["digests_waiting"]) == (2, 1)
    assert "secret-path" not in outcome["failures"][0]
    assert [refresh(cli, watching)["run_id"] for _ in range(2)] == [None, None]
    refused, taken = server.asked("webhook")
    assert refused.headers["idempotency-key"] == taken.headers["idempotency-key"]
    text = json.loads(taken.body)["text"]
    assert text == (watching.digests / "latest.md").read_text()
    assert text.index("## News") < text.index("Entered the Danger Zone") < text.index("New 10-Q")
    assert "BOLT" not in text


@pytest.mark.slow
def test_a_new_parser_reads_bronze_again_and_the_old_reading_stays_reachable(cli, watching, server, monkeypatch):
    before, parser = now(), filing.PARSER
    monkeypatch.setitem(registry.PARSERS, parser.name, replace(parser, version="next"))
    server.refuse("edgar", "cut", times=None)
    assert refresh(cli, watching, code=1)["published"]
    versions = "SELECT DISTINCT parser_version FROM gold.documents WHERE kind = 'filing'"
    assert sql(watching, versions) == [{"parser_version": "next"}]
    assert sql(watching, versions, known_at=before) == [{"parser_version": parser.version}]
    assert "Nothing moved" in (watching.digests / "latest.md").read_text()


def evaluate(home, instance, name):
    definitions = build_definitions(home)
    if name == "nightly":
        context = dg.build_schedule_context(instance, now(), repository_def=definitions.get_repository_def())
        return definitions.resolve_schedule_def(name).evaluate_tick(context)
    context = dg.build_sensor_context(instance, definitions=definitions)
    return definitions.resolve_sensor_def(f"{name}_sensor").evaluate_tick(context)


def test_of_all_that_notice_the_same_work_one_asks_for_a_run(watching, server):
    with open_instance(watching) as instance:
        assert evaluate(watching, instance, "nightly").skip_message == "Nothing new."
        run_short_of_cash(server)
        asked = [
            len(evaluate(watching, instance, name).run_requests) for name in ("filings", "filings", "labels", "nightly")
        ]
        assert asked == [1, 0, 0, 0]


@pytest.mark.slow
def test_work_that_keeps_failing_is_tried_three_times(watching, server):
    run_short_of_cash(server)
    job, keys = build_definitions(watching).resolve_job_def("refresh"), set()
    with open_instance(watching) as instance:
        for _ in range(3):
            [request] = evaluate(watching, instance, "filings").run_requests
            keys.add(request.run_key)
            run = instance.create_run_for_job(job, tags=request.tags)
            assert "under way" in evaluate(watching, instance, "inbox").skip_message
            instance.report_run_failed(run)
        assert len(keys) == 3 and "3 runs have failed" in evaluate(watching, instance, "filings").skip_message


def test_sensors_and_the_schedule_are_on_by_default(empty_home):
    definitions = build_definitions(empty_home)
    assert [each.default_status.value for each in [*definitions.sensors, *definitions.schedules]] == ["RUNNING"] * 5


def test_a_key_or_a_webhook_is_no_reason_to_run_but_a_threshold_is(watching):
    assert due(watching, code_hash()) is None
    assert due(watching, "other code").reason == "a new version of Assay"
    watching.settings.write_text("runway_years = 3\n" + watching.settings.read_text())
    assert due(watching, code_hash()).reason == "changed settings"


def test_files_that_arrive_during_a_load_are_parsed_by_it(home):
    waiting = [file(quarterly_report(ticker), published="2025-11-05") for ticker in TICKERS]

    def arriving():
        intake.admit(home, [waiting.pop()])
        return bool(waiting)

    with writer(home) as con:
        assert len(loading.load(con, home, 1, Reporter(), arriving)) == 2


def take_in(home):
    return poll(home, Settings(), ["inbox"], patience=0).intake


def test_the_inbox_takes_each_file_once_with_its_catalog_whenever_that_came(home):
    (home.inbox / "q3").mkdir(parents=True)
    (home.inbox / "list.csv").write_text("path,ticker,published\nq3/note.htm,ACME,2025-11-05\n")
    assert "cannot be read" in take_in(home).rejected[0][1]
    (home.inbox / "q3" / "note.htm").write_text(html("<p>A note</p>"))
    assert len(take_in(home).new) == 1
    assert (take_in(home).admitted, inbox.Inbox.read(home).rejected) == ({}, {})
    ingest(home)
    assert [(row["ticker"], str(row["published_at"])) for row in sql(home, "FROM gold.documents")] == [
        ("ACME", "2025-11-05")
    ]


def test_the_inbox_waits_for_a_file_that_is_being_copied(home, monkeypatch, tmp_path):
    (original := tmp_path / "report.htm").write_text(quarterly_report("ACME"))
    home.inbox.mkdir(exist_ok=True)
    shutil.copy2(original, home.inbox)
    monkeypatch.setattr(inbox, "SETTLE_SECONDS", 3600)
    assert take_in(home).admitted == {}


def test_status_lists_a_rejected_file_until_it_leaves_the_inbox(cli, home):
    home.inbox.mkdir(exist_ok=True)
    (junk := home.inbox / "junk.bin").write_bytes(b"\x00\x01")
    take_in(home)
    assert [row["file"] for row in status(cli, home)["rejected"]] == [str(junk)]
    junk.unlink()
    take_in(home)
    assert status(cli, home)["rejected"] == []


@pytest.mark.parametrize(
    ("held", "as_of", "late"),
    [
        ([("10-Q", "2025-06-30")], "2025-11-19", None),
        ([("10-Q", "2025-06-30")], "2025-11-20", ("10-Q", "2025-09-30")),
        ([("10-K", "2024-12-29"), ("10-Q", "2025-09-28")], "2026-04-05", None),
        ([("10-K", "2024-12-29"), ("10-Q", "2025-09-28")], "2026-04-06", ("10-K", "2025-12-31")),
        ([("20-F", "2024-12-31")], "2026-06-01", ("20-F", "2025-12-31")),
    ],
)
def test_a_report_is_overdue_after_its_forms_deadline(cli, home, held, as_of, late):
    reports = [file(html(f"<p>{day}</p>"), ticker="ACME", form=form, period=day, published=day) for form, day in held]
    ingest(home, *reports)
    overdue = status(cli, home, "--as-of", as_of)["overdue"]
    assert [(row["form"], row["period_end"]) for row in overdue] == ([late] if late else [])


def test_status_reads_as_text_even_before_anything_is_published(cli, tmp_path, onboarded):
    assert "Nothing is published" in cli("status", "--home", tmp_path).out
    assert "dailymed" in cli("status", "--home", onboarded.root).out


def test_a_digest_keeps_a_documents_words_as_text_and_owns_up_to_what_is_withdrawn(home):
    named = {"company": "[Click](x) <b>Bio", "form": "8-K", "published": ago(1), "url": "https://example.com/a b)"}
    ingest(home, file(html("<p>News</p>"), **named))
    first = digest.write(home, Settings())
    assert (
        r"\[Click\](x) \<b\>Bio" in first.path.read_text()
        and "(https://example.com/a%20b%29)" in first.path.read_text()
    )
    assert digest.write(home, Settings()) is None
    intake.withdraw(home, first.listed[0]["doc_id"], "wrong company")
    ingest(home)
    assert "no longer so" in digest.write(home, Settings()).path.read_text()
