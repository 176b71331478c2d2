"""Endpoints by their many names, and the parts of a definition that decide whether two are the same."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from assay.model.results import Assessor

Scale = Literal["rate", "time", "change", "annual rate", "own"]

# Each is the best that a participant ever had, so it has no timepoint.
BEST_RESPONSES = ("ORR", "CR", "DCR")

_FREE = r"[- ]free[- ]survival"
# Capitals in a pattern match only capitals, or "os" and "cr" would be endpoints.
_ENDPOINTS: dict[Scale, dict[str, str]] = {
    "time": {
        "PFS2": rf"PFS-?2|second progression{_FREE}|progression{_FREE} 2(?![\d.])",
        "rPFS": rf"rPFS|radio(?:graphic|logical) (?:PFS|progression{_FREE})",
        "PFS": rf"m?PFS|progression{_FREE}",
        "OS": r"m?OS|overall[- ]survival|(?<=median )survival",
        "DOR": r"m?D[Oo]R|duration of (?:objective |overall )?response|response duration",
        "iDFS": rf"[Ii]DFS|invasive[- ]disease{_FREE}",
        "DFS": rf"m?DFS|disease{_FREE}",
        "EFS": rf"m?EFS|event{_FREE}",
        "RFS": rf"m?RFS|(?:recurrence|relapse){_FREE}",
        "MFS": rf"MFS|metastasis{_FREE}",
        "TTP": r"TTP|time to (?:disease |tumou?r )?progression",
        "MACE": r"MACE|major adverse cardi(?:ovascular|ac) events?",
    },
    "rate": {
        "pCR": r"pCR|patholog(?:ic|ical) complete response",
        "CR": r"(?:CRR?|complete (?:response|remission)s?)(?! letter|\)? ?(?:/|\+|or\b|plus\b|with (?:inc|part)))",
        "ORR": r"c?ORR|(?:objective|overall) (?:tumou?r )?responses?"
        r"|(?:^|(?<=the )|(?<=\ba )|(?<=confirmed )|(?<=: ))response rates?",
        "DCR": r"DCR|disease[- ]control rates?",
        "CBR": r"CBR|clinical[- ]benefit rates?",
        "MRD negativity": r"(?:MRD|minimal residual disease)[- ]negativity",
        **{f"PASI {n}": rf"PASI[- ]?{n}" for n in (50, 75, 90, 100)},
        **{f"EASI {n}": rf"EASI[- ]?{n}" for n in (50, 75, 90, 100)},
        **{f"ACR{n}": rf"ACR[- ]?{n}" for n in (20, 50, 70)},
        **{f"HiSCR{n}": rf"HiSCR[- ]?{n}" for n in (50, 75, 90)},
        "IGA 0/1": r"v?IGA(?:-AD)?\)?(?: score| response)?(?: of)? 0(?:/| or )1",
        "SRI-4": r"SRI[- ]?4",
        "SVR12": r"SVR[- ]?12",
        "clinical remission": r"clinical remission",
        "MASH resolution": r"[MN]ASH resolution|resolution of (?:[MN]ASH|steatohepatitis)",
    },
    "change": {
        "body weight": r"(?:body[- ]?)weight|weight(?= loss| reduction| change)",
        "HbA1c": r"(?:Hb)?A1[Cc]|glyc(?:osyl)?ated ha?emoglobin",
        "LDL-C": r"LDL[- ](?:C|cholesterol)|low[- ]density lipoprotein cholesterol",
        "FEV1": r"FEV ?1|forced expiratory volume in (?:1|one) second",
        "FVC": r"FVC|forced vital capacity",
        "6MWD": r"6MWD|(?:6|six)[- ]minute walk(?:ing)? (?:distance|test)",
        "monthly migraine days": r"monthly migraine days",
        **{name: name for name in ("UAS7", "ISS7", "MADRS", "PANSS", "CDR-SB", "ALSFRS-R", "MG-ADL", "BCVA")},
    },
    "annual rate": {
        "exacerbation rate": r"AAER"
        r"|annual(?:i[sz]ed)? (?:(?:asthma )?exacerbation rate|rate of (?:\w+ )?exacerbations)",
        "relapse rate": r"annuali[sz]ed relapse rate",
        "bleeding rate": r"ABR|annuali[sz]ed bleed(?:ing)? rate",
    },
}


def _either_case(pattern: str) -> str:
    """Lower-case letters match either case. Escapes and sets stay as they are."""
    return re.sub(r"\\.|\[.*?\]|([a-z])", lambda m: f"[{m[1]}{m[1].upper()}]" if m[1] else m[0], pattern)


_NAMED = [(name, scale) for scale, named in _ENDPOINTS.items() for name in named]
_ANY = re.compile(
    r"(?<![\w/])(?:{})(?!\w)".format("|".join(f"({_either_case(_ENDPOINTS[s][name])})" for name, s in _NAMED))
)
# These make it another endpoint.
_QUALIFIED = re.compile(
    r"(?i)\b(intracranial|CNS|PSA|molecular|cytogenetic|metabolic|ha?ematologic(?:al)?|stringent|unconfirmed|durable"
    r"|(?:steroid|corticosteroid)-free|time to|duration of)(?: (?:an?|confirmed|median|first))? $"
)
_TIMEPOINT = re.compile(
    r"(?i)\b(?:(?:at|through|by|to|after) (?P<unit>week|month|year|day) (?P<count>\d{1,3})\b"
    r"|(?:at|after) (?P<count2>\d{1,3}|one|two|three|five|six)[- ](?P<unit2>week|month|year|day)s?\b(?! \()"
    r"|(?<![\d.·])(?P<count3>\d{1,3}|one|two|three|five|six)[-‐‑ ](?P<unit3>week|month|year)\b)"
)
_PLAIN_CHANGE = re.compile(r"(?i)(?!.*(?:\band\b|,|provoca|concentration|area under|AUC))(?:.*\bchanges?\b.*)?")
_COUNTS = {"one": 1, "two": 2, "three": 3, "five": 5, "six": 6}
_ASSESSORS: dict[Assessor, re.Pattern[str]] = {
    "central": re.compile(r"\b(?:BICR|BIRC|IRC|ICR|IRF)\b|(?i:\b(?:independent|central)\w*(?:[ ,]+\w+){0,2} review)"),
    "investigator": re.compile(r"(?i)\binvestigators?\b(?!['’]?s?['’]? choice|['’]?s? global)"),
}
_RECIST = r"(?:RECIST|(?i:Response Evaluation Criteria in Solid Tumou?rs))"
_CRITERIA = {
    "iRECIST": r"\bir?RECIST",
    "mRECIST": rf"\bmRECIST|(?i:modified) {_RECIST}",
    "RECIST 1.1": rf"\b{_RECIST}[^.;]{{0,40}}1\.1",
    "RECIST 1.0": rf"\b{_RECIST}[^.;]{{0,40}}1\.0",
    "RECIST": rf"\b{_RECIST}",
    **{name: rf"(?i)\b{name}" for name in ("Lugano", "IMWG", "iwCLL", "PCWG")},
    **{name: rf"\b{name}\b" for name in ("RANO", "ELN", "IWG")},
}


class Mention(NamedTuple):
    name: str
    scale: Scale
    start: int
    stop: int


def mentions(text: str, own: Iterable[str] = ()) -> list[Mention]:
    """In order. `own` are a trial's registered names for endpoints that the list lacks."""
    found: list[Mention] = []
    for match in _ANY.finditer(text):
        name, scale = _NAMED[(match.lastindex or 1) - 1]
        if found and re.fullmatch(r"(?i)(?: rates?)? [(\[]", text[found[-1].stop : match.start()]):
            # Its abbreviation.
            found[-1] = found[-1]._replace(stop=match.end() + text.startswith((")", "]"), match.end()))
        elif name != "MACE" and (qualified := _QUALIFIED.search(text, max(0, match.start() - 40), match.start())):
            word = qualified[1].upper() if len(qualified[1]) == 3 else qualified[1].lower()
            found.append(Mention(f"{word} {name}", "time" if " " in word else scale, qualified.start(), match.end()))
        else:
            found.append(Mention(name, scale, *match.span()))
    for name in own:
        if named := re.search(rf"(?i)\b{re.escape(name)}(?!\w)", text):
            start, stop = named.span()
            found = [m for m in found if m.stop <= start or m.start >= stop] + [Mention(name, "own", start, stop)]
    return sorted(found, key=lambda mention: mention.start)


def registered(measure: str) -> tuple[str, Scale]:
    """The endpoint that a registry's measure is. One that lists several, or relates one to more, is its own."""
    found = {(mention.name, mention.scale) for mention in mentions(measure)}
    if {name for name, _ in found} == {"ORR", "CR"}:
        return "ORR", "rate"
    is_other = re.search(r"(?i)correlat|associat|relationship|\bpartial (?:response|remission)|adverse event", measure)
    if len(found) == 1:
        [(name, scale)] = found
        is_share = scale == "change" and re.search(
            r"(?i)(?:participants|patients|subjects) (?:with|who|achiev)", measure
        )
        is_of_skin = name == "CR" and re.search(r"(?i)hives|itch\b|UAS", measure)
        # Such as the dose that causes a fall in FEV1, or the area under its curve.
        is_derived = scale == "change" and not _PLAIN_CHANGE.fullmatch(measure, 0, mentions(measure)[0].start)
        if not (is_share or is_derived) and not is_of_skin and (not is_other or name in ("ORR", "DCR", "MACE")):
            return name, scale
    return " ".join(measure.split()).rstrip("."), "own"


def timepoints(text: str) -> list[tuple[str, re.Match[str]]]:
    """Each `week 16` or `month 12`, and where it stands. A year is twelve months."""
    found = []
    for match in _TIMEPOINT.finditer(text):
        count, unit = ((match[part] or match[f"{part}2"] or match[f"{part}3"]).lower() for part in ("count", "unit"))
        number = _COUNTS.get(count) or int(count)
        found.append((f"month {12 * number}" if unit == "year" else f"{unit} {number}", match))
    return found


def assessor(text: str) -> Assessor | None:
    named = [name for name, pattern in _ASSESSORS.items() if pattern.search(text)]
    return named[0] if len(named) == 1 else None


def criteria(text: str) -> str | None:
    named = [name for name, pattern in _CRITERIA.items() if re.search(pattern, text)]
    return (
        "; ".join(name for name in named if name != "RECIST" or not any("RECIST" in n for n in {*named} - {name}))
        or None
    )
