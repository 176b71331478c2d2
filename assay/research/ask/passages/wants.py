"""The kind of answer that a question wants, and where a passage has one."""

import re
from typing import Literal

from assay.model.months import MONTH

Want = Literal["money", "percent", "count", "amount", "dose", "date", "duration", "name", "place", "cause", "any"]
FIGURES = ("money", "percent", "count", "amount", "dose")

_WHAT = (
    r"(?:^(?!(?:did|does|do|is|was|are|were|has|have|can|will|how|wh\w+)\b)|\bwhat(?:'s| is| was| are| were| will)\b)"
)
_CHANGE = (
    r"(?:gr[oe]w|increase|decrease|decline|rise|fall|drop|cut|reduce|lower|change|drag|impact|of (?:its|the|their))"
)
# The first that matches decides.
_ASKS: tuple[tuple[Want, str], ...] = (
    (
        "cause",
        r"\bwhy\b|\bwhat (?:\w+ )?(?:drove|drives|caused|explains?|led to|is driving)\b"
        r"|\breasons?\b|\bdrivers?\b|\bwhat(?:'s| is| was| lay) behind\b|\bhow come\b|\b(?:blame|attribute)d?\b",
    ),
    ("any", r"\bwhat (?:did|does|has|do) .* (?:say|said|tell|told|disclose)\b|^(?:did|does|do|is|was|has|can)\b"),
    ("duration", r"\bhow (?:long|often|soon|many (?:days|weeks|months|years|hours))\b|\bhalf.life\b"),
    ("count", r"\bhow many\b|\bnumber of\b|\bheadcount\b"),
    ("percent", r"\b(?:what|which) (?:\w+ )?(?:percent\w*|proportion|fraction|rate|stake|margin)\b"),
    ("percent", r"\bwhat (?:share|portion|part|slice) of\b"),
    (
        "money",
        rf"\bhow much\b(?!.*\b{_CHANGE}).*\b(?:pa(?:y|id)|cost|spen[dt]|raised?|"
        r"revenues?|sales|sell|sold|earn|cash|fees?|owe|put\w*|invest\w*)\b",
    ),
    ("amount", r"\bhow (?:much|large|big|high|low|deep|steep|fast|old|effective)\b"),
    ("amount", r"\bwhat (?:\w+ ){0,2}(?:reduction|increase|decline|improvement|growth) (?:did|does|was|is)\b"),
    ("date", r"(?:^|, |\b(?:by|until|since|and) )when\b|\b(?:what|which) (?:date|year|month|day|quarter)\b"),
    (
        "name",
        r"(?:^|, |\b(?:to|with|from|by) )whom?\b|\b(?:which|what) (?:\w+ )?(?:compan(?:y|ies)|firm|bank|person)\b",
    ),
    (
        "place",
        r"(?:^|, )where\b(?!.*\b(?:outlook|guidance|stand|revenue|sales|margin)\b)|"
        r"\b(?:which|what) (?:city|country|countries|state)\b",
    ),
    ("amount", r"^where\b.*\b(?:outlook|guidance|revenue|sales|margin)\b"),
    ("date", rf"{_WHAT}.*\b(?:date|deadline|expiry|expiration)\b"),
    ("dose", r"\b(?:dose|dosage)\b(?! forms?)(?<!by dose)"),
    ("percent", rf"{_WHAT}.*\b(?:rate|margin|percentage|market share|incidence|bioavailability)\b"),
    ("money", rf"{_WHAT}.*\b(?:prices?|fees?|salary|compensation|cost|proceeds|upfront|budget|dividend|bonus)\b"),
    ("money", r"\bwhat (?:[\w-]+ ){0,2}(?:did|does|will|is) .*\b(?:pay(?:ing)?|spend)\b|\b(?:what|at what) price\b"),
    ("money", rf"{_WHAT}(?!.*\b{_CHANGE}).*\b(?:sales|revenues?|expenses?|spend\w*)\b"),
    ("amount", rf"{_WHAT}.*\b(?:sales|revenues?|expenses?|spend\w*|income|eps|ratio|median|average|size|growth)\b"),
)

_SPELLED = r"(?i:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|fifteen|twenty|thirty|forty|fifty|hundred)"
# Not a year, a day of the month, a phase, a reference to a section or part of a name.
_NUMBER = (
    rf"(?<![\w.,/(-])(?<![Pp]hase )(?<!Section )(?<!Note )(?<!Item )(?!(?:19|20)\d\d\b|\d\d?, (?:19|20)\d\d)\d[\d,.]*"
    rf"|\b{_SPELLED}\b(?! months ended)"
)
_MONEY = (
    r"(?<!par value )[$€£¥] ?\(?\d(?![\d.]* par value)|\d (?:million|billion)\b(?! (?:shares|doses|people|patients))"
)
_PERCENT = r"\d\)? ?(?:%|percent|basis points)|\b(?:single|double)[- ]digit|\bteens\b"
_DATE = rf"(?<![$\d,.])\b(?:19|20)\d\d\b|\b(?:{MONTH})\b|(?i:\b(?:next|this|last) (?:year|quarter|month)|\byear.end)"
_SPAN = (
    rf"(?:\d|\b{_SPELLED}|\bone)\)?[ -](?i:business |calendar )?(?i:minute|hour|hr|day|week|month|year)s?\b(?! ended)"
)
_NO_NAME = (
    "Company|Parent|Phase|Inc|The|Agreement|Section|Chief|Executive|Financial|Officers?|Vice|President|Board|Directors?"
    "|Committee|Annual|Report|Form|Item|Note|Act"
)
_CAPITALS = rf"(?<=[\w,:;)] )(?!(?:{_NO_NAME}|{MONTH})\b)[A-Z][A-Za-z]+"
_ANSWERS: dict[Want, re.Pattern[str]] = {
    "money": re.compile(_MONEY),
    "percent": re.compile(_PERCENT),
    "count": re.compile(rf"(?<![$€£])(?:{_NUMBER})(?![\d,.]* ?%)"),
    "amount": re.compile(rf"{_MONEY}|{_PERCENT}|{_NUMBER}"),
    "dose": re.compile(
        r"\d ?(?:[mµμ]?g|mcg|ppm|m[lL]|IU|units?|mCi|grams?)\b|\b(?:tablet|capsule|caplet|drop)s? every"
    ),
    "date": re.compile(_DATE),
    "duration": re.compile(
        rf"{_SPAN}|\b(?:into|through|until|expire\w* in)\b[^.]{{0,35}}\b20\d\d|\b(?:daily|weekly|monthly|every \w+)"
    ),
    "name": re.compile(_CAPITALS),
    "place": re.compile(rf"(?:\b(?:in|at|of|from)(?: the)? |, ){_CAPITALS}"),
    "cause": re.compile(
        r"(?i)\b(?:because|due (?:\w+ )?to|driven|drove|drivers?|result(?:ed|ing)? (?:of|from)|"
        r"(?<!not )reflect\w*|solely|purpose|attribut\w+"
        r"|owing to|led by|fueled by|caused by|in order to|thanks to|"
        r"following|related to|based on|in response to|reasons?|why stopped|benefit\w* from)\b"
    ),
}


def wanted_by(question: str) -> Want:
    return next((want for want, pattern in _ASKS if re.search(pattern, question.lower())), "any")


def answers_in(text: str, want: Want) -> list[re.Match[str]]:
    """Every stretch that is an answer of that kind. Anything may answer a question that wants `any`."""
    return list(_ANSWERS[want].finditer(text))
