"""The waterfall, its table, and the reasons for which trials stop."""

import json

import pytest

from assay.model.errors import AssayError
from assay.model.settings import Settings
from assay.model.success import Priors
from assay.research.setbacks import why_stopped
from assay.research.success import waterfall


def test_a_what_if_needs_no_store(cli, tmp_path):
    named = ["--adjust", "missed primary endpoint", "--adjust", "CVR", "--adjust", "cvr"]
    [row] = json.loads(cli("success", "--base", 0.41, *named, "--json", "--home", tmp_path).out)
    assert [(step["change"], step["running"]) for step in row["steps"]] == [(0.41, 0.41), (-0.18, 0.23), (0.06, 0.29)]
    assert (row["probability"], row["to_approval"], row["claim_class"]) == (0.29, None, "assumption")


@pytest.mark.parametrize(("oncology", "next_step", "to_approval"), [(False, 0.52, 0.079), (True, 0.488, 0.053)])
def test_the_default_rates_multiply_to_approval(oncology, next_step, to_approval):
    row = waterfall(Priors(), "phase_1", oncology=oncology)
    assert (row["probability"], round(row["to_approval"], 3)) == (next_step, to_approval)


@pytest.mark.parametrize(
    ("base", "name", "clamp", "result"), [(0.1, "stopped_for_safety", 0.05, 0), (0.98, "cvr", -0.04, 1)]
)
def test_the_clamp_is_a_step(base, name, clamp, result):
    last = waterfall(Priors(), base=base, adjust=[name])["steps"][-1]
    assert (last["name"], last["change"], last["running"]) == ("clamp", clamp, result)


@pytest.mark.parametrize(
    "arguments",
    [
        (),
        ("--base", 41),
        ("--base", "nan"),
        ("--phase", 5),
        ("--phase", 2, "--adjust", "luck"),
        ("--phase", 2, "--adjust", "x=6"),
    ],
)
def test_bad_usage_is_refused(cli, tmp_path, arguments):
    assert cli("success", *arguments, "--home", tmp_path).code == 2


def test_an_edit_keeps_the_other_defaults_and_does_not_credit_bio(tmp_path):
    (path := tmp_path / "assay.toml").write_text(
        '[success.base_rates]\nphase_3 = 0.5\n[success.adjustments]\n"Fast Track" = {change = 0.04, source = "memo"}'
    )
    priors = Settings.read(path).success
    row = waterfall(priors, "phase_3", adjust=["fast-track", "cvr"])
    assert (row["probability"], row["later_rates"]) == (0.6, {"filing": 0.906})
    assert row["steps"][0]["source"].startswith("assay.toml")
    assert Priors.model_validate_json(priors.model_dump_json()) == priors


@pytest.mark.parametrize("table", ["base_rates]\nphase_2 = 29", "adjustments]\ncvr = {change = 0.1}"])
def test_a_bad_table_is_refused(tmp_path, table):
    (path := tmp_path / "assay.toml").write_text(f"[success.{table}")
    with pytest.raises(AssayError, match="success"):
        Settings.read(path)


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("Interim analysis showed futility", "stopped_for_futility"),
        ("Lack of efficacy; no safety concerns", "stopped_for_futility"),
        ("Stopped due to liver toxicity", "stopped_for_safety"),
        ("The parent study did not meet its primary endpoint", "missed_primary_endpoint"),
        ("Business decision, not due to safety concerns or lack of efficacy", None),
        ("Strategic reasons. There were no efficacy or safety concerns", None),
        ("Portfolio review. Safety concerns were not a factor", None),
        ("Slow enrolment", None),
    ],
)
def test_why_a_trial_stopped(words, name):
    assert why_stopped(words) == name
