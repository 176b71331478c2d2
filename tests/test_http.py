"""The HTTP layer: outcomes, retries, refusals, limits, secrets and the log."""

import json
import logging
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import date

import pytest
from loopback import Loopback

from assay.model.errors import AssayError
from assay.model.services import Services
from assay.model.settings import Settings
from assay.sources import log
from assay.sources.http import QueryFailed, Refused, post_json
from assay.sources.openfda import OpenFda
from assay.sources.pace import HOUR, Closed, Limit, Pace
from assay.sources.prices import Tiingo

FACTS = {"cik": 1, "facts": {"dei": {}}}
ONE = "0000000001"
DAY = date(2025, 3, 4)


@pytest.fixture(autouse=True)
def _facts(loopback):
    loopback.set_companyfacts(1, FACTS)


def logged(folder):
    return [json.loads(line) for line in (folder / "fetches.jsonl").read_text().splitlines()]


def test_the_loopback_stands_in_for_every_service(loopback):
    urls = {url for name, url in loopback.settings().sources if name.endswith("_url") and url}
    assert urls == {loopback.url}
    assert loopback.url.startswith("http://127.0.0.1:")


def test_data_an_empty_answer_and_a_failure_are_kept_apart(connect, loopback, tmp_path):
    edgar = connect()
    assert json.loads(edgar.companyfacts(ONE).body) == FACTS
    assert edgar.companyfacts("0000000002") is None
    with pytest.raises(QueryFailed, match="status 404"):
        edgar.get(f"{loopback.url}/elsewhere", lambda reply: reply.body)
    assert [fetch["outcome"] for fetch in logged(tmp_path)] == ["data", "not_found", "query_failed"]
    assert logged(tmp_path)[1]["url"].endswith("/companyfacts/CIK0000000002.json")
    assert len(loopback.requests) == 3


@pytest.mark.parametrize("fault", ["500", "503", "cut", "truncated", "timeout"])
def test_a_passing_fault_is_retried_a_bounded_number_of_times(connect, loopback, tmp_path, fault):
    edgar = connect(retries=2, timeout_seconds=0.4 if fault == "timeout" else 10)
    loopback.refuse("edgar", fault, times=4)
    with pytest.raises(QueryFailed):
        edgar.companyfacts(ONE)
    assert len(loopback.requests) == 3
    assert json.loads(edgar.companyfacts(ONE).body) == FACTS
    assert [(f["outcome"], f["attempts"]) for f in logged(tmp_path)] == [("query_failed", 3), ("data", 2)]


@pytest.mark.parametrize("status", [403, 429, 200])
def test_a_refusal_is_never_retried_and_closes_the_service_to_other_stores(connect, loopback, tmp_path, status):
    loopback.refuse("edgar", status)
    with pytest.raises(Refused, match="Request Rate Threshold Exceeded"):
        connect(cool_down_seconds=600).companyfacts(ONE)
    with pytest.raises(Refused, match="left alone until"):
        connect().companyfacts(ONE)
    assert len(loopback.requests) == 1
    assert [fetch["outcome"] for fetch in logged(tmp_path)] == ["query_failed"]
    assert list(connect(OpenFda).labels('set_id:"x"')) == []


def test_a_service_that_is_down_is_given_up_for_the_pass(connect, loopback):
    edgar = connect(retries=0, timeout_seconds=0.02)
    loopback.refuse("edgar", "timeout", times=None)
    for _ in range(10):
        with pytest.raises(QueryFailed):
            edgar.companyfacts(ONE)
    with pytest.raises(Refused, match="10 requests in a row had no answer"):
        edgar.companyfacts(ONE)


def test_an_oversized_response_fails_without_a_retry(connect, loopback):
    loopback.set_companyfacts(1, b" " * 2**21)
    with pytest.raises(QueryFailed, match="larger than 1 MB"):
        connect(max_response_mb=1).companyfacts(ONE)
    assert len(loopback.requests) == 1


@pytest.mark.parametrize("contact", [None, "Fictional Fund"])
def test_a_missing_contact_says_how_to_set_it_before_any_request(connect, loopback, contact):
    with pytest.raises(AssayError, match=r"ASSAY_SEC_CONTACT=.*sec_contact under \[sources\]"):
        connect(sec_contact=contact)
    assert loopback.requests == []


def test_the_contact_is_read_from_the_environment_and_told_only_to_the_sec(connect, loopback, monkeypatch):
    monkeypatch.setenv("ASSAY_SEC_CONTACT", "me@example.com")
    connect().companyfacts(ONE)
    list(connect(OpenFda).labels('set_id:"x"'))
    assert [request.headers["user-agent"] for request in loopback.requests] == ["Assay me@example.com", "Assay"]


def test_keys_reach_the_service_and_no_error_or_log(connect, loopback, tmp_path, caplog):
    caplog.set_level(logging.INFO)
    # Both of these errors echo the key.
    with pytest.raises(QueryFailed, match="api_key=REDACTED") as in_url:
        list(connect(OpenFda, openfda_key="hush/hush").labels("a+b"))
    with pytest.raises(Refused, match="Token REDACTED") as in_header:
        connect(Tiingo, tiingo_key="hush").closes("ACME", DAY, DAY)
    assert loopback.requests[0].query["api_key"] == "hush/hush"
    assert "hush" not in f"{in_url.value}{in_header.value}{logged(tmp_path)}{caplog.text}"


def test_the_sources_enter_no_recipe_and_no_repr(loopback):
    settings = loopback.settings(openfda_key="hush", webhook_url=f"{loopback.url}/hush")
    assert settings.model_dump_json() == Settings().model_dump_json()
    assert "hush" not in repr(settings)


def test_edgars_limit_cannot_be_raised():
    with pytest.raises(ValueError, match="no more than 10"):
        Services(requests_per_second={"edgar": 11})


@pytest.mark.slow
def test_processes_and_threads_of_different_stores_share_edgars_limit(tmp_path):
    script = """if True:
        import sys, pathlib, concurrent.futures
        from assay.model.settings import Settings
        from assay.sources.edgar import Edgar
        store = pathlib.Path(sys.argv[2])
        edgar = Edgar(Settings.read(pathlib.Path(sys.argv[1])).sources, store, store)
        print(flush=True), input()
        list(concurrent.futures.ThreadPoolExecutor(8).map(edgar.companyfacts, ["0000000001"] * 12))
    """
    with Loopback(throttle=True) as loopback:
        (settings := tmp_path / "assay.toml").write_text(loopback.settings_toml())
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        runs = [subprocess.Popen([sys.executable, "-c", script, settings, tmp_path / s], **pipes) for s in "ab"]
        for run in runs:
            run.stdout.readline()
        list(ThreadPoolExecutor().map(lambda run: run.communicate(b"\n"), runs))
    assert [run.returncode for run in runs] == [0, 0]
    assert [request.throttled for request in loopback.requests] == [False] * 24


def test_the_loopback_refuses_a_client_that_is_not_paced(connect, loopback):
    edgar, loopback.throttle = connect(), True
    with pytest.raises(Refused), ThreadPoolExecutor(8) as pool:
        list(pool.map(edgar.companyfacts, [ONE] * 200))
    assert any(request.throttled for request in loopback.requests)


def test_a_spent_allowance_is_not_waited_for(tmp_path):
    with closing(Pace(tmp_path / "pace", [Limit(2, HOUR)])) as pace:
        with pace.turn(), pace.turn():
            pass
        with pytest.raises(Closed, match="allowance of requests is spent"), pace.turn():
            pass


def test_a_failure_stands_until_that_request_succeeds(connect, loopback, tmp_path):
    edgar = connect(retries=0)
    assert log.summary(tmp_path) == []
    loopback.refuse("edgar", 500, times=2)
    for cik in (ONE, "0000000002"):
        with pytest.raises(QueryFailed):
            edgar.companyfacts(cik)
    assert log.summary(tmp_path)[0].last_success is None
    edgar.companyfacts("0000000002")
    [health] = log.summary(tmp_path)
    assert (health.source, health.fetches, health.failures, health.not_found) == ("edgar", 3, 2, 1)
    assert health.last_success == health.last_attempt
    [failure] = health.standing.values()
    assert (failure.url[-15:], failure.reason) == (f"{ONE}.json", "status 500: SEC.gov | File Unavailable")


def test_a_long_log_is_summed_once_and_survives_torn_lines_and_removal(connect, tmp_path):
    edgar, path = connect(), tmp_path / "fetches.jsonl"
    edgar.companyfacts(ONE)
    path.write_bytes(path.read_bytes() * 10_000 + b'{"at": "torn\n')
    assert log.summary(tmp_path)[0].fetches == 10_000
    assert (tmp_path / "fetches.checkpoint.json").exists()
    edgar.companyfacts(ONE)
    assert log.summary(tmp_path)[0].fetches == 10_001
    path.unlink()
    edgar.companyfacts(ONE)
    assert log.summary(tmp_path)[0].fetches == 1


def test_reading_the_log_and_the_watchlist_imports_no_http():
    script = "import sys, assay.sources.log, assay.watch.watchlist; sys.exit('httpx' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_a_webhook_gets_its_body_and_headers(loopback):
    post_json(loopback.webhook_url, {"text": "moved"}, {"Idempotency-Key": "1"})
    [request] = loopback.requests
    assert (json.loads(request.body), request.headers["idempotency-key"]) == ({"text": "moved"}, "1")


@pytest.mark.parametrize("fault", ["500", "403", "timeout"])
def test_a_failed_webhook_is_tried_once_and_keeps_its_path_secret(loopback, fault):
    loopback.refuse("webhook", fault)
    with pytest.raises(AssayError, match=r"127\.0\.0\.1/REDACTED failed") as failure:
        post_json(loopback.webhook_url, {}, timeout=0.4)
    assert "secret" not in str(failure.value)
    assert len(loopback.requests) == 1
