"""The maps of names in a store: their views, commands, queue and overrides."""

import json
import shutil

import pytest
from fixtures import file, ingest_all, sql, writer

from assay.evidence import registry
from assay.evidence.lookup import find_drug
from assay.model.decisions import Decision
from assay.model.errors import AssayError
from assay.model.time import now
from assay.research.deciding import decide
from assay.research.identity import override
from assay.research.queue import queue
from assay.store.snapshot import Snapshot

TICKERS = {"0": {"cik_str": 42, "ticker": "QUOR", "title": "Quorvane Therapeutics Inc"}}
BOOK = """Ingredient~DF;Route~Trade_Name~Applicant~Strength~Appl_Type~Appl_No~Product_No~Approval_Date~Type~Applicant_Full_Name
ZORVATINIB MESYLATE~TABLET;ORAL~ZORVEXA~X~5MG~N~200001~001~Mar 5, 2020~RX~QUORVANE IRELAND LTD
METFORMIN; ZORVATINIB~TABLET;ORAL~DUOVEX~X~5MG~N~200002~001~Mar 5, 2021~RX~QUORVANE PHARMS INC
METFORMIN~TABLET;ORAL~METVEX~X~5MG~N~200003~001~Mar 5, 2021~RX~QUORVANE LABS
METFORMIN~TABLET;ORAL~METVIA~X~5MG~N~200004~001~Mar 5, 2021~RX~SMALLCO LLC
"""  # noqa: E501
OVERRIDES = "Our names\n\nName;To company;To drug\nSmallco;nobody;\nQV-1001;;Zorvexa\nUnsaid;;\n"
ORGANISATIONS = "SELECT name, ticker, method FROM gold.organisations ORDER BY name"


def matches(home):
    with Snapshot(home) as snapshot:
        return {item.subject: item for item in queue(home, snapshot) if item.kind == "match"}


@pytest.fixture(scope="module")
def history(new_home):
    home = new_home()
    ingest_all(home, *(file(text, published="2024-01-02") for text in (json.dumps(TICKERS), BOOK, OVERRIDES)))
    before, doubtful = now(), matches(home)
    for name, action in (("QUORVANE PHARMS INC", "accept"), ("QUORVANE LABS", "reject")):
        decide(home, Decision(action=action, target=doubtful[name].id, who="ann", decided_at=now(), reason="checked"))
    override(home, "Smallco", "quorvane", None, "ann", "bought in May")
    ingest_all(home)
    return home, before, doubtful


def test_doubtful_matches_wait_in_the_queue_until_decided(history):
    home, before, doubtful = history
    assert sorted(doubtful) == ["QUORVANE LABS", "QUORVANE PHARMS INC"]
    assert matches(home) == {}
    assert {row["name"] for row in sql(home, ORGANISATIONS, known_at=before) if row["ticker"]} == {
        "QUORVANE IRELAND LTD"
    }


def test_decisions_and_the_latest_override_are_applied(history):
    assert [tuple(row.values()) for row in sql(history[0], ORGANISATIONS)] == [
        ("QUORVANE IRELAND LTD", "QUOR", "name but for a trade word"),
        ("QUORVANE LABS", None, "rejected by a person"),
        ("QUORVANE PHARMS INC", "QUOR", "override"),
        ("SMALLCO LLC", "QUOR", "override"),
        ("Smallco", "QUOR", "override"),
    ]


def test_bronze_alone_rebuilds_them(history, home):
    shutil.copytree(history[0].bronze, home.bronze, dirs_exist_ok=True)
    ingest_all(home)
    for query in (ORGANISATIONS, "FROM gold.drug_names ORDER BY ALL"):
        assert sql(home, query) == sql(history[0], query)


def test_an_override_that_says_nothing_is_quarantined(history):
    [row] = sql(history[0], "FROM gold.quarantine")
    assert "write nobody" in row["reason"]


@pytest.mark.parametrize("text", ["zorvexa", "QV 1001", "Zorvatinib hydrochloride"])
def test_a_drug_is_found_by_any_name(history, text):
    with Snapshot(history[0]) as snapshot:
        assert find_drug(snapshot, text)["drug"] == "zorvatinib"


@pytest.mark.parametrize(
    ("text", "cause"), [("Duovex", "combination of metformin and zorvatinib"), ("zorvexxa", "Did you mean ZORVEXA")]
)
def test_a_name_that_is_not_one_drug_says_why(history, text, cause):
    with Snapshot(history[0]) as snapshot, pytest.raises(AssayError, match=cause):
        find_drug(snapshot, text)


def test_identify_shows_every_name_of_a_drug_with_its_method(history, cli):
    rows = json.loads(cli("identify", "Zorvexa", "--json", "--home", history[0].root).out)
    assert {row["name"]: row["method"] for row in rows}["QV-1001"] == "override"
    assert "SMALLCO LLC" in cli("identify", "QUOR", "--home", history[0].root).out


@pytest.mark.parametrize(("options", "code"), [([], 2), (["--company", "NOPE"], 1)])
def test_an_override_without_a_known_target_is_refused(history, cli, options, code):
    assert cli("override", "Smallco", *options, "--reason", "why", "--home", history[0].root).code == code


def test_the_registry_is_not_rebuilt_from_the_same_statements(history, monkeypatch):
    monkeypatch.setattr(registry, "Registry", None)
    with writer(history[0]) as con:
        registry.update(con)
        with pytest.raises(TypeError):
            registry.update(con, "new code")
