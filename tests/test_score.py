import pandas as pd
import pytest
from fixtures import file, form_13f, holding, ingest, quarterly_report, quote, sql

import assay
from assay.signals.acquisition import Model


@pytest.fixture(scope="module")
def model():
    return Model(3)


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


def test_the_architecture(model):
    layers = list(model.network)
    assert [type(layer).__name__ for layer in layers] == ["Linear", "ReLU", "Dropout"] * 2 + ["Linear", "Sigmoid"]
    assert [(layer.in_features, layer.out_features) for layer in layers[::3]] == [(5, 32), (32, 16), (16, 1)]
    assert [layer.p for layer in layers[2::3]] == [0.3, 0.3]


def test_training_again_or_loading_gives_the_same_model(model, tmp_path):
    trained, loaded = Model(3, tmp_path / "weights.pt"), Model(3, tmp_path / "weights.pt")
    for other in (trained, loaded):
        assert (other.hash, other.training_data_hash) == (model.hash, model.training_data_hash)
        assert list(other.predict(companies(2))) == list(model.predict(companies(2)))


def test_other_training_data_has_other_hashes(model):
    other = Model(2)
    assert other.hash != model.hash
    assert other.training_data_hash != model.training_data_hash


@pytest.mark.parametrize(("specialists", "prior"), [(0, 0.05), (1, 0.15), (4, 0.35)])
def test_the_score_roughly_follows_its_priors(model, specialists, prior):
    assert model.predict(companies(specialists)).mean() == pytest.approx(prior, abs=0.06)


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


def test_scores_are_stored_with_their_hashes(store, model):
    rows = sql(store, "FROM gold.scores ORDER BY ticker", "2025-12-01")
    assert [(row["ticker"], row["basis"], row["model_hash"], row["training_data_hash"]) for row in rows] == [
        (ticker, "synthetic", model.hash, model.training_data_hash) for ticker in ("ACME", "EARNER")
    ]
    assert 0 < rows[1]["probability"] < rows[0]["probability"] < 1


@pytest.mark.parametrize("as_of", ["2025-11-13", "2026-02-19"], ids=["no 13F yet", "a stale quote"])
def test_there_is_no_score_while_an_input_is_unknown(store, as_of):
    assert sql(store, "FROM gold.scores", as_of) == []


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
