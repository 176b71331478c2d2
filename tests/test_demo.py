import json
from collections import Counter
from importlib.resources import files

import pytest

import assay
from assay import checks
from assay.demo import demo_files, write_demo
from assay.demo.universe import TODAY, universe
from assay.model.metadata import Metadata
from assay.search import lexical, periods
from assay.store import check_log, intake
from assay.store.home import Home
from assay.store.snapshot import Snapshot


def test_the_universe_follows_its_priors():
    companies = universe()
    liquidity = [company.quarters[-1].cash + company.quarters[-1].securities for company in companies]
    assert len({company.ticker for company in companies}) == 50
    assert 20_000 <= min(liquidity) < max(liquidity) <= 800_000
    assert sum(not company.holders for company in companies) == 20
    assert sum(company.has_cvr for company in companies) == 14
    assert sum(company.has_mae for company in companies) == 31


def test_the_files_are_the_same_every_time():
    assert list(demo_files()) == list(demo_files())


def test_the_pipeline_recovers_what_is_true_of_each_company(demo):
    screened = {row["ticker"]: row for row in demo[1]}
    for company in universe():
        row, latest = screened[company.ticker], company.quarters[-1]
        assert row["liquidity"] == (latest.cash + latest.securities) * 1000
        assert row["annual_burn"] == max(0, -latest.operating_cash_flow * 4000)
        assert row["market_cap"] == pytest.approx(latest.market_cap * 1000, rel=0.02)
        assert row["specialist_count"] == len(company.holders)
        assert (row["claim_class"], row["score_basis"]) == ("synthetic", "synthetic")
    assert Counter(row["verdict"] for row in demo[1]) == {"danger": 12, "clear": 35, "generates cash": 3}


def test_the_demo_is_held_to_its_committed_summary(demo, monkeypatch):
    with Snapshot(Home(demo[0])) as snapshot:
        inspection = checks.published(snapshot)
        found = checks.demo.summary(inspection)
        assert found == json.loads(files("assay.checks").joinpath("demo_summary.json").read_text()), json.dumps(found)
        monkeypatch.setattr(checks.demo, "summary", lambda _: found | {"companies: danger": 11})
        [failure] = checks.demo.demo_matches_its_summary(inspection)
    assert str(failure) == "companies: danger: expected 12, but found 11"
    assert check_log.standing_failures(Home(demo[0])) == []


def test_the_clock_is_pinned_and_restatements_show(demo):
    with assay.open(demo[0]) as reader:
        assert reader.as_of == TODAY
        restating = [company.ticker for company in universe() if reader.facts(company.ticker, restated=True)]
        assert restating == [company.ticker for company in universe() if company.restates] != []
        [cash, *_] = reader.explain(restating[0], "liquidity")["operands"]
        assert reader.page(cash["locator"])["printed_page"] == "F-1"


def test_a_new_warning_is_found_and_a_new_carton_is_not(demo):
    with assay.open(demo[0]) as reader:
        found = reader.sql("SELECT ticker, summary, claim_class FROM gold.findings WHERE kind = 'label_change'")
        assert {(row["ticker"], row["summary"][:16], row["claim_class"]) for row in found} == {
            (universe()[0].ticker, "Zorvexa label v3", "synthetic")
        }
        assert "Liver failure" in reader.label_compare("Zorvexa", "Quelmira", "warnings")["sections"][0]["only_a"][0]


@pytest.fixture
def evaluated(demo, cli):
    stages = ["--stage", "bm25", "--stage", "routed", "--stage", "lexical"]
    return lambda: cli("eval", *stages, "--json", "--home", demo[0])


def test_search_keeps_to_the_floors_of_the_demos_golden_set(evaluated):
    code, out, err = evaluated()
    [report] = json.loads(out)
    assert (code, report["name"], report["unscored"]) == (0, "demo", []), err


@pytest.mark.parametrize(
    ("module", "name", "broken"),
    [
        (periods, "fit", lambda *_: 1),
        (lexical, "sought", lambda route, synonyms, sought=lexical.sought: sought(route, synonyms=False)),
    ],
    ids=["periods are ignored", "synonyms are lost"],
)
def test_a_regression_in_search_breaks_a_floor(evaluated, monkeypatch, module, name, broken):
    monkeypatch.setattr(module, name, broken)
    code, _, err = evaluated()
    assert (code, "below its floor" in err) == (1, True)


def test_ask_keeps_to_the_floors_of_the_demos_set_of_answers(demo, cli):
    code, out, err = cli("eval", "demo-answers", "--stage", "lexical", "--json", "--home", demo[0])
    assert (code, json.loads(out)[0]["unscored"]) == (0, []), err


def test_no_demo_file_enters_a_real_store(demo, tmp_path):
    home = Home(tmp_path)
    outcome = intake.admit(home, intake.arrivals(home, [], [demo[0] / "demo-files" / "catalog.csv"], Metadata()))
    assert not outcome.admitted
    assert {cause for _, cause in outcome.rejected} == {
        "it is one of the demo's fictional files, which never enter a real store"
    }


def test_the_demo_refuses_a_real_store(tmp_path):
    (tmp_path / "assay.toml").write_text("runway_years = 3\n")
    with pytest.raises(assay.AssayError, match="is a real store"):
        write_demo(Home(tmp_path))
    assert [path.name for path in tmp_path.iterdir()] == ["assay.toml"]
