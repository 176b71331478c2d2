import numpy as np
import pandas as pd
import pytest
from fixtures import file, form_13f, holding, ingest, quarterly_report, quote, sql

import assay
from assay.signals.scores import cards
from assay.signals.scores.predictor import Predictor


def fit(model="acquisition", core_plus_holders=3):
    card = cards._on_priors(model, core_plus_holders)
    return card, Predictor.load(card.candidates)["network"]


def companies(specialists):
    return pd.DataFrame(
        {
            "cash_runway_years": runway,
            "burn_to_cap_ratio": 0.4 / runway,
            "below_cash": False,
            "specialist_count": specialists,
            "market_cap": cap,
        }
        for runway in (1, 2.5, 5)
        for cap in (1e8, 5e8, 2e9)
    )


def test_the_architecture():
    assert [np.shape(weights) for weights, _ in fit()[1].layers] == [(32, 5), (16, 32), (1, 16)]


def test_training_again_gives_the_same_model():
    assert cards._on_priors.__wrapped__("acquisition", 3) == fit()[0]


def test_other_training_data_has_other_hashes():
    (card, _), (other, _) = fit(), fit(core_plus_holders=2)
    assert other.model_hash != card.model_hash
    assert other.training_data_hash != card.training_data_hash


@pytest.mark.parametrize(("specialists", "prior"), [(0, 0.05), (1, 0.15), (4, 0.35)])
def test_the_score_roughly_follows_its_priors(specialists, prior):
    assert fit()[1].probabilities(companies(specialists)).mean() == pytest.approx(prior, abs=0.06)


def test_the_financing_score_follows_runway_and_says_so():
    _, predictor = fit("financing")
    short, long = (companies(0).assign(cash_runway_years=years) for years in (0.6, 5))
    assert predictor.probabilities(short).min() > 0.4 > 0.25 > predictor.probabilities(long).max()
    assert {predictor.inputs[place] for place in predictor.drivers(short).argmax(axis=1)} == {"cash_runway_years"}


@pytest.fixture(scope="module")
def store(new_home):
    ingest(
        home := new_home(),
        *(file(quarterly_report(ticker), published="2025-11-05") for ticker in ("ACME", "NOCAP")),
        file(quarterly_report("EARNER", flow=5), published="2025-11-05"),
        *(quote(ticker, "2025-11-10", 310) for ticker in ("ACME", "EARNER")),
        file(form_13f(1263508, holding("ACME"))),
        scores=True,
    )
    return home


@pytest.mark.parametrize("model", ["acquisition", "financing"])
def test_scores_are_stored_with_their_hashes(store, model):
    rows, (card, _) = sql(store, f"FROM gold.scores WHERE model = '{model}' ORDER BY ticker", "2025-12-01"), fit(model)
    assert [(row["ticker"], row["basis"], row["model_hash"], row["training_data_hash"]) for row in rows] == [
        (ticker, "synthetic", card.model_hash, card.training_data_hash) for ticker in ("ACME", "EARNER")
    ]
    assert 0 < rows[1]["probability"] < rows[0]["probability"] < 1


@pytest.mark.parametrize(
    ("as_of", "models"), [("2025-11-13", {"financing"}), ("2026-02-19", set())], ids=["no 13F yet", "a stale quote"]
)
def test_there_is_no_score_while_an_input_is_unknown(store, as_of, models):
    assert {row["model"] for row in sql(store, "FROM gold.scores", as_of)} == models


@pytest.mark.parametrize(
    "command",
    [["screen"], ["screen", "--json"], ["screen", "--csv"], ["explain", "ACME", "score"]],
    ids=" ".join,
)
def test_every_place_that_shows_the_score_says_synthetic(store, cli, command):
    assert "synthetic" in cli(*command, "--home", store.root, "--as-of", "2025-12-01").out


def test_the_score_is_of_the_weakest_class(store):
    with assay.open(store.root, "2025-12-01") as reader:
        assert reader.explain("ACME", "acquisition_probability")["claim_class"] == "synthetic"
