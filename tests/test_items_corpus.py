"""The Items of real reports, which are read in place and without the pipeline."""

import csv
from collections import defaultdict

import pytest
from fixtures import parse, parse_all
from test_corpus import key, letters


def texts_of(document):
    found = defaultdict(str)
    for span in document.item_spans:
        found[span.item] += document.passages[span.page_no - 1].text[span.position :][: span.length]
    return found


def test_at_least_98_percent_of_quotes_are_in_their_item_and_no_other(shared):
    # The key leaves the Item blank outside the Items' own pages, even for statements at the back.
    expected, wrong = [row for row in key(shared, "pages") if row["item"]], []
    for path in {row["path"] for row in expected}:
        document = parse((shared / "corpus" / "sec" / path).read_bytes(), form=path.split("_")[1])
        texts = {item: letters(text) for item, text in texts_of(document).items()}
        for row in (row for row in expected if row["path"] == path):
            found = [item for item, text in texts.items() if letters(row["quote"]) in text]
            if found != [row["item"]]:
                wrong.append((path, row["printed_page"], row["item"], found))
    assert len(wrong) / len(expected) <= 0.02, wrong


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("0000930413-08-001093", {"1": (3, 9), "6": (11, 12), "8A": (12, 12), "7": (12, 33)}),
        ("0000040545-94-000003", {"1": (3, 16), "7": (22, 48), "8": (22, 75), "14": (24, 28)}),
        ("GE_10-K_2023", {"1A": (27, 36), "7": (6, 25), "8": (41, 81), "9A": (37, 37)}),
        ("INTC", {"1": (3, 22), "7": (29, 44), "8": (46, 80), "15": (84, 87)}),
        ("0000021344-98-000004", {"7": (1, 10), "6": (11, 12), "8": (13, 31)}),
        ("LONCOR", {"3": (7, 19), "5": (52, 53), "16B": (84, 84), "18": (86, 113)}),
        ("TXT", {"1": (2, 13), "7A": (16, 16), "14": (18, 23)}),
        ("WFC", {"1": (4, 15), "1A": (15, 15), "10": (19, 21)}),
    ],
)
def test_the_hard_reports_items_have_their_first_and_last_pages(shared, name, expected):
    catalog = shared / "corpus" / "catalogs" / "hard.csv"
    [row] = [row for row in csv.DictReader(catalog.read_text().splitlines()) if name in row["path"]]
    documents = parse_all((catalog.parent / row["path"]).read_bytes(), form=row["form"])
    # An EX-13, where there is one.
    spans = [document.item_spans for document in documents if document.item_spans][-1]
    pages = {item: [span.page_no for span in spans if span.item == item] for item in expected}
    assert {item: (found[0], found[-1]) for item, found in pages.items()} == expected


def test_a_pdfs_items_start_at_their_headings(shared):
    path = shared / "corpus" / "sec" / "derived" / "pdf_10k" / "ABIO_10-K_2022-12-31.pdf"
    texts = texts_of(parse(path.read_bytes(), form="10-K"))
    assert " ".join(texts) == "1 1A 1B 2 3 4 5 6 7 7A 8 9 9A 9B 9C 10 11 12 13 14 15"
    assert [item for item, text in texts.items() if not letters(text).startswith(f"item{item.lower()}")] == []
