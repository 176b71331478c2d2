"""Training on outcomes, and the backtest, on a planted market."""

import json
from datetime import timedelta

import numpy as np
import pandas as pd
import pytest
from fixtures import ingest, sql, writer
from lxml import html
from planted import market
from sklearn.metrics import brier_score_loss, roc_auc_score

import assay
from assay.checks import inspect_all
from assay.research.explain import leaves
from assay.signals.scores import backtest, cards
from assay.signals.scores.skill import Resampled, interval
from assay.store.snapshot import Snapshot

MIDWAY, END = "2022-08-31", "2025-03-31"
VIEWS = ("semper_maior_metrics", "past_years", "outcomes", "model_cards", "scores")


def past(home):
    days = ("2020-06-30", "2021-11-15", MIDWAY)
    # Names ignore valid time.
    query = "SELECT COLUMNS(lambda name: name <> 'company') FROM gold.{} ORDER BY ALL"
    return {(view, day): sql(home, query.format(view), day) for view in VIEWS for day in days}


@pytest.fixture(scope="module")
def grown(new_home):
    """A store that has had later documents added, and what it said of the past before that."""
    ingest(home := new_home(), *market(MIDWAY), scores=True)
    before = past(home)
    ingest(home, *market(END, after=MIDWAY), scores=True)
    return home, before


@pytest.fixture(scope="module")
def store(grown):
    return grown[0]


@pytest.fixture(scope="module")
def results(store):
    with assay.open(store.root, END) as reader:
        return {(row["outcome"], row["model"]): row for row in reader.backtest()}


def test_later_documents_change_no_past_feature_label_fit_or_score(grown):
    home, before = grown
    assert {row["basis"] for row in before["scores", MIDWAY]} == {"real"}
    assert past(home) == before


def test_the_store_passes_its_checks(store):
    with Snapshot(store) as snapshot:
        assert [failure for result in inspect_all(snapshot) if result.blocking for failure in result.failures] == []


@pytest.mark.parametrize(("outcome", "least"), [("diluted", 0.75), ("acquired", 0.65)])
def test_the_planted_rule_is_found_out_of_time(results, outcome, least):
    served = results[outcome, "served"]
    assert least < served["auc"] < 0.95
    assert served["auc_low"] < served["auc"] < served["auc_high"]
    assert served["brier"] < results[outcome, "danger_zone"]["brier"]
    assert served["calibration_error"] < 0.07
    assert served["lift"] > 1.3


def test_the_backtest_measures_the_scores_that_were_shown(store, results):
    served, shown = results["diluted", "served"], []
    labels = "FROM gold.outcomes WHERE outcome = 'diluted' AND happened IS NOT NULL AND danger_zone IS NOT NULL"
    windows = pd.DataFrame(sql(store, labels, END))
    for quarter in served["quarters"]:
        scores = pd.DataFrame(sql(store, "FROM gold.scores WHERE model = 'financing'", quarter["observed_on"]))
        shown.append(windows[windows.observed_on == quarter["observed_on"]].merge(scores, on="company_key"))
    shown = pd.concat(shown)
    assert (len(shown), set(shown.basis)) == (served["rows"], {"real"})
    assert roc_auc_score(shown.happened, shown.probability) == pytest.approx(served["auc"], abs=0.002)
    assert brier_score_loss(shown.happened, shown.probability) == pytest.approx(served["brier"], abs=0.001)
    for model, column in ("burn_to_cap", "burn_to_cap_ratio"), ("danger_zone", "danger_zone"):
        assert roc_auc_score(shown.happened, shown[column]) == pytest.approx(results["diluted", model]["auc"], abs=1e-4)


@pytest.mark.parametrize(
    ("statement", "said"),
    [
        ("UPDATE silver.outcomes SET valid_from = window_end", "a date after"),
        ("UPDATE silver.model_cards SET valid_from = last_observed_on + 100 WHERE basis = 'real'", "a year between"),
        ("UPDATE silver.model_cards SET valid_from = valid_from + 1", "the fit that stood on its day"),
    ],
)
def test_a_leak_stops_the_run(store, statement, said):
    with writer(store) as con:
        con.execute(f"BEGIN; {statement}")
        expected = con.execute("SELECT DISTINCT expected FROM blocking.nothing_is_learned_early").fetchall()
        con.rollback()
    assert said in str(expected)


def test_each_fit_learned_from_just_the_labels_known_before_its_day(store):
    fits = sql(store, "FROM gold.model_cards WHERE model = 'financing' AND basis = 'real' ORDER BY valid_from", END)
    counted = "SELECT count(happened) AS n FROM gold.outcomes WHERE outcome = 'diluted' AND market_cap IS NOT NULL"
    for fit in fits[::6]:
        assert sql(store, counted, fit["valid_from"] - timedelta(days=1)) == [{"n": fit["examples"]}]
        assert (fit["valid_from"] - fit["last_observed_on"]).days > 365
    first, scored = fits[0]["valid_from"], "SELECT DISTINCT basis FROM gold.scores WHERE model = 'financing'"
    assert sql(store, scored, first - timedelta(days=1)) == [{"basis": "synthetic"}]
    assert sql(store, scored, first) == [{"basis": "real"}]


def test_a_score_shows_what_drove_it_down_to_its_sources(store):
    with assay.open(store.root, END) as reader:
        [riskiest] = reader.screen(sort="financing", descending=True, limit=1)
        tree = reader.explain(riskiest["ticker"], "financing")
    assert (tree["value"], tree["claim_class"]) == (riskiest["financing_probability"], "background")
    effects = {operand["name"]: operand["effect"] for operand in tree["operands"]}
    assert list(effects.values()) == sorted(effects.values(), key=abs, reverse=True)
    assert effects["market_cap"] > 0.5 > abs(effects["cash_runway_years"])
    assert {"shares_outstanding", "net_income", "cash"} <= {figure["name"] for figure in leaves(tree)}


def test_the_command_the_api_and_the_page_agree(store, results, cli, browse):
    printed = json.loads(cli("backtest", "--json", "--as-of", END, "--home", store.root).out)
    client = browse(store)
    answered = client.get(f"/api/v1/backtest?as_of={END}").json()["rows"]
    assert [row["auc"] for row in printed] == [row["auc"] for row in answered] == [r["auc"] for r in results.values()]
    page = html.fromstring(client.get(f"/backtest?as_of={END}").text)
    charts = [json.loads(figure) for figure in page.xpath("//@data-figure")]
    assert (len(charts), charts[0]["data"][0]["x"]) == (8, [printed[0]["auc"]])
    for text in page.text_content(), cli("backtest", "--as-of", END, "--home", store.root).out:
        assert f"{printed[0]['auc']:.3f}" in text
        assert "Survivorship bias" in text
    assert "Shares rose by" in client.get("/companies/PAA/outcomes").text
    assert "The chance of being diluted" in client.get("/companies/PAA?as_of=2022-06-30").text


def test_with_too_few_outcomes_nothing_is_claimed(store, cli):
    done = cli("backtest", "--json", "--as-of", "2019-09-30", "--outcome", "ACQUIRED", "--home", store.root)
    assert {(row["outcome"], row["auc"], row["note"][:22]) for row in json.loads(done.out)} == {
        ("acquired", None, "no accuracy is claimed")
    }


def walked(happened, seed=1):
    """The fits and forecasts on independent companies, whose label is a function of two standard inputs."""
    random, days = np.random.default_rng(seed), pd.date_range("2018-03-31", periods=14, freq="QE")
    rows = pd.DataFrame([(str(n), day) for day in days for n in range(150)], columns=["company_key", "observed_on"])
    size, burn = random.normal(size=(2, len(rows)))
    rows = rows.reindex(columns=[*rows, "ttm_burn", "annual_net_loss", *cards.INPUTS["financing"]]).assign(
        outcome="diluted",
        valid_from=rows.observed_on + pd.Timedelta(days=400),
        market_cap=np.exp(20 + size),
        burn_to_cap_ratio=np.exp(burn * 0.7 - 1.7),
        danger_zone=burn > 1,
        happened=happened(size, burn, random),
    )
    fit_days = pd.DataFrame({"outcome": "diluted", "day": days[4::2] + pd.Timedelta(days=45)})
    fits = cards.model_cards(rows, fit_days, 3).astype({"valid_from": "datetime64[us]"}).query("model == 'financing'")
    return fits.iloc[-1], backtest.measured(backtest.forecasts(rows, fits))


def test_the_network_is_promoted_where_it_beats_the_baseline():
    card, measured = walked(lambda size, burn, random: size * burn + random.normal(size=len(size)) / 4 > 0)
    assert (card.served, card.network_auc > 0.85, card.logistic_auc < 0.6) == ("network", True, True)
    assert "the network beat the baseline out of time" in card.reason
    assert measured["served"]["quarters"][-1]["auc"] == measured["network"]["quarters"][-1]["auc"]
    assert measured["served"]["quarters"][0]["auc"] == measured["logistic"]["quarters"][0]["auc"]


def test_otherwise_the_baseline_serves_and_the_card_says_so():
    card, measured = walked(lambda size, burn, random: burn - size + random.logistic(size=len(size)) > 1)
    assert (card.served, "the network did not beat it" in card.reason) == ("logistic", True)
    assert measured["served"] == measured["logistic"]


def test_shuffled_labels_give_chance(store):
    with Snapshot(store) as snapshot:
        rows = snapshot.frame(
            "FROM gold.outcomes WHERE outcome = 'diluted' AND happened NOT NULL AND danger_zone NOT NULL ORDER BY ALL"
        )
        days = snapshot.frame(
            "SELECT DISTINCT 'diluted' AS outcome, valid_from AS day FROM gold.model_cards ORDER BY 2"
        )
    rows = rows.assign(valid_from=rows.published_at, happened=np.random.default_rng(0).permutation(rows.happened))
    fits = cards.model_cards(rows, days[::3], 3).astype({"valid_from": "datetime64[us]"}).query("model == 'financing'")
    for model, measures in backtest.measured(backtest.forecasts(rows, fits)).items():
        assert measures["auc"] == pytest.approx(0.5, abs=0.04), model
    assert set(fits[fits.basis == "real"].served) == {"logistic"}


def test_repeating_a_companys_rows_does_not_narrow_an_interval():
    random = np.random.default_rng(0)
    happened, names = random.integers(0, 2, 80).astype(float), list(map(str, range(80)))
    scores = (happened + random.normal(size=80)).round(1)
    once = interval(Resampled(names, happened).auc(scores))
    assert once[0] == round(roc_auc_score(happened, scores), 4)
    assert interval(Resampled(names * 4, np.tile(happened, 4)).auc(np.tile(scores, 4))) == once
