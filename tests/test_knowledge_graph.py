"""`assay graph` and `assay diligence`, on a store of fictional companies."""

import json
import re

import deal_documents
import duckdb
import fixtures
import pytest
from fixtures import cik_of, file, ingest_all, name_of, sql
from reports import article, pubmed

from assay.model.settings import Settings
from assay.platform.dbt_project import code_hash
from assay.signals.derivations import derivations
from assay.store import warehouse

DAY = "2025-07-01"
OURS, RIVALS, APART = "NCT09000001", "NCT09000002", "NCT09000003"


def study(nct_id, ticker, drug, condition, acronym, posted="2025-01-10", status="RECRUITING", partners=()):
    protocol = {
        "identificationModule": {"nctId": nct_id, "briefTitle": f"A Study of {drug} ({acronym}-7)", "acronym": acronym},
        "statusModule": {
            "overallStatus": status,
            "primaryCompletionDateStruct": {"date": "2025-08-15", "type": "ESTIMATED"},
            "lastUpdatePostDateStruct": {"date": posted},
        },
        "sponsorCollaboratorsModule": {
            "leadSponsor": {"name": name_of(ticker), "class": "INDUSTRY"},
            "collaborators": [{"name": name} for name in partners],
        },
        "conditionsModule": {"conditions": [condition]},
        "designModule": {"studyType": "INTERVENTIONAL", "phases": ["PHASE3"]},
        "armsInterventionsModule": {
            "armGroups": [{"label": drug, "type": "EXPERIMENTAL", "interventionNames": [f"Drug: {drug}"]}],
            "interventions": [{"type": "DRUG", "name": drug, "armGroupLabels": [drug]}],
        },
    }
    return file(json.dumps({"protocolSection": protocol, "hasResults": False}))


@pytest.fixture(scope="module")
def store(new_home):
    """ACME and BETA each have a PARP inhibitor. GAMA has nothing in common with them."""
    listed = [{"cik_str": int(cik_of(t)), "ticker": t, "title": name_of(t)} for t in ("ACME", "BETA", "GAMA")]
    merger = deal_documents.report(deal_documents.SIGNED, deal_documents.CASH).replace(
        "Quill Therapeutics", name_of("BETA")
    )
    page = fixtures.html("".join(f"<p>{line}</p>" for line in merger.splitlines()))
    rivals = RIVALS, "BETA", "Betaparib", "Breast Neoplasms", "SUMMIT"
    ingest_all(
        home := new_home(),
        file(json.dumps(dict(enumerate(listed)))),
        study(OURS, "ACME", "Acmeparib", "Carcinoma, Non-Small-Cell Lung", "PEAK", partners=["Far University"]),
        study(*rivals),
        study(*rivals, posted="2025-06-01", status="TERMINATED"),
        study(APART, "GAMA", "Gamatug", "Asthma", "BETA"),
        study(APART, "GAMA", "Gamatug", "Asthma", "BETA", posted="2025-06-01", status="TERMINATED"),
        file(pubmed(article(1, "At the data cutoff of January 15, 2025, the ORR was 45%.", trial=OURS))),
        file(pubmed(article(2, "At the data cutoff of March 15, 2025, the ORR was 41%.", trial=OURS))),
        file(page, ticker="BETA", form="8-K", published="2025-05-05"),
        file("ticker,shares\nACME,100\n"),
    )
    return home


@pytest.fixture
def ask(store, cli):
    def call(*arguments, as_of=DAY, home=store):
        return cli(*arguments, "--home", home.root, "--as-of", as_of)

    return call


def answer(finished):
    assert finished.code == 0, finished.err
    return json.loads(finished.out)


def test_the_export_has_every_kind_and_a_citation_for_each_edge(ask, store):
    graph = answer(ask("graph", "--json"))
    assert len({node["kind"] for node in graph["nodes"]}) == 8
    assert {edge[end] for edge in graph["edges"] for end in ("subject_id", "object_id")} == {
        node["id"] for node in graph["nodes"]
    }
    assert {(edge["citation"], edge["claim_class"]) for edge in graph["edges"] if not edge["locator"]} == {
        ("Assay's own lists, not a document", "background")
    }
    [later] = [edge for edge in graph["edges"] if edge["predicate"] == "supersedes"]
    assert "41%" in later["quote"] and later["object_name"].endswith("superseded")
    assert sql(store, "FROM quarantine.triples") == []
    assert re.search(r"company +sponsors +trial +3", ask("graph").out)


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("acme", "Acme Fictional Bio (ACME): company"),
        ("company:BETA", "Beta Fictional Bio (BETA): company"),
        ("Acme Fict", "Acme Fictional Bio (ACME): company"),
        ("far university", "Far University: company"),
        ("ACMEPARIB", "acmeparib: drug"),
        ("nct09000001", f"PEAK ({OURS}): trial"),
        ("peak", f"PEAK ({OURS}): trial"),
        ("Peak 7", f"PEAK ({OURS}): trial"),
        ("PARP", "PARP: target"),
        ("parp inhibitor", "PARP inhibitor: mechanism"),
        ("non-small cell lung cancer", "NSCLC: indication"),
    ],
)
def test_a_node_is_found_by_any_name(ask, name, shown):
    assert ask("graph", name).out.startswith(shown)


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["BETA"], 1, f"trial:{APART}"),
        (["acmeparb"], 1, "Did you mean"),
        (["'; --"], 1, "has no edge"),
        ([""], 1, "has no edge"),
        (["--to", "ACME"], 2, "need a NAME"),
        (["ACME", "--kind", "planet"], 2, "--kind is one of"),
    ],
)
def test_a_question_that_cannot_be_answered_says_why(ask, arguments, code, message):
    finished = ask("graph", *arguments)
    assert (finished.code, finished.out) == (code, "")
    assert message in finished.err


def test_a_kind_keeps_the_nodes_on_the_way(ask):
    nodes = answer(ask("graph", "acmeparib", "--depth", 2, "--kind", "drug", "--json"))["nodes"]
    assert [node["depth"] for node in nodes] == [0, 1, 2]
    assert nodes[-1]["name"] == "betaparib"


def test_a_path_is_the_shortest_and_its_absence_is_said(ask):
    paths = answer(ask("graph", "ACME", "--to", "company:BETA", "--json"))["paths"]
    assert sorted(path[1]["predicate"] for path in paths) == ["acts_on", "has_mechanism"]
    assert {len(path) for path in paths} == {4}
    assert ask("graph", "ACME", "--to", "company:BETA", "--depth", 3).out.startswith("No path within 3 hops")
    assert answer(ask("graph", "ACME", "--to", "GAMA", "--json"))["status"] == "not_found"


def test_nothing_is_in_the_graph_before_its_source(ask):
    kinds = {node["kind"] for node in answer(ask("graph", "--json", as_of="2025-02-01"))["nodes"]}
    assert "trial" in kinds and not kinds & {"deal", "evidence"}
    assert "has no edge" in ask("graph", "ACME", as_of="2025-01-09").err
    assert answer(ask("diligence", "--json", as_of="2025-05-04")) == []


def test_a_rivals_events_reach_a_holding_with_their_path_and_factors(ask):
    rows = answer(ask("diligence", "--json"))
    assert sorted((row["kind"], row["connection"]) for row in rows) == [
        ("deal", "a company with the same mechanism"),
        ("result", "its trial"),
        ("trial_termination", "a trial of the same mechanism"),
    ]
    [stopped] = [row for row in rows if row["kind"] == "trial_termination"]
    assert [edge["predicate"] for edge in stopped["path"]] == ["develops", "has_mechanism", "has_mechanism", "tests"]
    assert all(edge["citation"] for row in rows for edge in [row, *row["path"]])
    factors = "freshness", "mechanism_neighbours", "ownership_tier", "catalysts_in_90_days"
    assert [stopped[name] for name in factors] == [0.5, 1, None, 1]
    assert stopped["priority"] == pytest.approx(stopped["materiality"] * 0.6 * 0.5 * (1 + 1 / 5 + 0 + 1) / 4, abs=1e-4)


def test_the_queue_gives_no_advice(ask):
    shown = ask("diligence").out
    assert "ownership tier unknown" in shown
    assert not re.search(r"(?i)\b(buy|sell|hold|trim|bullish|bearish|recommend)\b", shown)
    assert "betaparib has mechanism PARP inhibitor" in ask("diligence", "--csv").out


def test_the_queue_is_only_for_holdings(ask, empty_home):
    assert "assay import holdings.csv" in ask("diligence", home=empty_home).err
    assert "GAMA is not among the holdings" in ask("diligence", "GAMA").err


def test_an_edge_whose_quote_has_gone_is_withheld(ask, store, new_home):
    with duckdb.connect((home := new_home(store)).snapshot) as con:
        con.execute("UPDATE silver.triples SET quote = 'no such words' WHERE predicate = 'sponsors'")
    finished = ask("graph", "ACME", home=home)
    assert (finished.code, finished.out) == (1, "")
    assert "withheld" in finished.err


def test_a_faulty_edge_awaits_a_person_and_stops_no_run(ask, store, new_home):
    with fixtures.writer(home := new_home(store)) as con:
        con.execute(
            """UPDATE silver.study_terms SET locator = doc_id || '#p99', recorded_from = recorded_from - to_seconds(1)
               WHERE term = 'Far University'"""
        )
        derivations(Settings(), code_hash())["triples"].update(con)
        warehouse.publish(con, home, Settings(), "test", code_hash())
    [item] = [item for item in answer(ask("audit", "--json", home=home)) if item["kind"] == "edge"]
    assert (item["subject"], item["rule"]) == ("Far University collaborates_on PEAK", "unverified")
    assert "Far University" not in ask("graph", OURS, home=home).out


def test_a_price_does_not_regenerate_the_graph(store, new_home):
    home, computed = new_home(store), "SELECT fingerprint FROM store.computed WHERE name = 'triples'"
    with fixtures.writer(home) as con:
        [before] = con.execute(computed).fetchall()
    ingest_all(home, fixtures.quote("ACME", "2025-06-30", cap=100), publish=False)
    with fixtures.writer(home) as con:
        assert con.execute(computed).fetchall() == [before]
