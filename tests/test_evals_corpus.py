"""`assay ask` against the shipped set of answers, on the real corpus."""

import json


def test_ask_keeps_to_the_floors_of_the_shipped_set(corpus_home, cli):
    code, out, err = cli("eval", "answers", "--stage", "lexical", "--json", "--home", corpus_home.root)
    [report] = json.loads(out)
    assert (report["answerable"], report["unanswerable"], report["unscored"]) == (50, 20, [])
    assert code == 0, err
