"""What must stay true for a claim to stand. A condition is read by the patterns here, and never run as code or SQL."""

import operator
import re
from contextlib import suppress
from datetime import date, datetime
from difflib import get_close_matches
from typing import Any, Literal, Self

from dateutil import parser as dates
from pydantic import model_serializer, model_validator

from assay.model.measures import FLOWS
from assay.model.numbers import read_number
from assay.model.sentences import Frozen

Test = Literal["level", "growth", "verdict", "status", "completion", "catalyst", "quiet", "review"]

# Each by its unit. Metrics are the screen's, and the others are reported for a quarter.
METRICS = dict.fromkeys(("liquidity", "annual_burn", "ttm_burn", "market_cap"), "USD")
METRICS |= {"cash_runway_years": "years", "ttm_runway_years": "years", "burn_to_cap_ratio": "%"}
REPORTED = (*sorted(FLOWS), "cash", "liquidity", "inventory", "receivables")
VERDICTS = ("danger", "possible", "clear", "generates cash")
STATUSES = (
    *("not yet recruiting", "recruiting", "enrolling by invitation", "active not recruiting"),
    *("suspended", "terminated", "completed", "withdrawn"),
)
COMPARISONS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
EXAMPLES = (
    "cash_runway_years >= 1.5",
    "revenue >= $50M",
    "revenue growth >= 10% for DRUG",
    "verdict is not danger",
    "NCT01234567 is not terminated, suspended or withdrawn",
    "NCT01234567 completes by 2027-06-30",
    "pdufa by 2027-03-31 for DRUG",
    "no new restatement",
    "review by 2027-01-31",
)

_OTHER_NAMES = {"runway": "cash_runway_years", "cash_runway": "cash_runway_years", "sales": "revenue"}
_OTHER_NAMES |= {"burn": "annual_burn", "burn_to_cap": "burn_to_cap_ratio", "r&d": "research_and_development"}
_SIGNS = {"≥": ">=", "≤": "<=", "at least": ">=", "at most": "<=", "above": ">", "below": "<"}
_POWERS = {"k": 3, "thousand": 3, "m": 6, "mm": 6, "million": 6, "b": 9, "bn": 9, "billion": 9}
_NUMBER = re.compile(rf"(?i)(?P<digits>.*?[\d)]) ?(?P<unit>%|percent|years?|months?|{'|'.join(_POWERS)})?")
# No company's measure is this few dollars: its scale was left out.
_PETTY = 10_000
_COMPARED = rf"(?: is)? ?(?P<comparison>[<>]=?|{'|'.join(_SIGNS)}) ?(?P<threshold>.+?)"
_AMONG = r"(?:(?P<negated>is not|!=)|is|==?) (?P<among>.+?)"
_FOR = r"(?: for (?P<subject>.+))?"
_FORMS: dict[Test, str] = {
    "review": r"review by (?P<day>.+)",
    "quiet": rf"no new (?P<what>[\w -]+?)(?: findings?)?{_FOR}",
    "verdict": rf"(?:danger zone )?verdict {_AMONG}{_FOR}",
    "completion": r"(?P<what>NCT\d{8}) completes by (?P<day>.+)",
    "status": rf"(?P<what>NCT\d{{8}})(?: status)? {_AMONG}",
    "catalyst": rf"(?:catalyst )?(?P<what>readout|pdufa|adcom|loe|[0-9a-f]{{16}}) "
    rf"(?:by|(?P<negated>after)) (?P<day>.+?){_FOR}",
    "growth": rf"(?:quarterly )?(?P<what>[\w& -]+?)(?: yoy| year.on.year)?[ _]growth{_COMPARED}{_FOR}",
    "level": rf"(?:quarterly )?(?P<what>[\w& -]+?){_COMPARED}{_FOR}",
}


class Condition(Frozen):
    """Make one with `Condition.parse`, from words such as the `EXAMPLES`. Those words are all that is stored.

    It says what must hold, so a kill signal is written as its opposite. It is about the thesis's company, unless it
    ends in `for` and another company or a drug.
    """

    text: str
    test: Test
    what: str = ""
    """A measure, a study's number, a type or the id of a catalyst, or a kind or detector of findings."""
    subject: str | None = None
    comparison: str = ""
    threshold: float = 0
    among: tuple[str, ...] = ()
    negated: bool = False
    day: date = date.max

    @classmethod
    def parse(cls, text: str) -> Self:
        """Raises ValueError, with the cause."""
        return cls.model_validate(text)

    @model_validator(mode="before")
    @classmethod
    def _read(cls, text: Any) -> dict[str, Any]:
        if not isinstance(text, str) or len(text) > 300:
            raise ValueError(f'a condition is a short line in quotation marks, such as "{EXAMPLES[0]}"')
        text = " ".join(text.split())
        for test, form in _FORMS.items():
            if match := re.fullmatch(form, text, re.IGNORECASE):
                try:
                    return {"text": text, "test": test} | _fields(test, match.groupdict())
                except ValueError as error:
                    raise ValueError(f"in {text!r}, {error}") from None
        raise ValueError(f"{text!r} is not a condition. Write one like these: {'; '.join(EXAMPLES)}")

    @model_serializer
    def __str__(self) -> str:
        return self.text

    @property
    def unit(self) -> str:
        return "%" if self.test == "growth" else METRICS.get(self.what, "USD")


def _fields(test: Test, said: dict[str, Any]) -> dict[str, Any]:
    fields = {name: words for name, words in said.items() if words} | {"negated": bool(said.get("negated"))}
    if what := said.get("what"):
        fields["what"] = what.upper() if test in ("status", "completion") else _snake(what)
    if test in ("level", "growth"):
        fields["what"] = measure = read_measure(said["what"])
        if test == "growth" and measure not in REPORTED:
            raise ValueError(f"{measure} has no growth. These have: {', '.join(REPORTED)}")
        fields["comparison"] = _SIGNS.get(said["comparison"].lower(), said["comparison"])
        fields["threshold"] = read_amount(said["threshold"], "%" if test == "growth" else METRICS.get(measure, "USD"))
    if among := said.get("among"):
        # The registry prints one status with a comma in it.
        listed = re.split(r",? or |, ?", among.lower().replace("_", " ").replace("active, not", "active not"))
        fields["among"] = [one_of(word, VERDICTS if test == "verdict" else STATUSES) for word in listed]
    return fields | ({"day": read_day(said["day"])} if said.get("day") else {})


def _snake(words: str) -> str:
    return re.sub(r"[ -]+", "_", words.strip().lower())


def one_of(word: str, known: tuple[str, ...]) -> str:
    if word in known:
        return word
    close = get_close_matches(word, known, 1, 0.8)
    raise ValueError(f"{word!r} is unknown. {f'Did you mean {close[0]}?' if close else 'Use ' + ', '.join(known)}")


def read_measure(words: str) -> str:
    return one_of(_OTHER_NAMES.get(_snake(words), _snake(words)), tuple(dict.fromkeys([*METRICS, *REPORTED])))


def read_amount(words: str, unit: str) -> float:
    """A number of dollars or years, or a fraction. One that could mean two things is refused."""
    example = {"USD": "$50M or $1.2B", "%": "12%", "years": "1.5 or 18 months"}[unit]
    match = _NUMBER.fullmatch(words.strip())
    suffix = ((match and match["unit"]) or "").lower().rstrip("s")
    scales = {"USD": _POWERS, "%": {"%": -2, "percent": -2}, "years": {"year": 0, "month": 0}}[unit] | {"": 0}
    with suppress(ValueError):
        if match and suffix in scales and (unit == "USD" or "$" not in words):
            value = read_number(match["digits"], scale=scales[suffix])
            if suffix or not {"USD": 0 < abs(value) < _PETTY, "%": abs(value) >= 1}.get(unit):
                return value / 12 if suffix == "month" else value
    raise ValueError(f"{words!r} is not written like {example}")


def read_day(day: Any) -> Any:
    """A whole date in any spelling that has one meaning."""
    if not isinstance(day, str):
        return day.date() if isinstance(day, datetime) else day
    orders = [False] if re.match(r"\s*\d{4}", day) else [False, True]
    with suppress(ValueError, OverflowError):
        # Whatever the words leave out comes from the default, so two defaults must agree.
        defaults = datetime(2001, 1, 1), datetime(2002, 3, 3)
        readings = {dates.parse(day, default=d, dayfirst=order).date() for d in defaults for order in orders}
        if len(readings) == 1 and re.search(r"\d{4}", day):
            return readings.pop()
    raise ValueError(f"{day!r} does not name one day. Write it like 2027-03-31")
