"""The workbench's theses, reports, data health and review queue."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pdf_fixtures
import pytest
from filelock import FileLock
from fixtures import CASH, companyfacts, fact, file, ingest, ingest_all, quarterly_report, quote, sql
from lxml import html

from assay.model.briefs import Brief, Section
from assay.model.checks import CheckResult, Failure
from assay.model.decisions import Decision
from assay.model.extraction import Extraction, Offer
from assay.model.theses import Thesis
from assay.model.time import now
from assay.platform.dbt_project import code_hash
from assay.research import reports, theses
from assay.research.deciding import decide
from assay.research.queue import queue
from assay.sources import log
from assay.store import bronze, check_log, intake, logs, works
from assay.store.home import Home
from assay.store.rulings import Rulings
from assay.store.snapshot import Snapshot
from assay.watch.due import due

DAY = "2025-12-10"
HOSTILE = "<script>alert(1)</script><img src=x onerror=alert(1)>"
PRICES = f"ticker,date,close\nBOLT,2025-12-01,20\nBOLT,2025-12-02,21\nBOLT,2025-12-03,{HOSTILE}\n"
CLAIM = {
    "id": "funded",
    "text": f"It needs no raise {HOSTILE}",
    "confidence": 0.6,
    "conditions": ["cash_runway_years >= 9"],
    "for": [{"measure": "liquidity"}],
    "against": [{"measure": "operating_cash_flow", "note": "The burn is high."}],
}


@pytest.fixture(scope="module")
def store(new_home):
    """With a quarantined row, two versions of a thesis and a draft report."""
    filed = file(quarterly_report("ACME"), published="2025-11-05", ticker="ACME", company=f"Acme {HOSTILE}")
    ingest(home := new_home(), filed, quote("ACME", DAY, cap=310), file(PRICES, "prices.csv"))
    with Snapshot(home, date.fromisoformat(DAY)) as snapshot:
        reports.report(snapshot, "ACME", "Dana")
        for confidence in (0.6, 0.4):
            claims = [CLAIM | {"confidence": confidence}]
            theses.save(snapshot, Thesis(name="acme", title=HOSTILE, company="ACME", claims=claims), "Dana")
    return home


@pytest.fixture
def home(new_home, store):
    return new_home(store)


def page(response, status=200):
    assert response.status_code == status, response.text
    tree = html.fromstring(response.text)
    assert tree.xpath("//script | //*[@onerror]") == []
    return tree.find(".//main")


def words(tree):
    return " ".join(tree.text_content().split())


def post(client, url, **typed):
    return client.post(url, data={"who": "Ann", "reason": "Seen"} | typed, headers={"Origin": "http://127.0.0.1"})


def waiting(home, kind):
    with Snapshot(home) as snapshot:
        return [item.id for item in queue(home, snapshot) if item.kind == kind]


def failed(home, check, *subjects, blocking):
    failures = [Failure(check=check, subject=each, expected="1", observed="2") for each in subjects]
    result = CheckResult(run_id="a-run", check=check, checked_at=now(), blocking=blocking, failures=failures)
    check_log.record(home, [result])


def test_a_thesis_shows_its_claims_evidence_and_history(browse, store):
    client = browse(store)
    listed = page(client.get(f"/theses?as_of={DAY}"))
    assert f"broken {CLAIM['text']} Broken: cash runway years >= 9 40%" in words(listed)
    shown = page(client.get(listed.xpath(".//h2/a/@href")[0]))
    conditions, supporting, against = shown.xpath(".//*[@class='sides']/div")
    assert "1.61 years" in words(conditions) and "$151.0M" in words(supporting)
    assert "The burn is high." in words(against)
    assert all(f"as_of={DAY}" in link for link in shown.xpath(".//a/@href"))
    assert supporting.xpath(".//a[starts-with(@href, '/source')]")
    history = page(client.get(f"/theses/acme/history?as_of={DAY}"))
    assert history.xpath(".//del/text() | .//ins/text()") == ["60%", "40%"]
    assert "No thesis as of 2025-01-01" in words(page(client.get("/theses?as_of=2025-01-01")))


@pytest.mark.slow
def test_a_report_is_drafted_approved_and_downloaded(browse, home):
    client = browse(home)
    refused = page(post(client, f"/reports?as_of={DAY}", subject=f"No such {HOSTILE}"), 422)
    assert refused.xpath(".//input[@name='subject']/@value") == [f"No such {HOSTILE}"]

    drafted, before = post(client, f"/reports?as_of={DAY}", subject="acme", about="thesis"), now()
    assert "Draft: nobody has approved" in words(page(drafted)) and f"as of {DAY}, made by Ann" in words(page(drafted))
    [action] = page(drafted).xpath(".//form/@action")
    assert "Approved by Ann at" in words(page(post(client, action, action="accept", reason=HOSTILE)))
    assert "approved by Ann" in words(page(client.get("/reports")))
    assert "Ann approved this" in words(page(post(client, action, action="reject", who="Bo"), 409))

    then = page(client.get(drafted.url.path, params={"known_at": before.isoformat()}))
    assert "Draft" in words(then) and then.xpath(".//form") == []
    for link in page(drafted).xpath(".//a[@download]/@href"):
        saved = client.get(link)
        assert re.fullmatch(r'attachment; filename="[\w.-]+"', saved.headers["content-disposition"])
        assert "approved" in saved.text.lower() and "Nobody has approved" not in saved.text


def test_a_company_report_links_its_figures(browse, store):
    shown = page(browse(store).get(f"/reports/{waiting(store, 'report')[0]}"))
    assert shown.xpath(".//ol//a[starts-with(@href, '/figures')][. = '$151.0M']")


def test_reading_a_memo_keeps_nothing_until_it_is_submitted(browse, home):
    brief = Brief(kind="memo", title=HOSTILE, as_of=DAY, sections=[Section(heading="Moves", notes=["None"])])
    with Snapshot(home, brief.as_of) as snapshot:
        memo = works.keep(snapshot, "memo", "acme", reports.Body(brief=brief), "Dana").doc_id[:10]
    client, held = browse(home), len(bronze.ledger(home))
    assert f"/reports/{memo}" in page(client.get("/reports")).xpath(".//a/@href")
    assert "A working paper" in words(page(client.get(f"/reports/{memo}")))
    assert json.loads(client.get(f"/reports/{memo}/infographic").text)["status"] == "draft"
    assert len(bronze.ledger(home)) == held
    assert "Approve or reject" in words(page(post(client, "/reports", subject=memo)))


@pytest.mark.slow
def test_a_correction_leaves_the_queue_at_once_and_the_next_run_publishes_it(browse, home):
    ingest(home)
    client, [row] = browse(home), waiting(home, "quarantine")
    listed = page(client.get("/queue?kind=quarantine"))
    assert HOSTILE in words(listed) and "prices.csv, row" in words(listed)
    assert due(home, code_hash()) is None
    with FileLock(home.lock):  # A run is under way.
        done = post(client, listed.xpath(".//form/@action")[0], item=row, action="correct", value="22")
    assert [each.status_code for each in done.history] == [303]
    assert all(
        each in words(page(done)) for each in ("Ann corrected it", "not yet published: 1", "Nothing of this kind")
    )
    assert due(home, code_hash()).reason == "2 files to read"
    assert "wait for the next run: 2" in words(page(client.get("/health")))

    ingest(home)
    assert "and is published" in words(page(client.get(str(done.url))))
    assert sql(home, "SELECT count(*) AS n FROM gold.figures WHERE label = 'close' AND value = 22") == [{"n": 1}]
    assert "Ann corrected this" in words(page(post(client, "/queue", item=row, action="reject"), 409))


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"action": "correct", "value": HOSTILE}, "It would still be quarantined"),
        ({"action": "correct", "fields": "</textarea>" + HOSTILE.replace("=", " ")}, "on its own line"),
        ({"action": "correct"}, "needs the right number"),
        ({"action": "reject", "value": "22"}, "Choose Correct"),
        ({"action": "release"}, "You can correct or reject it"),
        ({"action": "reject", "who": " "}, "Give your name"),
        ({"action": "delete"}, "Choose a decision"),
    ],
)
def test_a_refusal_keeps_what_was_typed(browse, store, typed, message):
    [row] = waiting(store, "quarantine")
    shown = page(post(browse(store), "/queue?kind=report", item=row, reason=HOSTILE, **typed), 422)
    assert message in words(shown)
    [form] = shown.xpath(".//details[@open]/form")
    kept = {name: form.fields[name] for name in typed.keys() - {"action"} | {"reason"}}
    assert kept.items() <= (typed | {"reason": HOSTILE}).items() and Rulings(store).decisions == {}


def test_of_two_people_who_decide_at_once_the_second_is_told_of_the_first(browse, home):
    client, [row] = browse(home), waiting(home, "quarantine")
    with ThreadPoolExecutor() as pool:
        answers = pool.map(lambda who: post(client, "/queue", item=row, action="reject", who=who), ["Ann", "Bo"])
        first, second = sorted(answers, key=lambda answer: answer.status_code)
    [[made]] = Rulings(home).decisions.values()
    assert "Recorded" in words(page(first))
    assert f"{made.who} rejected this" in words(page(second, 409)) and "You typed: Seen" in words(page(second, 409))
    # The command line can still overrule it, as it must if a decision blocks its own run.
    assert decide(home, Decision(action="correct", target=row, value="22", who="Cy", reason="No", decided_at=now()))


def test_a_warning_waits_for_the_day_of_its_figure(home):
    with Snapshot(home) as snapshot:
        [figure] = snapshot.rows("SELECT locator FROM gold.facts WHERE measure = 'cash' LIMIT 1")
    failure = Failure(check="balances_keep_their_scale", subject="ACME", expected="1", observed="2", **figure)
    check_log.record(
        home, [CheckResult(run_id="a-run", check=failure.check, checked_at=now(), blocking=False, failures=[failure])]
    )
    for day, shown in ((date(2025, 11, 4), False), (date(2025, 11, 5), True)):
        with Snapshot(home, day) as snapshot:
            assert (failure.failure_id in [item.id for item in queue(home, snapshot)]) == shown


def test_the_past_cannot_be_decided_and_an_earlier_date_says_what_it_hides(browse, home):
    client, [row], then = browse(home), waiting(home, "quarantine"), f"known_at={now():%FT%T.%fZ}"
    assert "cannot be changed" in words(page(post(client, f"/queue?{then}", item=row, action="reject"), 422))
    assert "cannot be changed" in words(page(post(client, f"/reports?{then}", subject="ACME"), 422))
    assert "still to come" in words(page(post(client, "/reports?as_of=2999-01-01", subject="ACME"), 422))
    early = page(client.get("/queue?as_of=2020-01-01"))
    assert "leaves out rows" in words(early) and "holds for every as-of date" in words(early)
    assert client.get(early.xpath(".//a[. = 'Read the report']/@href")[0]).status_code == 200
    post(client, "/queue", item=row, action="reject")
    past = page(client.get(f"/queue?{then}"))
    assert past.xpath(f".//*[@id='item-{row}']") and past.xpath(".//form") == []


def test_health_and_the_queue_work_before_anything_is_published(browse, tmp_path):
    client = browse(home := Home(tmp_path))
    assert "Nothing is published" in words(page(client.get("/health")))
    assert "Nothing awaits a person" in words(page(client.get("/queue")))

    failed(home, "agrees", *(f"company {n}" for n in range(21)), blocking=False)
    failed(home, "adds_up", HOSTILE, blocking=True)
    log.record(home.logs, log.Fetch(at=now(), source="edgar", url=HOSTILE, outcome="query_failed", reason="HTTP 503"))
    cash = [fact(CASH, f"2025-0{month}-30", month, "2025-11-05") for month in (6, 9)]
    intake.admit(home, [file(companyfacts("ODD", *cash).read().decode().replace('"accn"', '"accession"'))])
    health = words(page(client.get("/health")))
    for said in ("run was blocked", "EDGAR never", "HTTP 503", "accn is missing", "Overdue filingsunknown", HOSTILE):
        assert said in health
    first = page(client.get("/queue")).xpath(".//article")[0]
    assert "Blocking failure" in words(first) and first.xpath(".//form") == []

    for url in ("/queue?kind=drift", "/queue?kind=warning&page=2"):
        [form] = page(client.get(url)).xpath(".//form")
        after = post(client, form.action, item=form.fields["item"], action=form.xpath(".//*[@name='action']/@value")[0])
    assert len(page(after).xpath(".//article")) == 20 and Rulings(home).drifts == []
    assert "20 warnings1 acknowledged" in words(page(client.get("/health")))


def test_health_names_the_run_and_what_is_kept_from_readers(browse, home):
    client = browse(home)
    client.app.state.dagster_url = "http://127.0.0.1:3000"
    for _ in range(2):
        logs.append(
            home, "withheld", output="ask", claim=HOSTILE, reason="it cites nothing", page_says=None, model=None
        )
    shown = page(client.get(f"/health?as_of={DAY}"))
    assert "http://127.0.0.1:3000/runs/test" in shown.xpath(".//a/@href")
    assert all(each in words(shown) for each in ("with the cautions", "Quarantined rows1", "Withheld sentences1"))
    overdue = page(client.get("/health?only=overdue&as_of=2026-06-01"))
    assert overdue.xpath(".//td/a/text() | .//td[3]/time/text()") == ["ACME", "2025-12-31"]
    before = now().isoformat()
    failed(home, "adds_up", "ACME", blocking=True)
    assert "Every page shows the last good data" in words(page(client.get("/health")))
    assert "Fit to use" in words(page(client.get("/health", params={"known_at": before})))
    assert "Nothing is published" in words(page(client.get("/health?known_at=2020-01-01T00:00:00Z")))


@pytest.mark.parametrize(
    "url",
    [
        *("/theses/none", "/theses/%3C", "/theses/none/history", "/theses?page=0", "/reports/ACME", "/reports/a"),
        *("/reports/0123456789/note", "/reports/0123456789/pdf", "/health?only=all", "/health?as_of=soon"),
        *("/queue?kind=all", "/queue?page=x", "/queue/none/picture"),
    ],
)
def test_a_bad_address_is_refused(browse, store, url):
    assert browse(store).get(url).status_code in (404, 422)


@pytest.mark.slow
def test_a_value_from_a_chart_comes_with_its_picture(browse, new_home):
    poster = pdf_fixtures.pdf(pdf_fixtures.lines("Poster 12: NCT01234567", "Figure 2. Progression-free survival"))
    ingest(home := new_home(), file(poster, "poster", ticker="ACME", form="POSTER", published="2025-06-01"))
    [source] = sql(home, "SELECT doc_id FROM gold.documents")
    offer = Offer(kind="figures", page_no=1, said={"trial": "NCT01234567", "endpoint": "PFS", "printed": "11.3 months"})
    with Snapshot(home) as snapshot:
        works.keep(snapshot, "extraction", "poster", Extraction(source_id=source["doc_id"], offers=[offer]), "a model")
    ingest_all(home)
    shown = page((client := browse(home)).get("/queue?kind=figure"))
    assert client.get(shown.xpath(".//img/@src")[0]).content.startswith(b"\x89PNG")
    [item] = waiting(home, "figure")
    page(post(client, "/queue", item=item, action="correct", value="9.4", fields="arm = Zorvatinib\r\n"))
    [made] = Rulings(home).decisions[item]
    assert (made.figure["printed"], made.figure["arm"], waiting(home, "figure")) == ("9.4 months", "Zorvatinib", [])


@pytest.mark.slow
def test_the_sensor_asks_for_a_run_after_a_decision(browse, home):
    import dagster as dg

    from assay.platform.sensors.tick import tick
    from assay.watch.poll import INBOX

    ingest(home)
    with dg.DagsterInstance.ephemeral() as instance:
        assert isinstance(tick(home, instance, [INBOX], 5, 1), dg.SkipReason)
        page(post(browse(home), "/queue", item=waiting(home, "quarantine")[0], action="reject"))
        assert isinstance(tick(home, instance, [INBOX], 5, 1), dg.RunRequest)


@pytest.mark.slow
def test_a_draft_whose_source_is_withdrawn_cannot_be_approved(browse, home):
    [filing] = sql(home, "SELECT doc_id FROM gold.documents WHERE kind = 'filing'")
    intake.withdraw(home, filing["doc_id"], "a wrong file")
    ingest(home)
    shown = page(post(browse(home), f"/reports/{waiting(home, 'report')[0]}", action="accept"), 422)
    assert "no approval can hold" in words(shown) and "$151.0M" not in words(shown)


def test_a_doubtful_name_shows_where_it_stands_and_leaves_when_decided(browse, corpus_home, new_home):
    client = browse(home := new_home(corpus_home))
    listed = page(client.get("/queue?kind=match")).xpath(".//article")
    assert all(item.xpath(".//a[starts-with(@href, '/source')]") for item in listed)
    item = listed[0].find(".//form").fields["item"]
    assert "not yet published: 1" in words(page(post(client, "/queue", item=item, action="reject")))
    assert item not in waiting(home, "match")
