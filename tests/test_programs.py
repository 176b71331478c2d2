"""Programs, the dimensions and the questions that they answer, on one fictional store."""

import json
import re
from datetime import date
from pathlib import Path

import pytest
from deal_documents import PLUS, SIGNED
from fixtures import (
    CASH,
    OCF,
    SECURITIES,
    cik_of,
    companyfacts,
    fact,
    file,
    form_13f,
    holding,
    html,
    ingest_all,
    name_of,
    quote,
    sql,
    submission,
)

from assay.model.identifiers import surrogate
from assay.model.settings import SPECIALISTS

DAY = "2026-01-05"
CROWD = ("AAA", "BBB", "CCC", "DDD", "EEE")
CROWDING, BELOW_CASH = re.findall(
    r"```sql\n(.*?)```", (Path(__file__).parents[1] / "docs/drugs/programs.md").read_text(), re.S
)


def study(number, ticker, *arms, posted="2025-06-01", phase="PHASE1", status="RECRUITING", **more):
    """Each arm is its drugs, joined by commas. One that starts with `vs` is the comparator."""
    given = {}
    for arm in arms:
        for drug in arm.removeprefix("vs ").split(", "):
            given.setdefault(drug, []).append(arm)
    protocol = {
        "identificationModule": {"nctId": f"NCT9{number:07}", "briefTitle": more.get("title", "A fictional study")},
        "statusModule": {
            "overallStatus": status,
            "whyStopped": more.get("why"),
            "lastUpdatePostDateStruct": {"date": posted},
        },
        "sponsorCollaboratorsModule": {
            "leadSponsor": {"name": name_of(ticker), "class": "INDUSTRY"},
            "collaborators": [{"name": name} for name in more.get("partners", [])],
        },
        "conditionsModule": {"conditions": [more.get("condition", "Lung Cancer")]},
        "designModule": {"studyType": "INTERVENTIONAL", "phases": [phase]},
        "armsInterventionsModule": {
            "armGroups": [
                {"label": arm, "type": "ACTIVE_COMPARATOR" if arm[:3] == "vs " else "EXPERIMENTAL"} for arm in arms
            ],
            "interventions": [
                {"type": "DRUG", "name": drug, "armGroupLabels": labels, "description": more.get("says", {}).get(drug)}
                for drug, labels in given.items()
            ],
        },
    }
    return file(json.dumps({"protocolSection": protocol, "hasResults": False}))


def filing(ticker, filed, *paragraphs):
    page = "".join(f"<p>{paragraph}</p>" for paragraph in ("FORM 8-K", *paragraphs))
    return file(submission("8-K", cik_of(ticker), filed, filed, ("8-K", html(page)), company=name_of(ticker)))


def finances(ticker, cash):
    sheet = [fact(concept, "2025-09-30", value, "2025-11-01") for concept, value in ((CASH, cash), (SECURITIES, 0))]
    return companyfacts(ticker, *sheet, fact(OCF, "2025-07-01/2025-09-30", -25, "2025-11-01"))


def orange_book(published, holder):
    rows = [
        "Ingredient~DF;Route~Trade_Name~Applicant~Strength~Appl_Type~Appl_No~Product_No~Approval_Date~Type~Applicant_Full_Name",
        f"ZORVAGLIFLOZIN~TABLET;ORAL~ZORVIA~X~5MG~N~900001~001~Mar 5, 2020~RX~{name_of(holder).upper()} INC",
        f"ZORVAGLIFLOZIN~TABLET;ORAL~ZORVAGLIFLOZIN~X~5MG~A~900002~001~Mar 5, 2024~RX~{name_of('CCC').upper()} INC",
    ]
    return file("\n".join(rows), published=published)


@pytest.fixture(scope="module")
def store(new_home):
    home = new_home()
    listed = {n: {"cik_str": int(cik_of(t)), "ticker": t, "title": name_of(t)} for n, t in enumerate(CROWD)}
    ingest_all(
        home,
        file(json.dumps(listed)),
        finances("AAA", 300),
        finances("BBB", 200),
        *(quote(ticker, "2026-01-02", cap) for ticker, cap in (("AAA", 100), ("BBB", 150), ("CCC", 1000))),
        quote("DDD", "2025-07-01", 5000),
        *(file(form_13f(manager, holding("AAA"), holding("BBB"))) for manager in list(SPECIALISTS)[:3]),
        study(
            1,
            "AAA",
            "AA-101",
            "AA-101, pembrolizumab, carboplatin",
            "vs nivolumab",
            title="AA-101, an Anti-PD1 Antibody",
        ),
        study(2, "AAA", "AA-102", says={"AA-102": "PD-1 inhibitor"}),
        study(3, "AAA", "AA-101", posted="2025-09-01", phase="PHASE2", status="TERMINATED", why="Futility"),
        study(4, "AAA", "AA-101", status="TERMINATED", why="Due to toxicity"),
        study(5, "BBB", "BB-201, BMS-999001", title="BB-201 (anti-PD-1) and BMS-999001"),
        study(
            6, "BBB", "BB-202, ZZ-900", "Placebo, ZZ-900", partners=["Zed Labs"], status="TERMINATED", condition="Gout"
        ),
        study(7, "CCC", "CC-301, zorvagliflozin", title="The PD-1 Inhibitor CC-301", status="COMPLETED"),
        study(8, "DDD", "cemiplimab", "vs docetaxel", phase="PHASE3"),
        filing(
            "EEE",
            "2025-10-01",
            "EE-501 is our programmed cell death protein 1 inhibitor. Our Phase 3 trial of EE-501 did not meet its "
            "primary endpoint. The FDA placed EE-501 on clinical hold. Our Phase 1 trial of EE-502 is enrolling.",
        ),
        filing(
            "EEE",
            "2025-12-01",
            "Item 1.01 Entry into a Material Definitive Agreement.",
            SIGNED,
            f"{PLUS}. Each CVR pays $2.00 upon the approval of EE-501. The FDA lifted the clinical hold on EE-501.",
        ),
        orange_book("2025-01-10", "DDD"),
        orange_book("2025-08-10", "BBB"),
    )
    return home


@pytest.fixture
def ask(cli, store):
    return lambda *arguments, day=DAY: json.loads(cli(*arguments, "--json", "--as-of", day, "--home", store.root).out)


def programs(store, day=DAY):
    rows = sql(store, "FROM gold.dim_program", day)
    return {f"{row['ticker']} {row['drug']}": row for row in rows}


def test_a_program_is_no_comparator_backbone_borrowed_drug_or_generic(store):
    assert {name: (row["basis"], row["phase"], row["is_active"]) for name, row in programs(store).items()} == {
        "AAA AA-101": ("trial", "PHASE2", True),
        "AAA AA-102": ("trial", "PHASE1", True),
        "BBB BB-201": ("trial", "PHASE1", True),
        "BBB BB-202": ("trial", "PHASE1", False),
        "BBB zorvagliflozin": ("application", "APPROVED", True),
        "CCC CC-301": ("trial", "PHASE1", None),
        "DDD cemiplimab": ("trial", "PHASE3", True),
        "EEE EE-501": ("filing", "PHASE3", True),
        "EEE EE-502": ("filing", "PHASE1", True),
    }


def test_a_mechanism_is_quoted_or_background_or_unknown(store):
    found = {name: (row["mechanism"], row["mechanism_class"]) for name, row in programs(store).items()}
    assert found["AAA AA-101"] == found["AAA AA-102"] == ("PD-1 inhibitor", "verified")
    assert found["DDD cemiplimab"] == ("PD-1 inhibitor", "background")
    assert found["BBB zorvagliflozin"] == ("SGLT2 inhibitor", "background")
    assert found["BBB BB-202"] == (None, None)


def test_an_earlier_day_has_the_earlier_version_under_the_same_key(store):
    before, now = programs(store, "2025-07-01"), programs(store)
    assert [(rows["AAA AA-101"]["phase"], rows["AAA AA-101"]["valid_from"]) for rows in (before, now)] == [
        ("PHASE1", date(2025, 6, 1)),
        ("PHASE2", date(2025, 9, 1)),
    ]
    assert before["AAA AA-101"]["program_key"] == now["AAA AA-101"]["program_key"]
    assert before.keys() - now.keys() == {"DDD zorvagliflozin"}
    assert now.keys() - before.keys() == {"BBB zorvagliflozin", "EEE EE-501", "EEE EE-502"}


def test_a_trial_has_its_key_and_its_sponsors_company(store):
    rows = sql(store, "SELECT trial_key, ticker FROM gold.dim_trial WHERE nct_id = 'NCT90000008'")
    assert rows == [{"trial_key": surrogate("trial", "NCT90000008"), "ticker": "DDD"}]


@pytest.mark.parametrize(
    ("day", "cap", "since"), [("2025-10-09", 5e9, "2025-07-01"), ("2025-10-10", None, "2025-10-10")]
)
def test_a_cap_off_the_screen_goes_stale_as_the_screens_does(store, day, cap, since):
    rows = sql(store, "SELECT market_cap, valid_from FROM gold.dim_company WHERE ticker = 'DDD'", day)
    assert rows == [{"market_cap": cap, "valid_from": date.fromisoformat(since)}]


def test_crowding_counts_each_company_once_and_agrees_with_its_query(store, ask):
    expected = {"mechanism": "PD-1 inhibitor", "companies": 5, "combined_market_cap": 1.25e9, "caps_unknown": 2}
    assert (
        [{name: row[name] for name in expected} for row in ask("crowding")] == sql(store, CROWDING, DAY) == [expected]
    )
    assert ask("crowding", "--active") == ask("crowding", day="2025-09-30") == []


def test_the_screen_below_cash_agrees_with_its_query(store, ask):
    queried = sql(store, BELOW_CASH, DAY)
    screened = ask("screen", "--tier", 2, "--below-cash", "--sort", "runway")
    assert [{name: row[name] for name in queried[0]} for row in screened] == queried
    assert [row["ticker"] for row in queried] == ["BBB", "AAA"]


@pytest.mark.parametrize(
    ("arguments", "day", "steps", "probability"),
    [
        (["aa101"], DAY, ["stopped_for_futility"], 0.066),
        (["AA-101"], "2025-07-01", ["stopped_for_safety"], 0.338),
        (["EE-501"], "2025-11-01", ["clinical_hold", "missed_primary_endpoint"], 0.298),
        (["EE-501", "--base", 0.41, "--adjust", "cvr"], DAY, ["cvr", "missed_primary_endpoint"], 0.29),
        (["EE-502"], DAY, [], 0.52),
        (["Zorvia"], DAY, [], None),
    ],
)
def test_evidence_adjusts_its_own_program_once(ask, arguments, day, steps, probability):
    [row] = ask("success", *arguments, day=day)
    assert ([step["name"] for step in row["steps"][1:]], row["probability"]) == (steps, probability)
    assert all(step["quote"] and step["citation"] for step in row["steps"][1:])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["crowding"], "1,250.0"),
        (["crowding", "--drugs"], "cemiplimab"),
        (["crowding", "--csv"], "CCC BBB AAA DDD EEE"),
        (["success", "BBB"], "No estimate where it is approved"),
        (["success", "BBB", "--csv"], "it is approved"),
        (["success", "AAA"], "“Futility”"),
    ],
)
def test_tables_and_csv(cli, store, arguments, words):
    assert words in cli(*arguments, "--as-of", DAY, "--home", store.root).out


def test_an_unknown_drug_is_an_error(cli, store):
    finished = cli("success", "QQ-999", "--home", store.root)
    assert (finished.code, "no company has a program called" in finished.err) == (1, True)
