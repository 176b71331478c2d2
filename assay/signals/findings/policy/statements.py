"""What a sentence on a policy says of the company itself, if anything."""

import re
from collections.abc import Set

from assay.model.policy import Statement, Topic
from assay.signals.findings.policy.topics import GOVERNMENT_DEAL

_OURS = re.compile(r"\b(?:[Ww]e|[Oo]ur|us|[Tt]he Company)\b")
_SUPPOSED = re.compile(
    r"(?i)\b(?:(?-i:may)|might|could|would|if|whether|possible|potential(?:ly)?|cannot|unable|uncertain\w*|risks?|any"
    r"|no assurance|can)\b"
)
_SELECTED = re.compile(
    r"(?i)\b(?:(?:was|were|been|be|is|are) (?:also |\w+ly )?(?:selected|chosen|named)"
    r"|included (?:in|on|among) the (?:\w+ )?list"
    r"|(?:HHS|CMS|government|Services|Medicare)\W{0,2} (?:has |had |also )?(?:selected|chose|named)|selection of"
    r"|(?:list|selected)\b[^.;]{0,80}\binclud(?:es|ed|ing)|selected (?:drugs?|products?|medicines?),"
    r"|(?:maximum fair|negotiated) prices? (?:for|of)|price.setting (?:on|for))\b"
)
# States' affordability boards select drugs too.
_NOT_SELECTED = re.compile(r"(?i)\b(?:not|none|no|(?:in)?eligible|PDABs?|affordability)\b")
_OF_NEGOTIATION = re.compile(r"(?i)negotiat|price.setting|(?:set|established|fair) pric|\bselect(?:ed|ion)\b|IPAY")
_AGREED = re.compile(
    r"(?i)\b(?:entered|reached|signed|announced|finalized|executed|our|voluntary|recent|landmark|historic)\b"
)
_UNSIGNED = re.compile(
    r"(?i)\b(?:not|other|several|certain|some|multiple) (?:\w+ ){0,2}(?:yet|entered|reached|signed|companies"
    r"|manufacturers)|\bpeers\b|competitors|\b(?:discussions?|talks|negotiating|seek\w*|hope\w*|toward)\b"
)
_SUED = re.compile(r"(?i)\b(?:filed (?:a |an )?(?:lawsuit|suit|complaint|litigation|action)|sued)\b")
_OF_THE_STATE = re.compile(
    r"(?i)challeng|constitutional|government|Department|\bHHS\b|\bCMS\b|Customs|Secretary|refund"
)
_BY_OTHERS = re.compile(
    r"(?i)\b(?:companies|manufacturers|groups|associations|parties|states|Chamber|PhRMA|plaintiffs)\b"
)
_UNAFFECTED = re.compile(
    r"(?i)(?:\bnot|n['’]t) (?:\S+ ){0,14}?(?:material|significant|meaningful)(?:ly)?(?: adverse\w*| negative\w*)?"
    r"(?: (?:impact|effect|affect)|\W*$| to\b)|\b(?:immaterial|negligible|minimal|manageable|de minimis)\b"
    r"|\bno (?:material|significant|meaningful) |\b(?:are|is|be|remains?) (?:currently )?(?:exempt|excluded)\b"
    r"|grace period"
)
_FELT = re.compile(
    r"(?i)\b(?:driven by|due to|offset by|because of|attributable to|as a result of|reflect(?:s|ed|ing)"
    r"|impacted by|despite|headwinds?|tailwinds?|absorb\w*|benefit(?:ed|ted|ing) from)\b"
)
_RESULTS = re.compile(
    r"(?i)\b(?:sales|revenues?|growth|grew|declin\w+|margins?|EPS|earnings|cash flow|guidance|outlooks?|headwinds?"
    r"|cost of (?:goods|products|sales)|gross.to.net|net pric\w+)\b"
)
_WORD = re.compile(r"\b[A-Z][A-Za-z]{3,}\b")
_NOT_NAMES = re.compile(
    r"(?i)medica(?:re|id)|part|inflation|reduction|congress\w*|president|trump\w*|biden|secretary|department|centers?"
    r"|human|health|services|united|states|america\w*|chin(?:a|ese)|mexico|canada|europe\w*|union|white|house|ipay"
    r"|drugs?|price|negotiation|program|maximum|fair|administration|company"
    r"|january|february|march|april|june|july|august"
    r"|(?:septem|octo|novem|decem)ber|\w+ly|however|further\w*|moreover|although|amendment|court|district|note|item"
    r"|pharmaceuticals?|orphan|beautiful|bill|obbba|section|gaap|mfps|ndas|blas"
)


def names_in(sentence: str, common: Set[str]) -> list[str]:
    """Capitalised words that the document never sets in lower case, and that belong to no law, agency or calendar."""
    words = (word for word in _WORD.findall(sentence) if word.lower() not in common and not _NOT_NAMES.fullmatch(word))
    return list(dict.fromkeys(words))


def statement(sentence: str, topic: Topic, named_at: int, common: Set[str]) -> Statement:
    """`named_at` is where the sentence names the policy."""

    def asserted(pattern: re.Pattern[str]) -> re.Match[str] | None:
        match = pattern.search(sentence)
        return match if match and not _SUPPOSED.search(sentence, 0, match.end()) else None

    ours = _OURS.search(sentence)
    if topic == "ira" and _OF_NEGOTIATION.search(sentence) and (chosen := asserted(_SELECTED)):
        near = sentence[max(0, chosen.start() - 80) : chosen.end() + 80]
        if names_in(near, common) and not _NOT_SELECTED.search(sentence, 0, chosen.end()):
            return "selected"
    is_signed = asserted(GOVERNMENT_DEAL) and _AGREED.search(sentence) and not _UNSIGNED.search(sentence)
    if topic == "mfn" and is_signed and (ours or not _BY_OTHERS.search(sentence)):
        return "agreement"
    if (
        (sued := asserted(_SUED))
        and _OF_THE_STATE.search(sentence)
        and not _BY_OTHERS.search(sentence, 0, sued.start())
    ):
        return "lawsuit"
    if ours and asserted(_UNAFFECTED):
        return "unaffected"
    felt = _FELT.search(sentence, 0, named_at + 60)
    if felt and _RESULTS.search(sentence) and not _SUPPOSED.search(sentence):
        return "effect"
    return "general"
