"""ClinicalTrials.gov's captures, each study's versions, and which changes are news."""

import json
from datetime import date
from itertools import permutations

import pandas as pd
import pytest
from fixtures import name_of, parse, parse_all
from study_files import NCT, page, some_fields, study

from assay.model.errors import Unreadable
from assay.model.locator import SYNTHETIC_MARK
from assay.signals.trials import DETECTOR
from assay.signals.trials.versions import trial_changes, trials


def captures(*studies):
    return pd.DataFrame([vars(row) for document in parse_all(page(*studies)) for row in document.studies])


def news(*studies):
    frame = captures(*studies)
    sponsors = pd.DataFrame({"name": [name_of("AAA")], "company_key": ["aaa"]})
    return DETECTOR(trial_changes(frame), trials(frame), sponsors)


@pytest.mark.parametrize("body", [study(), [study()], {"studies": [study()]}, [{"studies": [study()]}]])
def test_a_study_is_a_document_with_pages(body):
    read = parse(json.dumps(body))
    assert (read.document.kind, read.document.valid_from) == ("trial", date(2025, 1, 10))
    assert read.document.own_title == f"{NCT} (ZENITH), ClinicalTrials.gov 2025-01-10"
    assert read.document.source_url == f"https://clinicaltrials.gov/study/{NCT}"
    assert [p.printed_page for p in read.passages] == ["Summary", "Arms and interventions", "Endpoints", "Eligibility"]
    assert "ECOG <2" in read.passages[3].text
    assert [(row.name, row.arm) for row in read.study_interventions] == [("Ormafenib", "Old"), ("Zelvatinib", "New")]


def test_a_synthetic_study_has_no_address():
    read = parse(json.dumps({"note": SYNTHETIC_MARK} | study()))
    assert (read.studies[0].claim_class, read.document.source_url) == ("synthetic", None)


def test_an_empty_page_has_no_study():
    assert parse_all(page()) == []


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (study(nct_id="12"), "not an NCT number"),
        (study(completes="2027-13"), "not a date"),
        (study(enrolled="many"), "enrollment is of another type"),
        (study(status="PAUSED"), "new value 'PAUSED'"),
        (study(posted="2099-01-01"), "in the future"),
        (study(primaryCompletionDateStruct="2027-03"), "primary_completion_date is of another type"),
    ],
)
def test_a_bad_study_is_quarantined_or_alone_refused(bad, cause):
    *good, last = parse_all(page(study(), study(), bad))
    assert [len(each.studies) for each in (*good, last)] == [1, 1, 0]
    assert cause in last.quarantined[0].reason
    with pytest.raises(Unreadable, match=cause):
        parse(json.dumps(bad))


def test_posted_results_keep_their_groups_and_analyses():
    outcome = {
        "title": "Overall survival",
        "paramType": "MEDIAN",
        "unitOfMeasure": "Months",
        "groups": [{"id": "OG000", "title": "New"}, {"id": "OG001", "title": "Old"}],
        "denoms": [{"units": "Participants", "counts": [{"groupId": "OG001", "value": "150"}]}],
        "classes": [
            {
                "categories": [
                    {"measurements": [{"groupId": "OG001", "value": "11.2"}, {"groupId": "OG000", "value": "NA"}]}
                ]
            }
        ],
        "analyses": [{"groupIds": ["OG000", "OG001"], "pValue": "<0.001", "paramType": "HR", "paramValue": "0.62"}],
    }
    read = parse(json.dumps(study() | {"resultsSection": {"outcomeMeasuresModule": {"outcomeMeasures": [outcome]}}}))
    assert [(row.arm, row.value, row.participants, row.p_value) for row in read.study_results] == [
        ("Old", 11.2, 150, None),
        ("New", None, None, None),
        ("New\nOld", 0.62, None, "<0.001"),
    ]
    assert all(row.line in read.passages[-1].text and row.locator == "doc#p5" for row in read.study_results)


@pytest.mark.parametrize(
    ("later", "kinds"),
    [
        (study("2025-06-01"), []),
        (study("2025-06-01", "2027-03-21"), []),
        (study("2025-06-01", "2027"), []),
        (study("2025-06-01", "2027-09"), ["trial_slip"]),
        (study("2025-06-01", "2026-12-01"), ["trial_date"]),
        (study("2025-06-01", enrolled=0), ["trial_enrollment"]),
        (study("2025-06-01", status="TERMINATED"), ["trial_termination"]),
        (study("2025-06-01", resultsFirstPostDateStruct={"date": "2025-06-01"}), ["trial_results"]),
        (some_fields("2025-06-01"), []),
        (some_fields("2025-06-01", overallStatus="COMPLETED"), ["trial_status"]),
        (some_fields(overallStatus="NOT_YET_RECRUITING"), []),
    ],
)
def test_only_a_real_change_is_news(later, kinds):
    assert list(news(study(), later).kind) == kinds


def test_news_says_why_and_whose():
    [known] = news(study(), study("2025-06-01", status="TERMINATED", whyStopped="Futility.")).itertuples()
    assert (known.company_key, known.summary) == ("aaa", f"{NCT} (ZENITH, phase 3) was terminated: “Futility”.")
    [unknown] = news(study(ticker="ZZZ"), study("2025-06-01", "2028-03", ticker="ZZZ")).itertuples()
    assert unknown.company_key is None
    assert unknown.summary.startswith(name_of("ZZZ"))
    assert unknown.summary.endswith("12 months later.")


def test_a_field_is_compared_with_the_last_capture_that_had_it():
    frame = captures(study(), some_fields("2025-03-01", overallStatus="RECRUITING"), study("2025-06-01", enrolled=420))
    [change] = trial_changes(frame).itertuples()
    assert (change.old, change.new, change.before_locator, change.locator) == ("300", "420", "doc-1#p1", "doc-3#p1")
    assert trials(frame)[["doc_id", "enrollment"]].values.tolist() == [["doc-1", 300], ["doc-1", 300], ["doc-3", 420]]


def test_captures_of_one_day_resolve_alike_in_any_order():
    frame = captures(study(), study(enrolled=301), some_fields("2025-01-10", overallStatus="COMPLETED"))
    for order in permutations(range(3)):
        shuffled = frame.iloc[list(order)]
        assert trials(shuffled)[["status", "enrollment"]].values.tolist() == [["RECRUITING", 301]]
        assert trial_changes(shuffled).empty


def test_a_reason_for_stopping_goes_with_its_status():
    frame = captures(
        study(status="SUSPENDED", whyStopped="A hold"), some_fields("2025-06-01", overallStatus="RECRUITING")
    )
    assert list(trials(frame).why_stopped) == ["A hold", None]
