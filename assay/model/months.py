"""Months and quarters as documents name them. Not from `calendar`, whose names follow the locale."""

MONTH = "January|February|March|April|May|June|July|August|September|October|November|December"
MONTHS = MONTH.split("|")
SHORT_MONTHS = [month[:3].lower() for month in MONTHS]
# The three letters with which a month begins, written out or not.
MONTH_START = f"(?:{'|'.join(month[:3] for month in MONTHS)})"
QUARTERS = ["first", "second", "third", "fourth"]


def month_number(name: str) -> int | None:
    """Of a name in any case, judged by its first three letters."""
    start = name[:3].lower()
    return SHORT_MONTHS.index(start) + 1 if start in SHORT_MONTHS else None
