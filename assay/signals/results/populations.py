"""Whom a trial treats: the disease, the line of therapy and the biomarkers."""

import re
from collections.abc import Iterable

_LINES = {
    "neoadjuvant": r"neo-?adjuvant|peri-?operative",
    "adjuvant": r"(?<!neo)(?<!neo-)adjuvant (?:treatment|therapy|setting|[a-z]+(?:mab|nib))|as adjuvant",
    "maintenance": r"maintenance",
    "1L": r"(?<!after )(?<!following )(?<!on )(?<!failed )(?<!to )(?<!of )(?:first|1st|front)[- ]?line|1L"
    r"|untreated(?! brain| CNS)|(?:treatment|chemotherapy)[- ]na[iï]ve|newly[- ]diagnosed",
    "3L+": r"(?:third|3rd|fourth)[- ]line|[34]L\+?|heavily pre-?treated"
    r"|(?:at least|≥|>=) ?(?:two|three|[23]) (?:prior|previous)|(?:two|three|[23]) or more (?:prior|previous)",
    "2L+": r"(?:second|2nd)[- ]line|2L\+?|(?<!not )(?<!not been )previously[- ]treated|pre-?treated|relapsed|refractory"
    r"|platinum[- ]resistant|progress(?:ed|ion|ing) (?:on|after|following|during)|(?:who|that) (?:have )?failed"
    r"|after (?:failure|prior|first[- ]line)",
}
_REQUIRED = {
    "1L": r"(?i)\b(?:no|not (?:have )?received(?: any)?) (?:prior|previous) (?:systemic|chemo)[\w -]{0,40}"
    r" for (?:\w+ ){0,4}(?:advanced|metastatic|recurrent)|previously untreated|(?:treatment|therapy)[- ]na[iï]ve",
    "3L+": r"(?i)(?:(?:at least|≥|>=) ?(?:two|three|[23])|(?:two|three|[23]) or more)"
    r" (?:prior |previous )(?:\w+ )?(?:lines|regimens|therapies)",
    "2L+": r"(?i)\bprogress(?:ed|ion) (?:on|after|following|during)\b|\brelapsed(?: or |/| and/or )refractory"
    r"|(?:at least|≥|>=) ?(?:one|1) (?:prior|previous)|\b(?:failed|refractory to) (?:\w+ ){0,2}standard",
}
_ADULT, _OLDER = 18, 60
_GENES = "EGFR|ALK|ROS1|KRAS|NRAS|BRAF|HER2|MET|RET|NTRK|FGFR[1-4]?|BRCA[12]?|PIK3CA|ESR1|IDH[12]|FLT3|NPM1|KMT2A|TP53"
_MARKERS = rf"{_GENES}|PD-?L1|HR|ER|CLDN ?18\.2|B7-H3|DLL3|HPV|MTAP"
_BIOMARKER = re.compile(
    rf"\b(?P<marker>{_MARKERS})(?:\))?(?:(?:[- ]|(?<!\b[HEA]R))(?P<variant>[A-Z]\d{{2,3}}[A-Z]?\b|(?i:exon ?\d+))"
    r"|(?P<negative>(?i:[- ](?:negative|wild[- ]?type))|[-−](?=[ /,)]|$))|(?P<level>(?i:[- ](?:low|high)))"
    r"|[^,;.]{0,32}?(?P<cutoff>(?:≥|>=|<|>) ?\d+)"
    r"|\+|m\b|(?i:[- ](?:gene )?(?:positive|mutat|mutant|express|overexpress|amplif|fusion|rearrang|alter|delet)))"
)
_STATES = {
    "MSI-H/dMMR": r"MSI-?[Hh]|dMMR|(?i:microsatellite instability|mismatch repair[- ]deficient)",
    "MSS/pMMR": r"\bMSS\b|pMMR|(?i:microsatellite[- ]stable|mismatch repair[- ]proficient)",
    "eosinophilic": r"(?i:eosinophilic (?:asthma|phenotype))",
}


def lines(text: str) -> list[str]:
    found = [line for line, pattern in _LINES.items() if re.search(rf"(?i)\b(?:{pattern})(?!\w)", text)]
    return [line for line in found if line != "2L+" or "3L+" not in found or re.search(r"(?i)second|2nd|2L", text)]


def biomarkers(text: str) -> list[str]:
    found = {name for name, pattern in _STATES.items() if re.search(pattern, text)}
    for match in _BIOMARKER.finditer(text):
        state = match["variant"] or match["level"] or (match["cutoff"] or "").replace(">=", "≥").replace(" ", "")
        if match["negative"] or re.search(r"(?i)\b(?:without|no)\b[^,;.]{0,30}$", text[: match.start()]):
            state = "negative"
        state = state.strip("- ") or "positive"
        found.add(f"{match['marker'].replace('PDL1', 'PD-L1')} {state if state[1].isdigit() else state.lower()}")
    return sorted(found)


def without_biomarkers(text: str) -> str:
    return re.sub(rf"(?:{'|'.join([_BIOMARKER.pattern, *_STATES.values()])})\w*", " ", text)


def line_of(titles: str, eligibility: str) -> list[str]:
    """What the titles say, or else what the inclusion criteria say, if that is one thing."""
    included = re.split(r"(?i)exclusion criteria", eligibility)[0]
    required = [line for line, pattern in _REQUIRED.items() if re.search(pattern, included)]
    required = ["3L+"] if required == ["3L+", "2L+"] else required
    has_parts = re.search(r"(?i)\b(?:cohort|part|module|sub-?study|arm)s? (?:[A-H]|\d)", included)
    return lines(titles) or (required if len(required) == 1 and not has_parts else [])


def ages(eligibility: str) -> str | None:
    limits = {
        end: int(count) if unit.startswith("Year") else 0
        for end, count, unit in re.findall(r"(?m)^(Min|Max)imum age: (\d+) (\w+)", eligibility)
    }
    if limits.get("Max", _ADULT + 1) <= _ADULT:
        return "children"
    if "Min" not in limits:
        return None
    return "children and adults" if limits["Min"] < _ADULT else "adults" if limits["Min"] < _OLDER else "older adults"


def listed(values: Iterable[str]) -> str | None:
    return "; ".join(values) or None
