"""A transcript becomes turns with roles and paired answers, in any publisher's layout, and nothing else does."""

from datetime import date

import call_fixtures as calls
import pytest
from call_fixtures import INES, MEI, PAUL, PEOPLE, QUESTIONS, REMARKS, ROBERT, SANA
from fixtures import parse, parse_all

from assay.model.errors import Unreadable

LAYOUTS = {
    "old Seeking Alpha": (calls.seeking_alpha(), "Seeking Alpha"),
    "with its poll": (
        calls.seeking_alpha() + "1\n  V. Bearish\n2\n  Bearish\n3 Authors in the Last 90 Days",
        "Seeking Alpha",
    ),
    "new Seeking Alpha": (calls.seeking_alpha(cue=lambda name: f"\n{name}\n{calls.post(name)}\n"), "Seeking Alpha"),
    "Motley Fool": (calls.motley_fool(), "The Motley Fool"),
    "StreetEvents": (calls.streetevents(), "LSEG"),
    "LSEG": (calls.lseg(), "LSEG"),
    "FactSet": (calls.factset(), "FactSet"),
    "FactSet on one line": (calls.factset(" "), "FactSet"),
    "Capital IQ": (calls.capital_iq(), "S&P Capital IQ"),
    "Bloomberg": (calls.bloomberg(), "Bloomberg"),
    "names and colons": (calls.colons(), None),
    "posts and colons": (calls.colons(lambda name: f"{name}, {', '.join(PEOPLE[name])}"), None),
    "new Motley Fool": (calls.new_motley_fool(), "The Motley Fool"),
    "a web page": (
        f"Market Movers\nSee what moves today.\n{calls.colons()}Comments (2)\nJoe Public: Buy it now.",
        None,
    ),
    "capitals": (calls.colons(str.upper), None),
    "Markdown": (calls.colons(lambda name: f"**{name} ({calls.post(name)})**"), None),
}
MEDIA = {"text": str, "wrapped": calls.wrapped, "html": calls.as_html, "pdf": calls.as_pdf}
ROLES = {"Operator": "operator", INES: "host", ROBERT: "executive", MEI: "executive", PAUL: "analyst", SANA: "analyst"}


def said(call):
    pages = zip(call.turns, call.passages, strict=True)
    return [(turn.speaker, " ".join(page.text.split())) for turn, page in pages if turn.speaker]


def answers(call):
    """The first words of each answer, and those of its question."""
    start = {n: " ".join(page.text.split()[:2]) for n, page in enumerate(call.passages, 1)}
    return [(start[turn.page_no], start[turn.question_page_no]) for turn in call.turns if turn.question_page_no]


def exchange(*speeches):
    return parse(calls.seeking_alpha(questions=[*QUESTIONS[:2], *speeches]))


@pytest.mark.parametrize("medium", MEDIA)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_call(layout, medium):
    text, publisher = LAYOUTS[layout]
    call = parse(MEDIA[medium](text))
    assert said(call) == REMARKS + QUESTIONS
    turns = [turn for turn in call.turns if turn.speaker]
    assert {turn.speaker: turn.role for turn in turns} == ROLES
    assert [turn.part for turn in turns] == ["remarks"] * len(REMARKS) + ["questions"] * len(QUESTIONS)
    assert answers(call) == [
        ("Net price", "Thanks for"),
        ("Our gross", "Thanks for"),
        ("We are", "And when"),
        ("We designed", "Good morning."),
    ]
    document, [transcript] = call.document, call.transcripts
    assert (document.kind, document.fiscal_period, document.valid_from) == ("call", "Q3 2025", date(2025, 11, 5))
    assert document.subject == ("name:acmebiologics" if layout == "StreetEvents" else "ticker:ACME")
    assert (transcript.publisher, transcript.flaw, transcript.official) == (publisher, None, None)


def test_scraped_json_is_the_same_call():
    call = parse(calls.scraped(), ticker="ACME")
    assert (said(call), call.document.fiscal_period) == (REMARKS + QUESTIONS, "Q3 2025")
    with pytest.raises(Unreadable, match="nobody speaks"):
        parse('{"prepared_remarks": []}')


def test_windows_1252_keeps_its_dashes_and_accents():
    call = parse(calls.seeking_alpha().replace(" - ", " – ").replace("Ines", "Inés").encode("cp1252"))
    assert (call.turns[2].speaker, call.turns[2].role) == ("Inés Okafor", "host")


def test_the_catalog_outranks_the_title():
    call = parse(calls.seeking_alpha(), ticker="ZED", period="2026Q1", published=date(2025, 11, 6))
    assert (call.document.fiscal_period, call.document.valid_from) == ("Q1 2026", date(2025, 11, 6))
    assert [(identity.ticker, identity.name) for identity in call.identities] == [("ZED", None)]


@pytest.mark.parametrize(
    "variant", ["Bob Lindqvist", "Dr. Robert A. Lindqvist", "Rob Lindquist", "A - Robert Lindqvist"]
)
def test_a_name_is_known_however_it_is_spelt(variant):
    turn = exchange((variant, "Net price was stable in the quarter.")).turns[-1]
    assert (turn.speaker, turn.role) == (ROBERT, "executive")


@pytest.mark.parametrize(
    ("speaker", "words", "is_answer"),
    [
        ("Unknown Executive", "Net price was stable in the quarter.", True),
        ("Unidentified Company Representative", "No.", True),
        (INES, "We don't comment on pricing. Next question, please.", True),
        (INES, "Mei, do you want to take that?", False),
        (ROBERT, "Thanks, Paul. Mei, why don't you start?", False),
    ],
)
def test_what_answers_a_question(speaker, words, is_answer):
    assert bool(answers(exchange((speaker, words), QUESTIONS[8]))) == is_answer


def test_a_question_that_the_host_reads_out_is_not_the_last_analysts():
    asked = (INES, "Our next question comes from a shareholder by email: will there be a dividend?")
    call = exchange(QUESTIONS[3], asked, (MEI, "We plan no dividend while we are still making losses."))
    assert answers(call) == [("Net price", "Thanks for"), ("We plan", "Our next")]


def test_a_colleague_who_stands_in_is_an_analyst():
    turn = parse(
        calls.colons(speeches=[*REMARKS, QUESTIONS[0], ("Tom Ashby", "Any news on price?"), QUESTIONS[3]])
    ).turns[-2]
    assert (turn.speaker, turn.role) == ("Tom Ashby", "analyst")


def test_a_heading_or_a_colon_within_a_speech_is_no_speaker():
    speech = "Thank you all.\nPatient Access\nPatient access grew.\nZedumab Europe: sales there doubled."
    call = parse(calls.seeking_alpha([*REMARKS[:2], (ROBERT, speech)]))
    assert {turn.speaker for turn in call.turns} == {None, *ROLES}


def test_a_conference_has_no_quarter_and_its_questions_start_at_once():
    chat = [
        (PAUL, "Welcome to our conference, and thanks for coming. How is your launch going?"),
        (ROBERT, calls.SALES),
    ]
    text = calls.colons(speeches=chat).replace("Q3 2025 Earnings Call", "Harbor Lane Healthcare Conference")
    call = parse(text)
    assert (call.document.fiscal_period, call.transcripts[0].occasion) == (None, "event")
    assert answers(call) == [("Thanks, Ines.", "Welcome to")]


@pytest.mark.parametrize(
    "text",
    [
        "To: Mei Tanaka\nSubject: the call\n\nPaul Devereux: Thanks, they missed.\nSana Qureshi: Thank you.",
        "# Notes on the Q3 call\n\nRobert Lindqvist: said thank you.\nMei Tanaka: thanks to sales, cash is up.",
        "Acme today announced results, thanks to zedumab. Thank you to our patients. A conference call follows.\n"
        "Ines Okafor: Investor Relations\nTom Ashby: please write to the press office, thank you.",
        "Board meeting\n\nRobert Lindqvist: Thanks for coming.\nMei Tanaka: Thank you, the budget is ready.",
    ],
)
def test_names_and_colons_make_no_transcript(text):
    assert parse(text).document.kind == "document"


def test_a_filed_transcript_keeps_its_filing():
    header = (
        "<SEC-DOCUMENT>\nACCESSION NUMBER: 0000000042-25-000009\nFILED AS OF DATE: 20251107\nCENTRAL INDEX KEY: 42\n"
    )
    parts = {"8-K": "Item 7.01. A transcript is attached.", "EX-99.1": calls.as_html(calls.factset())}
    body = "".join(f"<DOCUMENT>\n<TYPE>{form}\n<TEXT>\n{text}\n</TEXT>\n</DOCUMENT>\n" for form, text in parts.items())
    report, call = (part.document for part in parse_all(f"{header}{body}</SEC-DOCUMENT>"))
    assert (report.kind, call.kind, call.form, call.doc_id) == ("filing", "call", "EX-99.1", "doc-2")
    assert (call.accession, call.subject, call.valid_from) == (report.accession, report.subject, date(2025, 11, 7))
    assert parse(calls.as_html(calls.factset()), form="DEFA14A").document.kind == "filing"


@pytest.mark.parametrize(
    ("text", "flaw"),
    [
        (calls.seeking_alpha(title="Q3 2025 Quick Version Earnings Call"), "it was made by a machine"),
        (calls.seeking_alpha().replace(" the ", " [indiscernible] "), "passages were not understood"),
        (calls.seeking_alpha().replace("ti", "\ufffd"), "its text is garbled"),
        (calls.seeking_alpha().partition("against placebo")[0], "it is cut short"),
        (" ".join(words for _, words in REMARKS + QUESTIONS), "it names no speakers"),
    ],
)
def test_a_poor_transcript_says_why(text, flaw):
    assert flaw in parse(text).transcripts[0].flaw


@pytest.mark.parametrize(
    ("notice", "url", "official"),
    [
        ("© 2025 Acme Biologics, Inc.", None, "company"),
        ("", "https://investors.acmebio.example/q3.pdf", "company"),
        ("", "https://news.example/acme/q3", None),
    ],
)
def test_the_companys_own_is_known_by_its_notice_or_its_address(notice, url, official):
    assert parse(calls.colons() + notice, url=url).transcripts[0].official == official
