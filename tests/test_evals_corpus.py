"""`assay ask` against the shipped sets of answers, on the real corpus."""

import json

import pytest


@pytest.mark.parametrize("name", ["answers", "answers-blind"])
def test_ask_keeps_to_the_floors_of_the_shipped_sets(corpus_home, cli, name):
    code, out, err = cli("eval", name, "--stage", "lexical", "--json", "--home", corpus_home.root)
    [report] = json.loads(out)
    assert (report["answerable"], report["unanswerable"], report["unscored"]) == (50, 20, [])
    assert code == 0, err
