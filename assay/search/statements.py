"""Which pages print a primary financial statement. Hundreds mention one, and words alone cannot tell them apart."""

import re

# Each statement's title, without spaces because PDFs break words, and the lines that it cannot be without.
_OF = "statements?of(?:consolidated)?"
_STATEMENTS = {
    "balance sheet": (
        f"balancesheet|{_OF}financial(?:position|condition)",
        ["cash", "total ?(?:current )?(?:assets|liab)"],
    ),
    "income statement": (
        f"(?:income|earnings)statement|{_OF}(?:net)?(?:income|earnings|operations|profit|loss)",
        ["revenue|sales|expenses", r"net (?:\W?\w+\W? )?(?:income|earnings|loss)|profit for", "operati|tax"],
    ),
    "cash flow statement": (f"cashflows?statement|{_OF}cashflow", ["operating activities|(?:from|by|in) operations"]),
}
_ABOUT_ONE = re.compile(r"notes to|analysis|selected|summar|supplement|reconcil|(?<!share) data\b|parent|guarantor")
_TOP_LINES, _LONGEST_TITLE = 7, 160
_FEWEST_NUMBERS = 6


def statements_on(text: str) -> list[str]:
    """A statement's title opens its page, above its usual lines. A discussion of it says more in between."""
    top = text[:600].lower().split("\n")[:_TOP_LINES]
    titles = [line for line in top if len(line) <= _LONGEST_TITLE and not line.endswith((".", ":"))]
    letters = [re.sub(r"[\W\d]", "", line) for line in titles]
    titled = [name for name, (title, _) in _STATEMENTS.items() if any(re.search(title, line) for line in letters)]
    if not titled or _ABOUT_ONE.search(" ".join(top[:4]).replace("and supplementary data", "")):
        return []
    page = " ".join(text.lower().split())
    if len(re.findall(r"\d,\d{3}|\d\.\d|\| \$?\d", page)) < _FEWEST_NUMBERS:
        return []
    return [name for name in titled if all(re.search(line, page) for line in _STATEMENTS[name][1])]
