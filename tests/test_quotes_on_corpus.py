"""Spans sampled from real filings verify, and the same spans with one alteration do not."""

import random
import re
from collections import Counter

import pytest

import assay

SPANS = 1000
HEADER = "Table of Contents\n"
RESPELLINGS = [
    ("[“”]", '"'),
    ("'", "’"),
    ("’", "'"),
    ("[–—]", "-"),
    ("-", "‑"),
    ("fi", "ﬁ"),
    ("fl", "ﬂ"),
    (r"\| ?", ""),
]


def without_folio(page):
    """A page's words, if its last line is its bare number."""
    text, _, last = page["text"].rstrip().rpartition("\n")
    return text.split() if last.strip("- ") == page["printed_page"] else []


def spans(pages, rng):
    """A page and some of its words. Every fifth span runs on to the next page, without the folio and the header."""
    for count in range(SPANS):
        while True:
            index = rng.randrange(len(pages) - 1)
            page, following = pages[index : index + 2]
            if count % 5:
                words = page["text"].split()
                words = words[(start := rng.randrange(len(words) + 1)) : start + rng.randint(8, 60)]
            elif page["doc_id"] == following["doc_id"] and (tail := without_folio(page)):
                head = following["text"].removeprefix(HEADER if page["text"].startswith(HEADER) else "").split()
                words = tail[-rng.randint(6, 25) :] + head[: rng.randint(6, 25)]
            else:
                continue
            if sum(word.isalnum() for word in words) >= 6:
                yield page, following, words
                break


def respelled(words, rng):
    text = "".join(word + rng.choice([" ", " ", "  ", "\n", "\u00a0", "\t"]) for word in words)
    for old, new in rng.sample(RESPELLINGS, 4):
        text = re.sub(old, new, text)
    return text


def altered(words, rng):
    """One change within a span. Dropping its first or last word would leave a true quote."""
    inner = [n for n, word in enumerate(words) if word.isalnum()][1:-1]
    digits = [n for n, word in enumerate(words) if re.search("[0-9]", word)]
    negations = [n for n in inner if words[n] in ("not", "no")]
    kind = "negation" if negations else rng.choice(["dropped", "inserted", "case", *["digit"] * 3 * bool(digits)])
    at = rng.choice({"negation": negations, "digit": digits}.get(kind, inner))
    word = words[at]
    new = {
        "digit": re.sub("[0-9]", lambda digit: str((int(digit[0]) + 1) % 10), word, count=1),
        "inserted": f"not {word}",
        "case": word.swapcase() if word.swapcase() != word else f"{word}0",
    }.get(kind, "")
    return kind, [*words[:at], new, *words[at + 1 :]]


def letters(text):
    return re.sub(r"[\W_]", "", text)


@pytest.mark.slow
def test_true_spans_are_accepted_and_altered_ones_rejected(corpus_home):
    rng, kinds, wrong = random.Random(5), Counter(), []
    with assay.open(corpus_home.root) as reader:
        pages = reader.sql(
            """SELECT doc_id, page_no, printed_page, text FROM gold.pages JOIN gold.documents USING (doc_id)
               WHERE kind IN ('filing', 'exhibit') ORDER BY doc_id, page_no"""
        )
        for page, following, words in spans(pages, rng):
            verdict = reader.verify_quote(quote := respelled(words, rng), page["doc_id"], page["page_no"])
            kinds["over a break"] += len(verdict["pages"]) > 1
            if not verdict:
                wrong.append(("true", verdict["locator"], quote))
            # The wrong page is the next, where that has none of the span. Tables and boilerplate do repeat.
            if (
                rng.random() < 0.15
                and len(verdict["pages"]) == 1
                and letters("".join(words)) not in letters(following["text"])
            ):
                kind, cited = "wrong page", following
            else:
                (kind, words), cited = altered(words, rng), page
            kinds[kind] += 1
            if verdict := reader.verify_quote(quote := respelled(words, rng), cited["doc_id"], cited["page_no"]):
                wrong.append((kind, verdict["locator"], quote))
    assert wrong == []
    assert (len(kinds), min(kinds.values()) > 30) == (7, True)
