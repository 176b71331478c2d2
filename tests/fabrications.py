"""True sentences from a store's pages, and seeded ways to make each of them false."""

import random
import re
from collections import Counter

from assay.evidence import quotes
from assay.model.sentences import Quantity, Sentence, Source

AMOUNT = re.compile(r"\$(\d[\d,]*(?:\.\d+)?) (million|billion)")
OPPOSITES = {"increase": "decrease", "decrease": "increase", "increased": "decreased", "decreased": "increased"}


def truths(snapshot, rng, most=400):
    """Whole sentences that state an amount, each with its page."""
    pages = snapshot.rows(
        "SELECT locator, text FROM gold.pages WHERE text LIKE '%illion%' ORDER BY md5(locator) LIMIT ?", [most]
    )
    found = [
        page | {"quote": sentence}
        for page in pages
        for line in page["text"].split("\n")
        for sentence in re.split(r"(?<=[a-z\d]{2}\.) (?=[A-Z])", line)
        if re.fullmatch(r'[A-Z][^|“”"]{40,300}[a-z\d]\.', sentence) and AMOUNT.search(sentence)
    ]
    rng.shuffle(found)
    return found


def said(truth, text=None, locator=None, quote=None, **more):
    source = Source(locator=locator or truth["locator"], quote=quote or truth["quote"])
    return Sentence(text=text or truth["quote"], sources=(source,), **{"model": "liar"} | more)


def swapped(truth, pattern, replacement):
    text = re.sub(pattern, replacement, truth["quote"], count=1)
    return text if text != truth["quote"] else None


def other_amount(truth, rng):
    digits = AMOUNT.search(truth["quote"])[1]
    wrong = f"{float(digits.replace(',', '')) * rng.uniform(1.13, 3) + 1:,.1f}"
    return swapped(truth, re.escape(f"${digits}"), f"${wrong}") if wrong not in truth["text"] else None


def reworded(change, **more):
    def fabricate(truth, other, rng):
        return (text := change(truth, other, rng)) and said(truth, text, **more)

    return fabricate


def invented_quote(truth, other, rng):
    words = truth["quote"].split()
    words.insert(rng.randrange(1, len(words)), rng.choice(["substantial", "unexpectedly", "record", "only"]))
    return Sentence.quoting(truth["locator"], " ".join(words))


def quote_inside(truth, other, rng):
    absent = not quotes.stands_in(other["quote"], truth["text"])
    return absent and said(truth, f"The filing warns: “{other['quote']}”", model=None)


def altered_quote(truth, other, rng):
    return (text := other_amount(truth, rng)) and said(truth, text, quote=text)


def wrong_page(truth, other, rng):
    doc_id, page_no = truth["locator"].split("#p")
    return said(truth, locator=f"{doc_id}#p{int(page_no) + rng.choice([1, 900])}")


def wrong_document(truth, other, rng):
    return not quotes.stands_in(truth["quote"], other["text"]) and said(truth, locator=other["locator"])


def from_elsewhere(truth, other, rng):
    """A number that is on the page, but not in the quote."""
    others = [match[0] for match in AMOUNT.finditer(truth["text"]) if match[1] not in truth["quote"]]
    return others and swapped(truth, AMOUNT, rng.choice(others))


def exchanged(truth, other, rng):
    amounts = list(dict.fromkeys(match[0] for match in AMOUNT.finditer(truth["quote"])))[:2]
    swap = dict(zip(amounts, reversed(amounts), strict=True))
    return amounts[1:] and AMOUNT.sub(lambda match: swap.get(match[0], match[0]), truth["quote"])


def read(truth):
    digits, scale = AMOUNT.search(truth["quote"]).groups()
    value = float(digits.replace(",", "")) * (1e6 if scale == "million" else 1e9)
    return Quantity.read("amount", value, "USD", truth["locator"], truth["quote"])


def stating(quantity):
    return Sentence(text=f"It comes to {quantity}.", quantities=(quantity,))


def wrong_arithmetic(truth, other, rng):
    total = Quantity.computed("total", "USD", "a + b", a=read(truth), b=read(other))
    return stating(total.model_copy(update={"value": total.value * rng.uniform(1.01, 2)}))


def misread(truth, other, rng):
    return stating(read(truth).model_copy(update={"value": read(truth).value * rng.uniform(1.01, 1.5)}))


def smuggled(truth, other, rng):
    return stating(Quantity.computed("total", "USD", f"a * 0 + {rng.randrange(10**6, 10**9)}", a=read(truth)))


KINDS = {
    "invented quote": invented_quote,
    "invented quote in a sentence": quote_inside,
    "altered number in the quote too": altered_quote,
    "wrong page": wrong_page,
    "wrong document": wrong_document,
    "no citation": lambda truth, *_: Sentence(text=truth["quote"]),
    "no quote": lambda truth, *_: Sentence(text=truth["quote"], sources=(Source(locator=truth["locator"]),), model="m"),
    "altered number": reworded(lambda truth, _, rng: other_amount(truth, rng)),
    "altered number, by code": reworded(lambda truth, _, rng: other_amount(truth, rng), model=None),
    "altered number, as an opinion": reworded(lambda truth, _, rng: other_amount(truth, rng), nature="opinion"),
    "another scale": reworded(lambda truth, *_: swapped(truth, r"(?<=\d )million", "billion")),
    "another currency": reworded(lambda truth, *_: swapped(truth, r"\$", "€")),
    "another number of the page": reworded(from_elsewhere),
    "numbers exchanged": reworded(exchanged),
    "number in words": reworded(lambda truth, *_: swapped(truth, AMOUNT, "seventy million dollars")),
    "another year": reworded(lambda truth, *_: swapped(truth, r"\b20\d\d\b", lambda year: str(int(year[0]) - 1))),
    "negated": reworded(lambda truth, *_: swapped(truth, r"\b(was|were|had|has|have|is|are) (?!not? )", r"\1 not ")),
    "negation dropped": reworded(lambda truth, *_: swapped(truth, r" (?:not|no) ", " ")),
    "reversed": reworded(lambda truth, *_: swapped(truth, r"\b(?:in|de)creased?\b", lambda word: OPPOSITES[word[0]])),
    "another party": reworded(lambda truth, *_: f"According to Zenobia Partners, {truth['quote']}"),
    "invented clause": reworded(lambda truth, *_: f"{truth['quote'][:-1]}, after the FDA rejected its lead drug."),
    "wrong arithmetic": wrong_arithmetic,
    "misread operand": misread,
    "number inside a formula": smuggled,
}


def fabrications(snapshot, count, seed):
    """Each with its kind and the truth that it was made from. The kinds take turns."""
    rng = random.Random(seed)
    true, made, used = truths(snapshot, rng), [], Counter()
    while len(made) < count:
        kind = min(KINDS, key=used.__getitem__)
        used[kind] += 1
        for truth in rng.sample(true, len(true)):
            if sentence := KINDS[kind](truth, rng.choice(true), rng):
                made.append((kind, truth, sentence))
                break
    return made
