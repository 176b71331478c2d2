"""Which pages print a primary financial statement. Hundreds mention one, and words alone cannot tell them apart."""

import re

_TITLE = r"(?:\w+ ){0,3}?(?:(?:condensed|consolidated|combined|interim|unaudited) )*(?:%s)(?: \w+){0,9}"
# Each statement's title, and lines that it cannot be without.
_STATEMENTS = {
    "balance sheet": (
        r"balance sheets?|statements? of (?:consolidated )?financial (?:position|condition)",
        [r"total assets", r"liabilities", r"equity|deficit"],
    ),
    "income statement": (
        r"(?:income|earnings) statements?|statements? of (?:consolidated )?(?:net )?(?:income|earnings|operations|profit|loss)",
        [r"revenue|sales|expenses", r"net (?:\W?\w+\W? )?(?:income|earnings|loss)|profit for", r"operati|tax"],
    ),
    "cash flow statement": (
        r"cash flows? statements?|statements? of (?:consolidated )?cash flows?",
        [r"operating activities|from operations", r"depreciation|amortization|compensation"],
    ),
}
_TITLES = {name: re.compile(_TITLE % title) for name, (title, _) in _STATEMENTS.items()}
_LONGEST_TITLE = 130
_FEWEST_AMOUNTS = 12
_TOP_LINES = 10


def statements_on(text: str) -> list[str]:
    """A statement has its title near the top of a page, above its usual lines. A note that repeats one does not."""
    top = [" ".join(re.findall(r"\w+", line)) for line in text[:1500].lower().split("\n")[:_TOP_LINES]]
    titled = [n for n, title in _TITLES.items() if any(len(t) <= _LONGEST_TITLE and title.fullmatch(t) for t in top)]
    if not titled or any(line.startswith("notes to") for line in top):
        return []
    page = " ".join(text.lower().split())
    if len(re.findall(r"\d,\d{3}|\d\.\d", page)) < _FEWEST_AMOUNTS and "|" not in page:
        return []
    return [name for name in titled if all(re.search(line, page) for line in _STATEMENTS[name][1])]
