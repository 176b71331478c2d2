"""Articles, results and head-to-head verdicts on real records. The verdicts are model-labelled, from the arms."""

import pytest
from fixtures import sql

from assay.research import assets
from assay.store.snapshot import Snapshot

pytestmark = pytest.mark.slow


def test_each_article_names_its_trial(corpus_home):
    rows = sql(corpus_home, "SELECT nct_ids FROM gold.articles ORDER BY 1")
    assert [row["nct_ids"] for row in rows] == ["NCT00881296", "NCT01095302", "NCT02149199"]


def test_a_papers_arms_do_not_supersede_each_other(corpus_home):
    query = "SELECT estimate, status FROM gold.evidence WHERE nct_id = 'NCT00881296' AND endpoint = 'ORR' ORDER BY 1"
    assert [tuple(row.values()) for row in sql(corpus_home, query)] == [(10, "standing"), (22.6, "standing")]


@pytest.mark.parametrize(
    ("drugs", "trial", "listed_under"),
    [
        (["Keytruda", "rilvegostomig"], "NCT06868277", "trials"),
        (["iberdomide", "lenalidomide"], "NCT05827016", "trials"),
        (["enoblituzumab", "pembrolizumab"], "NCT02475213", "not_head_to_head"),
        (["retifanlimab", "pembrolizumab"], "NCT02475213", "not_head_to_head"),
        (["BMS-986315", "nivolumab"], "NCT06094296", "not_head_to_head"),
    ],
)
def test_head_to_head(corpus_home, drugs, trial, listed_under):
    with Snapshot(corpus_home) as snapshot:
        answer = assets.compare(snapshot, drugs)["head_to_head"]
    assert trial in [each["nct_id"] for each in answer[listed_under]]
