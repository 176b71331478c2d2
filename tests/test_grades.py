"""A call is one however many files hold it, and its grade is what could be known on the day."""

from dataclasses import replace
from datetime import UTC, date, datetime

import call_fixtures as calls
import pandas as pd
import pytest
from call_fixtures import INES, REMARKS
from fixtures import file, ingest_all, sql, writer

import assay
from assay.evidence import gate
from assay.model.locator import Passage
from assay.parsers import registry, transcript
from assay.parsers.transcript import provenance
from assay.signals.calls.agreement import compare, words_of
from assay.signals.calls.grades import graded

DAY, LATER = date(2025, 11, 5), date(2025, 11, 9)
WORDS = [f"{a}{b}{c}" for a in "bcdfghjklm" for b in "aeiou" for c in "nprstvwxyz"]
NEW_DOCUMENTS = "SELECT summary FROM gold.findings WHERE detector = 'documents'"


def misheard(every):
    return [word if n % every else "other" for n, word in enumerate(WORDS, 1)]


def source(publisher, words=WORDS, part="remarks", **facts):
    return {"publisher": publisher, "text": " ".join(words), "part": part} | facts


def grades(*sources):
    usual = dict.fromkeys(["company_key", "fiscal_period", "official", "flaw"]) | {"valid_from": DAY, "held_on": DAY}
    frame = pd.DataFrame([usual | {"call_id": "c", "doc_id": f"d{n}", "page_no": 1} | s for n, s in enumerate(sources)])
    return graded(frame, frame).sort_values(["doc_id", "valid_from"])


@pytest.mark.parametrize(
    ("sources", "expected"),
    [
        ([source("Seeking Alpha")], "C"),
        ([source("Bloomberg")], "A"),
        ([source("LSEG", official="filed")], "A"),
        ([source("Bloomberg", flaw="it is cut short")], "D"),
        ([source("Seeking Alpha"), source("FactSet", misheard(11))], "BB"),
        ([source("Seeking Alpha"), source("FactSet", misheard(9))], "CC"),
        ([source("Seeking Alpha"), source("FactSet", WORDS[:410])], "BB"),
        ([source("Seeking Alpha"), source("FactSet", WORDS[:390])], "CC"),
        ([source("Seeking Alpha"), source("Seeking Alpha", misheard(50))], "CC"),
        ([source("Seeking Alpha"), source(None)], "CC"),
        ([source("LSEG", WORDS[:250]), source("LSEG", WORDS[250:], "questions")], "CC"),
        (
            [source("LSEG", WORDS[250:], "questions"), source("LSEG", WORDS[:250]), source("FactSet", misheard(50))],
            "BBB",
        ),
    ],
)
def test_grades(sources, expected):
    assert "".join(grades(*sources).grade) == expected


def test_a_passage_left_out_lowers_coverage_and_not_agreement():
    assert compare(WORDS, WORDS[:200] + WORDS[300:]) == (1.0, 0.8)
    assert words_of("Um, we’re up 5.5% [ph] in R&D") == words_of("We are up 5.5 percent in R and D.")


def test_each_part_of_a_call_is_read_from_one_source():
    rows = grades(source("LSEG", WORDS[:250]), source("LSEG", WORDS[250:]), source("LSEG", misheard(8), flaw="poor"))
    assert list(rows.remarks_repeat) == [False, False, True]


def test_a_second_source_raises_the_grade_from_its_own_day_and_every_quote_carries_it(home):
    ingest_all(home, file(calls.motley_fool(), published=LATER), file(calls.seeking_alpha()))
    assert sql(home, "SELECT grade, agreement FROM gold.calls", DAY) == [{"grade": "C", "agreement": None}]
    assert sql(home, "SELECT DISTINCT grade, agreement, coverage FROM gold.calls") == [
        {"grade": "B", "agreement": 1, "coverage": 1}
    ]
    assert sql(home, NEW_DOCUMENTS) == [{"summary": "New call for Q3 2025: a transcript."}]
    with assay.open(home.root, DAY) as reader:
        [hit] = reader.search_pages("gross margin second plant", limit=1, lexical=True)
        assert hit["citation"].endswith(" call Q3 2025, turn 10 (Mei Tanaka), grade C")
        assert reader.page(hit["locator"])["citation"] == hit["citation"]
    with writer(home) as con:
        assert con.execute("SELECT count(*) FROM staging.stg_turns WHERE preferred").fetchone() == (17,)


@pytest.mark.parametrize("order", [1, -1])
def test_two_halves_are_one_call_and_share_their_roles(home, order):
    for half in [file(calls.seeking_alpha(questions=None)), file(calls.second_half(), ticker="ACME", published=DAY)][
        ::order
    ]:
        ingest_all(home, half)
    assert sql(home, "SELECT DISTINCT call_id[-7:] AS call, grade FROM gold.calls") == [
        {"call": "Q3-2025", "grade": "C"}
    ]
    assert sql(home, f"SELECT DISTINCT role FROM gold.call_turns WHERE speaker = '{INES}'") == [{"role": "host"}]
    assert len(sql(home, NEW_DOCUMENTS)) == 1


def test_a_half_that_says_nothing_of_itself_is_known_by_its_analysts(home):
    first = calls.seeking_alpha(questions=None).replace("\nOperator", "\nTom Ashby - Elm Street\nOperator")
    last = [calls.QUESTIONS[8], ("Tom Ashby", "And is there any news on the plant?"), calls.QUESTIONS[6]]
    ingest_all(home, file(first), file(calls.second_half(calls.QUESTIONS[:11] + last)))
    assert sql(home, "SELECT DISTINCT ticker, fiscal_period FROM gold.documents") == [
        {"ticker": "ACME", "fiscal_period": "Q3 2025"}
    ]


def test_a_transcript_stored_as_a_document_becomes_a_call_and_the_past_stands(home, monkeypatch):
    with monkeypatch.context() as before:
        before.setattr(transcript, "read", lambda *_: None)
        before.setitem(registry.PARSERS, "text", replace(registry.PARSERS["text"], version="earlier"))
        ingest_all(home, file(calls.seeking_alpha(REMARKS), ticker="ACME", published=DAY))
    everything = "SELECT kind, title, grade, text FROM gold.documents JOIN gold.pages USING (doc_id) ORDER BY page_no"
    then, moment = sql(home, everything), datetime.now(UTC)
    ingest_all(home)
    assert (then[0]["kind"], sql(home, everything)[0]["kind"]) == ("document", "call")
    assert sql(home, everything, known_at=moment) == then


def test_a_snapshot_from_before_grades_can_still_be_cited():
    assert (
        gate.citation({"kind": "document", "title": "Acme call"}, Passage("p2", None, ""))
        == "Acme call, unnumbered page 2"
    )


@pytest.mark.parametrize(
    ("printed", "url", "name"),
    [
        ("The Motley Fool\nRelated: Acme weighs a sale, bloomberg.com reports", None, "The Motley Fool"),
        ("Seeking Alpha\nData from Bloomberg L.P.", None, "Seeking Alpha"),
        ("Dana Fiction {BIO 123 <GO>}", None, "Bloomberg"),
        ("", "https://www.bloomberg.com/acme", "Bloomberg"),
    ],
)
def test_a_link_to_bloomberg_does_not_make_a_transcript_its_own(printed, url, name):
    assert provenance.publisher(printed, [], url) == name
