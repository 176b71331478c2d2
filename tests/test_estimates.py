"""Fitted estimates, on fictional trials whose outcomes are planted."""

import json
import re

import numpy as np
import pytest
from fixtures import file, ingest_all, quote
from reports import study
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import LinearSVC
from study_files import page

import assay

ORR = "Objective response rate per RECIST 1.1 by blinded independent central review"
FIRST, SECOND = (f"ORR, {line}, RECIST 1.1, central, rate in percent" for line in ("1L", "2L+"))
SPONSORS = ["Janssen Biotech", "Actelion", *(f"{name} Therapeutics" for name in ("Ax", "Bex", "Cyr", "Dov", "Elm"))]
CANCERS = ["Melanoma", "NSCLC", "Breast Cancer", "Gastric Cancer", "Ovarian Cancer", "Prostate Cancer"]
ONE_ARM = {"Zorvatinib": ("EXPERIMENTAL", "Zorvatinib")}


def trial(number, rates, sponsor="Ax Therapeutics", line="First-line", phase=2, status="COMPLETED", **more):
    arms, measure = more.pop("arms", ONE_ARM), more.pop("measure", ORR)
    posted = dict(zip(arms, map(str, rates), strict=False))
    record = json.loads(study(0, f"{line} treatment", arms, measure, posted=posted, **more))
    protocol = record["protocolSection"]
    protocol["identificationModule"]["nctId"] = f"NCT09{number:06}"
    protocol["sponsorCollaboratorsModule"]["leadSponsor"]["name"] = sponsor
    protocol["designModule"]["phases"] = [f"PHASE{phase}"]
    protocol["statusModule"] = {
        "overallStatus": status,
        "lastUpdatePostDateStruct": {"date": "2025-06-02" if number in range(10, 28) else "2025-01-06"},
        "primaryCompletionDateStruct": {"date": "2026-06" if number == 104 else "2024-06", "type": "ACTUAL"},
    }
    return record


@pytest.fixture(scope="module")
def store(new_home):
    """In the first line, Phase 3 succeeds. In the second, each sponsor has its own cancer and its own luck."""
    two_arms = {name: ("EXPERIMENTAL", name) for name in ("Zorvatinib", "Ormafenib")}
    trials = [
        *(trial(n, [60 if n % 2 else 20], SPONSORS[n % 7], phase=2 + n % 2) for n in range(28)),
        trial(100, [10, 55], phase=3, arms=two_arms),
        trial(101, [], phase=3, status="RECRUITING"),
        trial(102, [], condition="Melanoma", status="RECRUITING"),
        trial(103, [], status="TERMINATED"),
        trial(104, [90]),
        trial(105, [], line="Second-line", status="RECRUITING"),
        trial(106, [50], line="Open"),
        trial(107, [50], measure="Objective response rate per RECIST 1.1 by investigator"),
        trial(108, [50], line="Maintenance", measure="Objective response rate"),
        trial(109, [70], line="Maintenance", measure="PASI 75 at week 16", condition="Psoriasis"),
        *(
            trial(200 + 6 * repeat + n, [rate], SPONSORS[1 + n], "Second-line", condition=CANCERS[n])
            for n, rate in enumerate([80, 60, 20, 60, 20, 20])
            for repeat in range(5)
        ),
    ]
    ingest_all(home := new_home(), file(page(*trials)), quote("JNJ", "2025-01-02", cap=1000))
    return home


@pytest.fixture
def reader(store):
    with assay.open(store.root) as opened:
        yield opened


def test_a_planted_effect_is_found_and_carried_to_the_trials_that_await_a_result(reader):
    fit = reader.estimate(pool=FIRST, at_least=40)
    scores = fit["validation"]
    assert (scores["trials"], scores["successes"], scores["auc"], scores["beats_base_rate"]) == (29, 15, 1, True)
    late, early = fit["estimates"]
    assert (late["nct_id"], early["nct_id"]) == ("NCT09000101", "NCT09000102")
    assert late["probability"] > 0.7 > 0.3 > early["probability"]
    assert (late["unseen"], early["unseen"], late["claim_class"]) == ([], ["indication=melanoma"], "assumption")
    assert fit["left_out"] == {"NCT09000103": "it stopped without a result", "NCT09000104": "its result is interim"}


@pytest.mark.parametrize(("bar", "best"), [({"at_least": 55}, 55), ({"at_most": 20}, 10)])
def test_a_trial_counts_once_by_its_best_arm_and_is_cited(reader, bar, best):
    [row] = [row for row in reader.estimate(pool=FIRST, **bar)["trials"] if row["nct_id"] == "NCT09000100"]
    assert (row["estimate"], row["success"]) == (best, True)
    assert reader.verify_quote(row["quote"], row["locator"])


def test_a_parent_and_its_subsidiaries_share_a_fold(reader):
    fit = reader.estimate(pool=FIRST, at_least=40)
    folds = [{row["fold"] for row in fit["trials"] if row["sponsor"] in names} for names in (SPONSORS[:2], SPONSORS)]
    assert (fit["validation"]["sponsors"], len(folds[0]), len(folds[1])) == (6, 1, 5)


def test_knowing_the_sponsor_gives_no_skill(reader):
    """With a sponsor on both sides of a fold, its nearest neighbour would always be right."""
    memory = KNeighborsClassifier(1)
    scores = reader.estimate(memory, pool=SECOND, at_least=40)["validation"]
    assert scores["brier"] > 0.1
    assert (scores["beats_base_rate"], hasattr(memory, "classes_")) == (False, False)


class Constant:
    def __init__(self, chances=(0.75, 0.25)):
        self.chances = chances

    def fit(self, features, successes):
        print("loading weights")

    def predict_proba(self, features):
        return np.tile(self.chances, (len(features), 1))


def test_no_constant_beats_the_base_rate(reader):
    scores = reader.estimate(Constant((0.5, 0.5)), pool=SECOND, at_least=40)["validation"]
    assert (scores["brier"], scores["base_rate_brier"], scores["beats_base_rate"]) == (0.25, 0.25, False)


@pytest.mark.parametrize(
    ("choices", "says"),
    [
        ({"pool": None}, rf"differ are never pooled(?s:.*)--pool NAME.*\n +30  {re.escape(SECOND)}\n +29  {FIRST}"),
        ({"pool": None, "line": "1L"}, "differ are never pooled(?s:.*)1L, RECIST 1.1, investigator"),
        ({"pool": FIRST.replace("1L", "unknown line of therapy")}, "is unknown are never pooled"),
        ({"pool": None, "line": "maintenance"}, "is unknown are never(?s:.*)unknown criteria of response, unknown ass"),
        ({"pool": "ORR"}, "no results are in a pool called 'ORR'"),
        ({"endpoint": "OS"}, "no trial that passes these filters"),
        ({"pool": None, "indication": "psoriasis"}, r"too little to fit on PASI 75.*trials 1 \(needs 20\), sponsors 1"),
        ({"at_least": 5}, r"failures 0 \(needs 5\)"),
        ({"pool": SECOND, "at_least": 70}, "too few sponsors differ"),
        ({"at_most": 40}, "one number"),
        ({"at_least": float("nan")}, "one number"),
        ({"estimator": LinearSVC()}, "needs fit and predict_proba"),
        ({"estimator": KNeighborsClassifier(99)}, "the estimator failed: ValueError"),
        ({"estimator": Constant((-1, 2))}, "two chances from 0 to 1"),
    ],
)
def test_refusals(reader, choices, says):
    with pytest.raises(assay.AssayError, match=says):
        reader.estimate(**{"pool": FIRST, "at_least": 40} | choices)


@pytest.mark.parametrize(
    ("when", "says"), [(("--as-of", "2025-03-01"), "trials 11 (needs 20)"), (("--known-at", "2020-01-01"), "no trial")]
)
def test_later_results_are_not_fitted(cli, store, when, says):
    code, _, err = cli("estimate", "--pool", FIRST, "--at-least", 40, *when, "--home", store.root)
    assert (code, says in err) == (1, True)


def test_the_command_takes_any_estimator_by_name(cli, store):
    command = ["estimate", "--pool", FIRST, "--at-least", 40, "--home", store.root, "--estimator"]
    fit = json.loads(cli(*command, f"{__name__}:Constant", "--json").out)
    assert ([row["probability"] for row in fit["estimates"]], fit["validation"]["auc"]) == ([0.25, 0.25], 0.5)
    table = cli(*command, f"{__name__}:Constant").out
    assert all(words in table for words in ("not shown to beat the base rate", "not verified", "NCT09000101"))
    assert cli(*command, "absent:Classifier").code == 2
