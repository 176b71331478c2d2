"""Evidence order and comparison. No real trial in the corpus has two reports, so these are fictional."""

import json
from datetime import date
from itertools import permutations
from types import SimpleNamespace

import pandas as pd
import pytest
from fixtures import file, html, ingest_all, sql
from reports import article, pubmed, study

from assay.model.results import Result
from assay.research import assets, head_to_head
from assay.research.head_to_head import Arm, judged
from assay.search.filters import Filters
from assay.search.searcher import Searcher
from assay.signals.results.order import verdicts
from assay.signals.results.reports import results
from assay.store.snapshot import Snapshot

TESTED, CONTROL = "EXPERIMENTAL", "ACTIVE_COMPARATOR"


def report(name, kind, published, cut=None, follow_up=None):
    given = {"evidence_id": name, "doc_id": name, "source_kind": kind, "data_cut": cut, "follow_up_months": follow_up}
    return Result.model_construct(**given, published_on=date.fromisoformat(published), assessor=None)


@pytest.mark.parametrize(
    ("stands", "falls"),
    [
        (("press release", "2025-04-01", "2025-03-01"), ("paper", "2025-09-01", "2024-09-01")),
        (("paper", "2025-04-01", "2025-03-01"), ("poster", "2025-09-01", "2025-03-01")),
        (("paper", "2025-04-01", "2025-03"), ("abstract", "2025-09-01", "2025-03-15")),
        (("poster", "2025-04-01", None, 24.0), ("paper", "2025-09-01", None, 12.0)),
        (("paper", "2025-04-01", None, 14.6), ("poster", "2025-09-01", None, 15.0)),
        (("press release", "2025-09-01", "2025-08-01"), ("paper", "2025-04-01")),
        (("paper", "2025-09-01"), ("press release", "2025-04-01", "2025-03-01")),
        (("poster", "2025-04-01", "2025-03-01"), ("poster", "2025-09-01")),
        (("press release", "2025-09-01"), ("press release", "2025-04-01")),
    ],
)
def test_a_later_cut_stands_and_then_the_stronger_source(stands, falls):
    for reports in permutations([report("stands", *stands), report("falls", *falls)]):
        by = {
            each.doc_id: best and best.doc_id
            for each, (_, best, _) in zip(reports, verdicts(list(reports)), strict=True)
        }
        assert by == {"stands": None, "falls": "stands"}


def read(*paragraphs, form="EX-99.1"):
    day = pd.Timestamp("2025-06-01")
    text = SimpleNamespace(doc_id="d", kind="document", form=form, valid_from=day, claim_class="verified")
    texts = pd.DataFrame([vars(text) | dict.fromkeys(["own_title", "publication_types", "nct_ids"])])
    pages = pd.DataFrame([{"doc_id": "d", "page_no": 1, "printed_page": None, "text": "\n".join(paragraphs)}])
    known = {"nct_id": "NCT09000001", "acronym": "ZENITH", "title": "A Study", "sponsor": "Zorva Therapeutics"}
    profiles = pd.DataFrame([known | dict.fromkeys(["conditions", "measures", "arms", "spellings"])])
    found = results(texts, pages, profiles).fillna("")
    return [" ".join(filter(None, [r.nct_id[-1], r.printed, r.cohort, r.data_cut])) for r in found.itertuples()]


@pytest.mark.parametrize(
    ("paragraphs", "expected"),
    [
        (["Zorva reports on the ZENITH trial.", "ORR was 45%."], ["1 45%"]),
        (["Another firm reports on its ZENITH trial.", "ORR was 45%."], []),
        (["Zorva reports on the ZENITH-2 trial.", "ORR was 45%."], []),
        (["Zorva runs the ZENITH trial.", "It also runs the APEX trial.", "ORR was 45%."], []),
        (["Zorva runs the ZENITH trial. ORR was 45%.", "In the APEX trial, ORR was 20%."], ["1 45%"]),
        (["Zorva runs ZENITH and APEX (NCT09000002).", "In APEX, ORR was 20%."], ["2 20%"]),
        (["Zorva reports on ZENITH. Cohort B had 40 patients. ORR was 45%."], ["1 45% cohort b"]),
        (["Zorva reports on the ZENITH trial. ORR was 45%. ORR was 60%."], []),
        (["Zorva reports on the ZENITH trial.", "About Lung Cancer", "Median OS was 9 months."], []),
        (["The data cutoff was May 1, 2025.", "In Zorva's ZENITH trial, ORR was 45%."], ["1 45% 2025-05-01"]),
    ],
)
def test_a_result_needs_one_identifiable_trial(paragraphs, expected):
    assert read(*paragraphs) == expected


def test_a_note_that_is_no_report_has_no_results():
    assert read("In Zorva's ZENITH trial, ORR was 45%.", form=None) == []
    assert read("Poster #12.", "In Zorva's ZENITH trial, ORR was 45%.", form=None) == ["1 45%"]


@pytest.mark.parametrize(
    ("allocation", "arms", "expected"),
    [
        ("RANDOMIZED", [("One", TESTED, "a"), ("Two", CONTROL, "b")], True),
        ("RANDOMIZED", [("One", TESTED, "ac"), ("Two", TESTED, "bc")], True),
        ("RANDOMIZED", [("One", TESTED, "ab"), ("Two", TESTED, "a"), ("Three", CONTROL, "b")], True),
        ("RANDOMIZED", [("One", TESTED, "ab"), ("Two", CONTROL, "b")], False),
        ("RANDOMIZED", [("Part 1", TESTED, "a"), ("Part 2", CONTROL, "b")], False),
        ("NON_RANDOMIZED", [("One", TESTED, "ac"), ("Two", TESTED, "bc")], False),
        ("NA", [("One", TESTED, "ab")], False),
        ("RANDOMIZED", [], False),
    ],
)
def test_head_to_head_needs_each_drug_without_the_other_in_a_comparison(allocation, arms, expected):
    trial = {"title": "A Study", "official_title": None, "study_type": "INTERVENTIONAL", "allocation": allocation}
    listed = [Arm(label, kind, frozenset(given)) for label, kind, given in arms]
    assert bool(judged(trial, listed, frozenset("a"), frozenset("b"))[0]) == expected


@pytest.fixture(scope="module")
def store(new_home):
    home = new_home()
    versus = {"Zorvatinib": (TESTED, "Zorvatinib"), "Docetaxel": (CONTROL, "Docetaxel")}
    combined = {"Both": (TESTED, "Quilomab", "Docetaxel")}
    notice = '<CommentsCorrections RefType="RetractionOf"><PMID>3</PMID></CommentsCorrections>'
    paper = article(1, "At the data cutoff of September 1, 2024, the response rate was 41% with zorvatinib.")
    release = html(
        "<p>Zorva today announced updated results of the ZENITH trial of zorvatinib.</p>"
        "<p>As of the March 1, 2025 data cutoff, ORR was 48%. Among patients with brain metastases, ORR was 30%.</p>"
    )
    poster = "Poster #12.\n\nZorvatinib in the ZENITH trial.\n\nAt the data cutoff of 1 September 2024, ORR was 40%."
    ingest_all(
        home,
        file(release, published="2025-04-01"),
        file(poster, published="2024-12-01"),
        file(pubmed(paper)),
        file(pubmed(paper, article(3, "ORR was 70%.", "NCT09000002", "2025 Mar 1", "Quilomab with docetaxel"))),
        file(pubmed(article(4, "Withdrawn.", None, "2025 Aug 1", "Retraction", "Retraction of Publication", notice))),
        file(study(1, "Zorvatinib in Previously Treated NSCLC", versus, "ORR per RECIST 1.1 by BICR", "ZENITH")),
        file(
            study(
                2,
                "First-Line Quilomab",
                combined,
                "Objective Response Rate by Investigator",
                allocation="NA",
                condition="Carcinoma, Non-Small-Cell Lung",
                posted={"Both": "55.0"},
            )
        ),
    )
    return home


def standing(home, nct_id, as_of=None):
    query = f"SELECT estimate, status FROM gold.evidence WHERE nct_id = '{nct_id}' AND cohort IS NULL ORDER BY 1"
    return [tuple(row.values()) for row in sql(home, query, as_of)]


def test_superseded_evidence_stays_and_is_marked_from_the_day_on_which_it_was(store):
    assert standing(store, "NCT09000001", "2025-01-01") == [(40, "standing")]
    assert standing(store, "NCT09000001") == [(40, "superseded"), (41, "superseded"), (48, "standing")]
    assert sql(store, "SELECT status FROM gold.evidence WHERE cohort = 'brain metastases'") == [{"status": "standing"}]


def test_a_retraction_restores_what_the_paper_outranked(store):
    assert standing(store, "NCT09000002", "2025-07-01") == [(55, "superseded"), (70, "standing")]
    assert standing(store, "NCT09000002") == [(55, "standing"), (70, "retracted")]


def test_search_marks_a_superseded_page_and_ranks_it_lower(store):
    with Snapshot(store) as snapshot:
        hits = Searcher(snapshot).search("poster ORR cutoff", Filters(trials=["NCT09000001"]), stage="lexical").hits
        by_drug = Searcher(snapshot).search("minimum age", Filters(drugs=["quilomab"]), stage="lexical").hits
    marks = {
        value: (n, hit["superseded"])
        for n, hit in enumerate(hits)
        for value in ("40%", "48%")
        if value in hit["snippet"]
    }
    assert marks["48%"] < marks["40%"]
    assert (marks["48%"][1], marks["40%"][1]) == (False, True)
    assert by_drug[0]["printed_page"] == "Eligibility"


def test_compare_names_the_rows_that_are_not_comparable(store, cli):
    found = json.loads(
        cli(
            "compare",
            "zorvatinib",
            "quilomab",
            "--indication",
            "non-small cell lung cancer",
            "--json",
            "--home",
            store.root,
        ).out
    )
    shown = [(r["drug"].lower(), r["line"], r["estimate"], r["assessor"], r["maturity"]) for r in found["rows"]]
    assert shown == [("quilomab", "1L", 55, "investigator", "interim"), ("zorvatinib", "2L+", 48, "central", "interim")]
    assert {warning["kind"] for warning in found["warnings"]} == {"line", "endpoint definition", "design"}
    assert (found["head_to_head"]["status"], len(found["head_to_head"]["queries"])) == ("not_found", 3)


@pytest.mark.parametrize(
    ("filters", "count"),
    [
        ({"indication": "small cell lung cancer"}, 0),
        ({"indication": "lung cancer"}, 4),
        ({"line": "first"}, 2),
        ({"endpoint": "os"}, 0),
    ],
)
def test_compare_filters(store, filters, count):
    with Snapshot(store) as snapshot:
        assert len(assets.compare(snapshot, **filters)["rows"]) == count


@pytest.mark.parametrize(
    ("drug", "as_of", "status"),
    [
        ("zorvatinib", None, "found"),
        ("quilomab", None, "not_found"),
        ("nonesuch", None, "not_covered"),
        ("zorvatinib", date(2024, 1, 1), "not_covered"),
    ],
)
def test_head_to_head_or_an_explicit_negative(store, drug, as_of, status):
    with Snapshot(store, as_of) as snapshot:
        answer = assets.compare(snapshot, [drug, "docetaxel"])["head_to_head"]
        assert answer["status"] == status
        if status != "found":
            assert head_to_head.record(snapshot, answer)[0].status == status
