"""The queue, a person's decisions, and schema drift."""

import json
import shutil

import pytest
from fixtures import (
    CASH,
    OCF,
    companyfacts,
    fact,
    file,
    form_13f,
    gold,
    holding,
    ingest,
    quarterly_report,
    quote,
    sql,
    writer,
)
from label_fixtures import WARNINGS, openfda, openfda_record

import assay
from assay.model.checks import CheckResult, Failure
from assay.model.decisions import Decision
from assay.model.errors import AssayError
from assay.model.progress import Reporter
from assay.model.time import now
from assay.parsers import registry
from assay.parsers.content import Content
from assay.platform.dbt_project import code_hash
from assay.research.deciding import decide
from assay.research.queue import queue
from assay.store import check_log, intake, loading
from assay.store.accounting import unaccounted
from assay.store.home import Home
from assay.store.snapshot import Snapshot
from assay.watch.due import due

PRICES = "ticker,date,close\nACME,2025-12-01,10\nBOLT,2025-12-01,20\n"


def items(home):
    with Snapshot(home) as snapshot:
        return [item for item in queue(home, snapshot) if item.rule != "sources_are_fresh"]


def ask(home, action, target, **values):
    return decide(home, Decision(action=action, target=target, who="Ann", decided_at=now(), reason="Seen", **values))


def rule(home, action, target, **values):
    decision = ask(home, action, target, **values)
    ingest(home)
    with writer(home) as con:
        assert unaccounted(con, None) == []
    return decision


def closes(home, **when):
    return [row["value"] for row in sql(home, "FROM gold.figures WHERE label = 'close' ORDER BY value", **when)]


@pytest.mark.slow
def test_from_import_to_an_empty_queue(cli, home, tmp_path):
    (path := tmp_path / "prices.csv").write_text(PRICES + "ACME,2025-12-32,11\n")
    code, out, err = cli("import", path, "--json", "--home", home.root)
    assert (code, json.loads(out)["quarantined"], json.loads(out)["imported"]) == (0, 1, 1)
    assert "quarantined: 1 row is kept out" in err
    stale, item = json.loads(cli("audit", "--json", "--home", home.root).out)
    assert (stale["kind"], stale["rule"], item["kind"]) == ("warning", "sources_are_fresh", "quarantine")
    assert item["text"] in cli("audit", "list", "--home", home.root).out

    code, _, err = cli("audit", "release", item["id"], "--reason", "Fine", "--home", home.root)
    assert (code, "You can correct or reject it" in err) == (1, True)
    assert cli("audit", "reject", item["id"], "--reason", " ", "--home", home.root).code == 2
    mend = ["--set", "date=2025-12-02", "--reason", "A slip | of 'mine'", "--by", "Ann"]
    assert cli("audit", "correct", item["id"], *mend, "--home", home.root).code == 0
    assert closes(home) == [10, 11, 20]
    assert sql(home, "SELECT action, target, who, reason FROM gold.decisions") == [
        {"action": "correct", "target": item["locator"], "who": "Ann", "reason": "A slip | of 'mine'"}
    ]
    [stale] = json.loads(cli("audit", "--json", "--home", home.root).out)
    assert cli("audit", "release", stale["id"], "--reason", "An old file", "--home", home.root).code == 0
    assert cli("audit", "--home", home.root).out == "Nothing awaits a person.\n"


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"value": "eleven"}, "not a number"),
        ({"value": "-1"}, "negative"),
        ({"fields": {"day": "1"}}, "no field 'day'"),
    ],
)
def test_a_correction_that_would_not_hold_is_not_recorded(home, values, cause):
    ingest(home, file(PRICES + "ACME,2025-12-02,ten\n"))
    with pytest.raises(AssayError, match=cause):
        ask(home, "correct", items(home)[0].id, **values)
    assert due(home, code_hash()) is None


@pytest.mark.parametrize(("action", "kept", "left"), [("release", [10, 20], 1), ("reject", [11, 20], 0)])
def test_a_contradiction_is_settled_by_a_decision_on_either_row(home, action, kept, left):
    ingest(home, file(PRICES + "ACME,2025-12-01,11\n"))
    rule(home, action, items(home)[0].id)
    assert (closes(home), len(items(home))) == (kept, left)


def test_a_released_row_from_the_future_waits_for_its_day(home):
    ingest(home, file(PRICES + "ACME,2150-12-01,11\n"))
    rule(home, "release", items(home)[0].id)
    assert (closes(home), closes(home, as_of="2150-12-01")) == ([10, 20], [10, 11, 20])


def figure_id(home, value):
    return sql(home, f"SELECT figure_id FROM gold.figures WHERE value = {value} ORDER BY 1")[0]["figure_id"]


@pytest.mark.slow
def test_a_correction_is_a_new_row_that_cites_its_decision(home):
    # The notes repeat the wrong cash flow, and must not win.
    report = quarterly_report("ACME", notes=[(OCF, -23.5, "2025-07-01/2025-09-30")])
    ingest(home, file(report, published="2025-11-05"), quote("ACME", "2025-11-06", 300))
    old, before = gold(home, "2025-12-01"), now()
    decision = rule(home, "correct", figure_id(home, 51e6), value="61,000,000")
    rule(home, "correct", figure_id(home, -23.5e6), value="-30000000")

    assert gold(home, "2025-12-01", known_at=before) == old
    with assay.open(home.root, "2025-11-05") as reader:
        facts = {row["measure"]: row for row in reader.facts("ACME")}
    assert (facts["liquidity"]["value"], facts["liquidity"]["claim_class"]) == (161e6, "background")
    assert str(decision.locator) in facts["liquidity"]["locators"]
    assert (facts["operating_cash_flow"]["value"], facts["cash"]["claim_class"]) == (-30e6, "verified")


@pytest.mark.slow
def test_a_figure_is_named_by_its_locator_unless_its_page_has_others(home):
    ingest(home, file(quarterly_report("ACME"), published="2025-11-05"))
    doc_id = figure_id(home, 51e6).partition(":")[0]
    with pytest.raises(AssayError, match=rf"holds 3 figures.*{doc_id}:2 \(51,000\)"):
        ask(home, "reject", f"{doc_id}#p2")
    rule(home, "reject", f"{doc_id}#p3")
    assert sql(home, "FROM gold.financials WHERE measure = 'operating_cash_flow'") == items(home) == []
    assert sql(home, "SELECT rule FROM quarantine.figures") == [{"rule": "rejected"}]


@pytest.mark.slow
def test_a_correction_can_be_corrected_and_withdrawn(home):
    ingest(home, file("ticker;date;close;market cap\nACME;2025-12-01;10,5;300000000\n"))
    first = rule(home, "correct", figure_id(home, 10.5), value="1.25")
    second = rule(home, "correct", str(first.locator), value="12.5")
    assert closes(home) == [12.5]
    intake.withdraw(home, second.doc_id, "Mistaken")
    ingest(home)
    assert closes(home) == [1.25]


@pytest.mark.slow
def test_bronze_alone_rebuilds_decisions_in_any_order(home, new_home):
    ingest(home, file(PRICES + "CURE,2025-12-01,30\nACME,2025-12-02,ten\nACME,2025-12-03,x\n"))
    mended, dropped = items(home)
    rule(home, "correct", mended.id, value="11")
    rule(home, "correct", mended.locator, value="12")
    rule(home, "reject", dropped.id)
    copied, reimported = new_home(), new_home()
    shutil.copytree(home.bronze, copied.bronze, dirs_exist_ok=True)
    ingest(copied)
    for path in sorted(home.bronze.glob("files/*/*"), key=lambda path: -path.stat().st_mtime_ns):
        ingest(reimported, file(path.read_bytes()))
    views = ["figures", "quarantine", "decisions"]
    assert gold(copied, views=views) == gold(home, views=views)
    assert gold(reimported, views=["figures", "decisions"]) == gold(home, views=["figures", "decisions"])
    assert closes(home) == [10, 12, 20, 30]


def test_a_warning_can_be_acknowledged_but_not_a_blocking_failure(cli, tmp_path):
    home = Home(tmp_path)
    results = [
        CheckResult(
            run_id="run",
            check=check,
            checked_at=now(),
            blocking=check == "adds_up",
            failures=[Failure(check=check, subject="ACME", expected="1", observed="2")],
        )
        for check in ("agrees", "adds_up")
    ]
    check_log.record(home, results)
    failure, warning = json.loads(cli("audit", "--json", "--home", home.root).out)
    assert (failure["kind"], failure["run_id"], warning["kind"]) == ("failure", "run", "warning")
    with pytest.raises(AssayError, match="It clears when a run passes"):
        ask(home, "release", failure["id"])
    before = now()
    ask(home, "release", warning["id"])
    assert (len(queue(home, None)), len(queue(home, None, before))) == (1, 2)


def facts_of(ticker, old="", new=""):
    flows = [fact(OCF, f"2025-01-01/2025-0{month}-30", -month, "2025-11-05") for month in (6, 9)]
    return companyfacts(ticker, *flows).read().decode().replace(old, new)


def chart(closes=(10, 11), **meta):
    meta = {"symbol": "ACME", "currency": "USD", "exchangeTimezoneName": "America/New_York"} | meta
    result = {"meta": meta, "timestamp": [1741136400, 1741185000], "indicators": {"quote": [{"close": closes}]}}
    return json.dumps({"chart": {"result": [result]}})


LABEL = openfda_record("a", 1, "2024-05-06", "Zorvex", {WARNINGS: "Take care."})
SWAPS = form_13f(1, *map(holding, "ABC"), holding("D", put_call="Swap"), holding("E", put_call="Swap"))
DRIFTS = {
    "filed is missing": facts_of("ACME", '"filed"', '"date"'),
    "start is missing": facts_of("ACME", '"start"', '"from"'),
    "cik is missing": facts_of("ACME", '"cik"', '"id"'),
    "form is of another type (a list)": facts_of("ACME", '"10-Q"', '["10-Q"]'),
    "filingDate is missing": json.dumps({"cik": "1", "filings": {"recent": {"accessionNumber": [], "form": []}}}),
    "putCall has the new value 'SWAP'": SWAPS,
    "amendmentType has the new value 'PARTIAL'": form_13f(1, holding("A"), amendment="PARTIAL"),
    "infoTable is missing": form_13f(1, holding("A")).replace("infoTable", "position"),
    "set_id is missing": openfda(LABEL, LABEL).replace(b'"set_id"', b'"setid"'),
    "close is of another type (text)": chart(["10", "11"]),
    "currency is of another type (null)": chart(currency=None),
    "splitFactor is missing": "date,close,adjHigh,adjLow,adjOpen\n2025-03-04,1,1,1,1\n",
}


def survey(data):
    content = Content(data.encode() if isinstance(data, str) else data)
    return registry.survey(registry.recognise(content), content)


@pytest.mark.parametrize("change", DRIFTS)
def test_a_lost_field_a_changed_type_or_a_new_enum_value_is_drift(change):
    assert survey(DRIFTS[change]).drift == [change]


@pytest.mark.parametrize(
    "data",
    [chart(), chart([10, None]), facts_of("ACME", "-6000000", '"6"'), SWAPS.replace("Swap", "put", 1)],
    ids=range(4),
)
def test_one_odd_row_is_not_drift(data):
    assert survey(data).drift == []


def test_a_new_field_is_only_noted(home):
    intake.admit(home, [file(facts_of("ACME", '"fy"', '"audited": true, "fy"'))])
    with writer(home) as con:
        [notes] = loading.load(con, home, 1, Reporter()).values()
    assert (notes, items(home)) == (["has fields that are new to EDGAR companyfacts, and not read: audited"], [])


def tickers(home):
    return [row["ticker"] for row in sql(home, "SELECT DISTINCT ticker FROM gold.financials ORDER BY 1")]


@pytest.fixture
def drifted(home):
    def dataset(ticker, old="", new=""):
        cash = [fact(CASH, f"2025-0{month}-30", month, "2025-11-05") for month in (6, 9)]
        return file(companyfacts(ticker, *cash).read().decode().replace(old, new), f"{ticker}.json", ticker=ticker)

    ingest(home, dataset("EARLY"), dataset("ODD", '"accn"', '"accession"'), dataset("LATE"), file(PRICES))
    return home


def test_drift_holds_later_files_of_its_source_alone_and_leaves_no_work_due(cli, drifted):
    assert (tickers(drifted), closes(drifted)) == (["EARLY"], [10, 20])
    assert due(drifted, code_hash()) is None
    [item] = items(drifted)
    assert (item.subject, item.reason) == ("EDGAR companyfacts", "accn is missing, first in ODD.json. Files held: 2")
    code, out, err = cli("refresh", "--json", "--home", drifted.root)
    assert (code, [held["file"] for held in json.loads(out)["held"]]) == (1, ["ODD.json", "LATE.json"])
    assert f"See {item.id} in `assay audit`" in err


def test_accepting_drift_reads_the_held_files(drifted):
    rule(drifted, "accept", items(drifted)[0].id)
    assert (tickers(drifted), items(drifted)) == (["EARLY", "LATE", "ODD"], [])


@pytest.mark.slow
def test_rejecting_drift_turns_down_only_the_files_that_show_it(cli, drifted):
    assert cli("audit", "reject", items(drifted)[0].id, "--reason", "A bad copy", "--home", drifted.root).code == 0
    assert (tickers(drifted), items(drifted)) == (["EARLY", "LATE"], [])
    [rejected] = json.loads(cli("status", "--json", "--home", drifted.root).out)["rejected"]
    assert rejected["cause"].endswith("rejected its schema (accn is missing): A bad copy")


@pytest.mark.slow
def test_a_held_import_exits_1_and_an_accepted_enum_value_is_read(cli, home, tmp_path):
    (path := tmp_path / "13f.txt").write_text(SWAPS)
    code, out, _ = cli("import", path, "--home", home.root)
    assert (code, out.startswith("Files: 1 held.")) == (1, True)
    rule(home, "accept", items(home)[0].id)
    assert len(sql(home, "FROM silver.holdings WHERE security = 'option'")) == 2


@pytest.mark.slow
def test_only_one_side_of_a_contradiction_can_be_released(home):
    ingest(home, file(PRICES + "CARD,2025-12-01,1\nCARD,2025-12-02,2\nACME,2025-12-01,11\n"))
    first, second = items(home)
    rule(home, "release", first.id)
    with pytest.raises(AssayError, match="close is 11"):
        ask(home, "release", second.id)
