"""The words that name each policy, and the other things that go by the same words."""

import re
from typing import Literal, NamedTuple

from assay.model.policy import Topic

_ACT = r"\bIRA\b|(?i:Inflation Reduction Act)"
PROVISIONS: dict[Literal["negotiation", "part_d", "inflation_rebates"], re.Pattern[str]] = {
    "negotiation": re.compile(
        r"(?i:(?:Medicare|CMS)(?:['’]s)? (?:Part [BD] )?(?:drug )?(?:pric(?:e|ing)[ -](?:negotiat|setting)|negotiat)\w*"
        r"|drug price negotiation|price negotiation program|maximum fair prices?|government[ -]price[ -]setting"
        r"|initial price applicability year)|\bIPAY\b"
    ),
    "part_d": re.compile(
        r"(?i)Part D (?:benefit |program )?re-?design|re-?design(?:ed| of| to)? (?:the )?(?:Medicare )?Part D"
        r"|Medicare (?:benefit )?re-?design|manufacturer discount(?:ing)? program"
    ),
    "inflation_rebates": re.compile(r"(?i)(?:Medicare|Part [BD]) inflation(?:ary|-based)? (?:rebates?|penalt\w+)"),
}
_GOVERNMENT = (
    r"(?:U\.?S\.?|United States|federal) (?:government|administration)|(?:Trump |the )administration|White House"
)
GOVERNMENT_DEAL = re.compile(
    rf"(?i)\b(?:agreements?|deal) with (?:the )?(?:{_GOVERNMENT})|(?:{_GOVERNMENT}) (?:pricing )?agreement"
    r"|\b(?:MFN|most.favou?red.nations?)\)? (?:\w+ ){0,2}(?:agreement|deal)\b"
)
# A government also buys medicines. An agreement to make them cheaper is the most-favoured-nation kind.
_CHEAPER = re.compile(
    r"(?i)\b(?:lower|reduc|align|comparable|parity)\w* (?:\S+ ){0,4}(?:costs|prices|pricing)\b|drug.pricing|TrumpRx"
    r"|\bprices\b.{0,60}\bdeveloped (?:countries|nations|markets)|\bvoluntary\b"
)


class _Policy(NamedTuple):
    cue: re.Pattern[str]
    namesake: re.Pattern[str]
    """What shows that a sentence means something else by the cue,"""
    despite: re.Pattern[str]
    """unless it has this too."""


_POLICIES: dict[Topic, _Policy] = {
    "ira": _Policy(
        re.compile("|".join([_ACT, *(f"(?i:{cue.pattern.removeprefix('(?i)')})" for cue in PROVISIONS.values())])),
        re.compile(
            r"(?i)\btax|repurchas|buyback|retirement|\bRoth\b|401\(k\)|ERISA|rollover|custodi|energy|climate|\bcredits\b"
            r"|turbine|solar|emission|IRA accounts?"
        ),
        re.compile(r"(?i)Medicare|\bdrugs?\b|Part [BD]\b|medicines|prescription|biologic"),
    ),
    "mfn": _Policy(
        re.compile(r"(?i:most.favou?red.nations?)|\bMFN\b|\bTrumpRx\b|\b(?:GLOBE|GUARD|GENEROUS)\)? [Mm]odel"),
        re.compile(
            r"(?i)\b(?:clauses?|provisions?|terms|rights?|contracts?|licens\w+|notes?|warrants?|investors?|lenders?"
            r"|status|tariff rates?|duty|WTO|customers?|supplier|purchasers?)\b"
        ),
        re.compile(
            r"(?i)executive order|administration|Medica[ir]|\bCMS\b|\bHHS\b|President|government|\bpolic(?:y|ies)"
        ),
    ),
    "tariffs": _Policy(
        re.compile(r"(?i:\btariffs?\b)|\bSection 232\b"),
        re.compile(
            r"(?i)feed-in|\bFERC\b|utilit|electricity|pipeline tariff|drug tariff|reimbursement tariff|national tariff"
            r"|\bDRG\b|hospital tariff|General Agreement on|\bNHS\b|“Tax(?:es)?”"
        ),
        re.compile(r"(?i)\bimport(?:s|ed)?\b|retaliat|trade (?:polic|war|restrict|barrier)"),
    ),
}
# In a paragraph on taxes or energy that has none of these, the Act is not the one on drug prices.
_HEALTH = re.compile(r"(?i)Medica|drug|pharma|health|medicine|pric(?:e|ing)|rebate|patient|Part [BD]\b|gross.to.net")
# Every cue has one of these.
_CAPITALS = ("IRA", "MFN", "IPAY", "TrumpRx", "GLOBE", "GUARD", "GENEROUS")
_STEMS = (
    *("inflation reduction", "price negotiat", "pricing negotiat", "medicare negotiat", "cms negotiat", "maximum fair"),
    *("part d negotiat", "price setting", "price applicability", "redesign", "re design", "manufacturer discount"),
    *(
        "medicare inflation",
        "part b inflation",
        "part d inflation",
        "favored nation",
        "favoured nation",
        "tariff",
        "section 232",
    ),
    *("s. government", "us government", "states government", "with the federal", "the administration", "white house"),
    "trump administration",
)


def may_concern(text: str) -> bool:
    """A quick test that spares most pages the reading."""
    plain = " ".join(text.lower().replace("-", " ").split())
    return any(word in text for word in _CAPITALS) or any(stem in plain for stem in _STEMS)


def cues(sentence: str, paragraph: str, *, of_medicine: bool) -> dict[Topic, list[re.Match[str]]]:
    """Where a sentence names each policy. `of_medicine` is whether its document speaks of Medicare or drug prices."""
    found = {
        topic: named
        for topic, policy in _POLICIES.items()
        if (named := list(policy.cue.finditer(sentence)))
        and (not policy.namesake.search(sentence) or policy.despite.search(sentence))
    }
    ira = _POLICIES["ira"]
    if not of_medicine or (ira.namesake.search(paragraph) and not _HEALTH.search(paragraph)):
        found.pop("ira", None)
    if "mfn" not in found and _CHEAPER.search(sentence) and (deal := GOVERNMENT_DEAL.search(sentence)):
        found["mfn"] = [deal]
    return found
