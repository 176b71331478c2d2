"""Deflections: their wordings, the question that each belongs to, and their rank."""

from datetime import date

import call_fixtures as calls
import pandas as pd
import pytest
from fixtures import file, ingest_all, sql

from assay.model.answers import CallPhrase
from assay.signals.findings import as_frame
from assay.signals.findings.calls.deflections import dodges
from assay.signals.findings.calls.exchanges import answers
from assay.signals.findings.calls.ranking import call_findings
from assay.signals.findings.calls.speech import sentences

PRICE = "What net price do you expect for Zorvex in Germany?"


def exchanges(*pairs):
    """Frames of turns and pages, with another analyst for each question."""
    rows = []
    for n, (question, *replies) in enumerate(pairs):
        asked = len(rows) + 1
        rows.append((asked, f"Analyst {n}", None, question))
        rows += [(asked + 1 + at, "Mei Tanaka", asked, reply) for at, reply in enumerate(replies)]
    frame = pd.DataFrame(rows, columns=["page_no", "speaker", "question_page_no", "text"]).assign(
        doc_id="d", company_key="c", call_id="c:Q3", fiscal_period="Q3 2025", preferred=True, printed_page=None
    )
    return frame.assign(claim_class="verified", valid_from=date(2025, 11, 5)), frame


def findings(*pairs, **changed):
    turns, pages = exchanges(*pairs)
    found = call_findings(turns.assign(**changed), answers(turns, pages), as_frame(CallPhrase, []))
    return sorted(found, key=lambda finding: finding["about"])


@pytest.mark.parametrize(
    ("kind", "sentence"),
    [
        ("refusal", "We’re really not going to, you know, comment on that."),
        ("refusal", "We don't break that out by country."),
        ("refusal", "I'd rather not get into the specifics of the contract."),
        ("refusal", "We tend not to discuss talks with the agency."),
        ("refusal", "For competitive reasons the dose stays with us."),
        ("refusal", "I don't think it would be appropriate for me to speculate."),
        ("unable", "It is hard to predict where that lands."),
        ("unable", "I don't have that number in front of me."),
        ("later", "It's a little too early to say."),
        ("later", "We'll lay that out at our R&D day."),
        ("later", "Stay tuned."),
        ("later", "Let me get back to you on that."),
        ("off topic", "The better question is how many patients we can help."),
        (None, "We will not give up on these patients."),
        (None, "I can't tell you how excited we are."),
        (None, "I don't know if you want to add anything, Mei."),
        (None, "We don't have any debt."),
        (None, "First of all, I would say that demand is strong."),
        (None, "We expect volumes to get back to normal."),
        (None, "The mutation makes a premature stop codon."),
        (None, "Did you say that we don't disclose it?"),
    ],
)
def test_wordings(kind, sentence):
    (found,) = dodges(["And Zorvex?"], [[sentence]])
    assert (found and found.kind) == kind


DEMAND = "Zorvex demand in Germany grew among hospitals, clinics, pharmacies and new patients with severe lupus."
TALKS = "We are in active negotiations."


@pytest.mark.parametrize(
    ("kind", "question", "replies"),
    [
        (None, "How is Zorvex demand?", [f"{DEMAND} {TALKS}"]),
        ("later", "How is Zorvex demand?", [f"{DEMAND} {TALKS} We'll see how it goes."]),
        ("later", "How big is Zorvex demand?", [f"{DEMAND} {TALKS}"]),
        (None, "How big is Zorvex demand?", [f"{DEMAND} {TALKS} It is $40 million."]),
        (None, "How big is Zorvex demand?", [f"{DEMAND} {TALKS}", "It is $40 million."]),
        ("later", "When will Zorvex launch?", [f"{DEMAND} {TALKS}"]),
        (None, "When will Zorvex launch?", [f"{DEMAND} {TALKS} It launches in March."]),
        ("off topic", "How much did rebates, returns and wholesaler stocking cost Zorvex?", [DEMAND]),
        (None, "How is Zorvex demand?", [f"{DEMAND} In closing, we will share more at our R&D day."]),
    ],
)
def test_weak_signs_count_in_pairs(kind, question, replies):
    found = dodges([question], [sentences(reply) for reply in replies])[0]
    assert (found and found.kind) == kind


def test_an_empty_turn_deflects_nothing():
    assert dodges([], [["We won't comment."]]) == dodges([PRICE], [[]]) == [None]


def test_hedges_on_different_parts_do_not_add_up():
    asked = ["How is Zorvex in Germany?", "Second, how is Lumora in Japan?"]
    reply = ["On Zorvex, Germany is growing.", TALKS, "On Lumora, we'll see how Japan goes."]
    assert dodges(asked, [reply]) == [None]


def test_a_bare_refusal_belongs_to_the_part_that_the_speaker_had_turned_to():
    asked = ["Is the Zorvex trial enrolling?", "Second, what did the agency make of Lumora?"]
    reply = ["On Lumora, we met last week.", "It went well.", "I won't go into details.", "On Zorvex, enrolment is on."]
    assert dodges(asked, [reply]) == [("refusal", 2, asked[1])]


def test_the_deflected_part_of_a_question_is_quoted():
    question = (
        "How is enrolment going in the lupus trial, now that the sites in Asia have opened and the screening rules are "
        "looser? And separately, now that the talks with the sickness funds have begun, what net price do you expect "
        "for Zorvex in Germany?"
    )
    replies = "Enrolment is on track.", "On Germany, we won't comment on the price."
    answered, refused = answers(*exchanges((question, *replies))).itertuples()
    assert not answered.deflected
    assert (refused.kind, refused.subject, refused.quote) == ("refusal", "price", replies[1])
    assert refused.before_quote.startswith("And separately")


def test_an_answer_with_no_word_of_the_question_is_off_topic():
    speech = (
        "Our culture rewards bold science, and talented colleagues serve families worldwide with passion and urgency."
    )
    assert answers(*exchanges((PRICE, speech))).kind.tolist() == ["off topic"]
    assert not answers(*exchanges((PRICE, speech, "The price will be near list."))).deflected.any()
    assert not answers(*exchanges((PRICE, "About ninety euros."))).deflected.any()


def test_rank_follows_the_subject_and_the_analysts_who_met_one_wall():
    refusal = "We won't comment on that."
    first, office, second = findings((PRICE, refusal), ("Where is the new office?", refusal), (PRICE, refusal))
    assert second["materiality"] > first["materiality"] > office["materiality"]
    assert "1 other analyst" in second["summary"]


def test_a_second_transcript_of_a_call_adds_no_finding():
    assert findings((PRICE, "We won't comment on that."), preferred=False) == []


def test_the_view_shows_question_and_answer_from_the_day_of_the_call(home):
    ingest_all(home, file(calls.seeking_alpha(), ticker="ACME", published=date(2025, 11, 5)))
    query = "SELECT analyst, question, text, kind FROM gold.call_answers WHERE deflected"
    (row,) = sql(home, query)
    assert list(row.values()) == [calls.PAUL, calls.QUESTIONS[5][1], calls.QUESTIONS[6][1], "refusal"]
    assert sql(home, query, as_of="2025-11-04") == []
    assert sql(home, "SELECT kind FROM gold.findings WHERE detector = 'calls'") == [{"kind": "deflection"}]
