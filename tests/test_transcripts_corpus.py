"""The real transcripts, against the model-labelled answers."""

import csv

from fixtures import sql


def test_every_labelled_answer_is_paired_with_its_analyst(corpus_home, shared):
    answers = sql(
        corpus_home,
        """SELECT name, answer.text, question.speaker FROM gold.call_turns AS answer JOIN gold.documents USING (doc_id)
           JOIN gold.call_turns AS question
             ON (question.doc_id, question.page_no) = (answer.doc_id, answer.question_page_no)""",
    )
    with (shared / "keys/answers.tsv").open(encoding="utf-8") as key:
        for row in csv.DictReader(key, delimiter="\t"):
            own = [answer for answer in answers if answer["name"].endswith(row["path"].split("/")[-1])]
            askers = {a["speaker"].split()[-1] for a in own if row["answer_quote"] in " ".join(a["text"].split())}
            assert row["analyst"].split()[-1] in askers, row


def test_a_publishers_machine_draft_does_not_bear_out_its_edited_copy(corpus_home):
    copies = "SELECT grade, agreement FROM gold.calls WHERE ticker = 'LLY' AND fiscal_period = 'Q3 2020' ORDER BY grade"
    assert [(row["grade"], row["agreement"] > 0.5) for row in sql(corpus_home, copies)] == [("C", True), ("D", True)]


def test_every_speaker_has_a_role(corpus_home):
    roles = sql(corpus_home, "SELECT DISTINCT role FROM gold.call_turns WHERE speaker NOT NULL ORDER BY role")
    assert [row["role"] for row in roles] == ["analyst", "executive", "host", "operator"]
