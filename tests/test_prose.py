"""Markdown and plain text become pages, and nothing else is taken for them."""

import pytest
from fixtures import parse

from assay.model.errors import Unreadable

SENTENCE = "The trial met its primary endpoint, and the company will file next year. "
PARAGRAPH = (SENTENCE * 6).strip()


def test_markdown_is_cut_at_its_headings():
    sections = [f"## {title}\n\n{PARAGRAPH}\n\n{PARAGRAPH}\n\n" for title in ("Efficacy", "Safety")]
    memo = parse(f"# Zedumab memo\n\n{''.join(sections)}```sh\n# a comment\n```\n\n12\n")
    assert [(row.page_no, row.text) for row in memo.headings] == [(1, "Zedumab memo"), (1, "Efficacy"), (2, "Safety")]
    assert [page.printed_page for page in memo.passages] == [None, None]
    assert (memo.document.kind, memo.document.own_title) == ("document", "Zedumab memo")


@pytest.mark.parametrize("separator", ["\n\n", "\n", " "])
def test_a_long_text_is_cut_between_sentences_and_loses_nothing(separator):
    whole = separator.join([PARAGRAPH] * 40)
    pages = [page.text for page in parse(whole).passages]
    assert " ".join(pages).split() == whole.split()
    assert all(page.endswith(".") and len(page) <= 4500 for page in pages)


def test_form_feeds_make_pages_with_their_printed_numbers():
    report = parse(f"{PARAGRAPH}\n\n7\n\f\f{PARAGRAPH}\n\n9\n\f")
    assert [page.printed_page for page in report.passages] == ["7", None, "9"]
    assert [(row.page_no, row.condition) for row in report.page_conditions] == [(2, "blank")]


def test_an_old_report_without_its_envelope_is_still_a_filing():
    report = parse(f"<PAGE>\nFORM 10-K\nFor the fiscal year ended December 31, 1997\n<PAGE>\n{PARAGRAPH}\n2\n")
    assert (report.document.kind, report.document.fiscal_period, len(report.passages)) == ("filing", "FY1997", 2)


@pytest.mark.parametrize(
    "note",
    [
        "The CFO said “we’re funded” – into 2027.",
        '"We are funded, she said, and left the quote open.\nNobody asked again.',
        "[Draft] Call the CFO about the runway.",
        f"# Peers\n{PARAGRAPH}\n| Company | Ticker | Stage |\n| --- | --- | --- |\n| Acme | ACME | Phase 3 |",
        f"# Peers\n{PARAGRAPH}\n| Ticker | Market cap |\n| --- | --- |\n| ACME | $1.2B |\n{PARAGRAPH}",
    ],
)
def test_a_note_in_windows_1252_reads_as_written(note):
    assert [page.text for page in parse(note.encode("cp1252")).passages] == [note]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("ticker,date,clsoe\nACME,2025-03-04,10\n", "also needs the column"),
        ("| ticker | date | last trade |\n| ACME | 2025-03-04 | ten dollars |\n", "also needs the column"),
        ("drug;stage\nZedumab for asthma;Phase three\nYorafenib;Filed;late\n", "unknown format"),
        ('{"note": "the trial met its primary endpoint and', "malformed JSON"),
        ('{"note": "the trial met its primary endpoint this year"}', "unknown format"),
        ("<note>the trial met its primary endpoint this year</note>", "unknown format"),
        ("Error: too many requests, so please try again later", "unknown format"),
        ("10 11 12\n13 14 15\n", "unknown format"),
    ],
)
def test_broken_data_is_not_prose(data, cause):
    with pytest.raises(Unreadable, match=cause):
        parse(data)


@pytest.mark.slow
def test_every_real_transcript_imports(shared):
    calls = [parse(path.read_bytes(), form="call") for path in (shared / "corpus/calls").glob("*/*.txt")]
    assert {call.document.kind for call in calls} == {"call"}
    assert all(len(call.passages) > 3 and not any("\ufffd" in page.text for page in call.passages) for call in calls)
