import pytest

from assay.evidence.quotes import stands_in
from assay.model.locator import Passage
from assay.signals import prose

LONG = "We depend on one supplier of the active ingredient, whose plant is inspected every year by the agencies of"


def pages(*bodies):
    return {n: Passage(f"p{n}", str(n), f"Table of Contents\n{body}\n{n}") for n, body in enumerate(bodies, 1)}


def read(*bodies):
    return [sentence.text for sentence in prose.sentences("doc", pages(*bodies))]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Acme, Inc. sells in the U.S. Virgin Islands.", "Dr. Roe leads it."],
        ["We sell in the U.S.", "We also sell abroad."],
        ["Sales were $1.5 million.", "mRNA vaccines led."],
        ["He said “stop.”", "It stopped."],
    ],
)
def test_sentences_end_at_full_stops_and_not_at_abbreviations(sentences):
    assert read(" ".join(sentences), "Two.", "Three.")[:-2] == sentences


def test_a_sentence_runs_over_a_page_break_and_is_quoted_from_the_page_that_has_most_of_it():
    held = pages(f"One. {LONG} {LONG}", "Europe and Japan. Next.", "Last.")
    _, split, following, _ = prose.sentences("doc", held)
    assert split.text == f"{LONG} {LONG} Europe and Japan."
    assert split.place() == ("doc#p1", f"{LONG} {LONG}")
    assert split.place(split.text.index("Japan")) == ("doc#p2", "Europe and Japan.")
    assert following.place() == ("doc#p2", "Next.")


def test_wrapped_lines_are_joined_but_not_to_a_heading_or_a_table():
    body = f"Supply\n{LONG}\nEurope.\n| Cash | 5 |\n| Debt | 6 |"
    assert read(body, "Two.", "Three.")[:2] == ["Supply", f"{LONG} Europe."]


def test_a_long_quote_is_cut_at_whole_words_around_what_matters():
    held = pages(f"{LONG * 9} pay $12.5 million {LONG * 9}.", "Two.", "Three.")
    sentence = next(prose.sentences("doc", held))
    at = sentence.text.index("$")
    quote = sentence.place(at, at + 13, longest=200).quote
    assert ("pay $12.5 million" in quote, len(quote) < 260, stands_in(quote, held[1].text)) == (True, True, True)
