"""Deflections and topics on real calls."""

import csv
from pathlib import Path

import pytest
from fixtures import sql

from assay.evidence.drugs import spelling


def test_deflections_against_the_key(corpus_home, shared):
    answers = {spelling(row["text"]): row["deflected"] for row in sql(corpus_home, "FROM gold.call_answers")}
    with (shared / "keys" / "answers.tsv").open(encoding="utf-8") as key:
        labelled = list(csv.DictReader(key, delimiter="\t", quoting=csv.QUOTE_NONE))
    wanted = {spelling(row["answer_quote"]) for row in labelled if row["kind"]}
    quotes = (spelling(row["answer_quote"]) for row in labelled)
    found = {quote for quote in quotes if any(deflected for text, deflected in answers.items() if quote in text)}
    assert len(found & wanted) >= 0.75 * len(wanted)
    assert len(found & wanted) >= 0.75 * len(found)


@pytest.mark.parametrize(("split", "recall", "precision"), [("dev", 0.65, 0.72), ("test", 0.73, 0.66)])
def test_deflections_on_other_calls(corpus_home, split, recall, precision):
    """The labels are model-labelled. The rules were tuned on "dev"; to tune them on "test" would spoil the measure."""
    with Path(__file__).with_name("deflections.tsv").open(encoding="utf-8") as labels:
        rows = [row for row in csv.DictReader(labels, delimiter="\t") if row["split"] == split]
    labelled = {(row["file"], int(row["turn"])): row["deflected"] == "true" for row in rows}
    query = "SELECT name, page_no, deflected FROM gold.call_answers JOIN gold.documents USING (doc_id)"
    verdicts = {(row["name"], row["page_no"]): row["deflected"] for row in sql(corpus_home, query)}
    wanted = {turn for turn in labelled if labelled[turn]}
    found = {turn for turn in labelled if verdicts[turn]}
    assert len(found & wanted) >= recall * len(wanted)
    assert len(found & wanted) >= precision * len(found)


def test_topics_that_came_and_went(corpus_home):
    query = "SELECT ticker, phrase, trend FROM gold.call_phrases WHERE fiscal_period = 'Q3 2020'"
    trends = {(row["ticker"], row["phrase"]): row["trend"] for row in sql(corpus_home, query)}
    assert (trends["LLY", "Emgality"], trends["VRTX", "LFT"]) == ("dropped", "new")
    assert trends["BMY", "Onureg"] is None
    assert ("BMY", "CC-486") not in trends
