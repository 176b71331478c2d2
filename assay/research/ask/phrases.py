"""The small pieces that the routes' sentences share."""

import re
from collections.abc import Iterable, Sized
from dataclasses import dataclass
from datetime import date

from assay.model.questions import Query, Reply
from assay.model.sentences import Sentence
from assay.search.shelf import Company

SUPERSEDED = "Superseded"
"""The label of a sentence that gives a value which no longer stands."""

COMPARING = r"compar(?:e[ds]?|ison|ing)|versus|vs|against|relative|between|each|respective(?:ly)?|or"
WHAT_PRICE = r"what(?:'s| is| was| will)?(?! year| date)(?: [\w'&]+){0,4} (?:price(?! negotiation)|discount)"
COUNTS = {"two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "nine": 9, "ten": 10, "twelve": 12}
COUNT = rf"[1-9]\d?|{'|'.join(COUNTS)}"
# The days within which a company's next quarterly report is due.
_NEXT_REPORT = 145


@dataclass
class Partial(Reply):
    """An answer from tables, to which pages may have something to add."""

    since: date = date.min
    """Only pages that were published after this day do."""
    saying: str = ""
    """And only with words that fit this pattern."""


class Final(Reply):
    """The table is the authority. If it has nothing, a page with the same words would answer another question."""


def count_of(said: str) -> int:
    return COUNTS.get(said.lower()) or int(said)


def called(company: Company) -> str:
    """The gate would read the 10 of 10x Genomics as a number."""
    return company.ticker if company.ticker and re.search(r"\d", str(company)) else str(company)


def whose(company: Company) -> str:
    name = called(company)
    return f"{name}'" if name.endswith("s") else f"{name}'s"


def of_company(lead: str | None, sentence: Sentence) -> Sentence:
    """A sentence that was made for one company's page does not say whose it is."""
    return sentence.model_copy(update={"text": f"{lead}: {sentence.text}"}) if lead else sentence


def listed(names: Iterable[str]) -> str:
    *most, last = names
    return f"{', '.join(most)} and {last}" if most else last


def ran(route: str, query: str, rows: Sized, *, covered: bool = True) -> Query:
    status = "found" if len(rows) else "not_found" if covered else "not_covered"
    return Query(route=route, query=query, status=status, rows=len(rows))


def stale(what: str, day: date, today: date, *, is_last: bool = True) -> list[str]:
    """A warning, if something is given as the latest although a later report is due."""
    if (age := (today - day).days) <= _NEXT_REPORT:
        return []
    return [f"stale: {what} is of {day}, {age:,} days ago{', and the tables have nothing later' * is_last}"]
