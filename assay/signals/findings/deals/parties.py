"""Who is bought or grants the rights, and who pays."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from assay.model.identifiers import name_alias
from assay.signals.findings.deals.genres import Genre
from assay.signals.findings.deals.names import Party, called, parties_in
from assay.signals.findings.deals.text import Span, Text

_OPENING = 25_000
_PREAMBLE = 3000
_FIRST_PARTY = re.compile(
    r'\b(?i:among|amongst|between)\b:? [^"]{5,400}?\((?:[^()"]{0,60} )?"(?![\w ]{0,20}Agreement)'
    r'|, an? [^"]{5,300}?\((?:the )?" ?(?:Parent|Company)'
)
_RECITALS = re.compile(r"WHEREAS|Whereas|RECITALS|W ?I ?T ?N ?E ?S ?S")
_SUBJECT = re.compile(r"\((?i:Names? of Subject Company)")
_COVER_LINE = re.compile(r"(?i).*(?:\b1934\b\)?|\(Amendment No[^)]*\)|\(Rule [^)]*\)|_{3,}|-{3,}) ")

# A first name, then at most its legal form, ticker and label.
_ASIDE = r"(?:,? (?:Inc|Ltd|Corp|plc|LLC)\.?)?(?: ?\([^()]{0,80}\)){0,2},?"
_WILL = r"(?: (?:will|shall|would|is to|to|has|had|have|was|is|also|successfully|agree[sd] to))*"
_SHARES = r"(?:,? [\w,% -]{0,70}?(?:shares|stock|equity|interests)(?: of common stock)? (?:of|in))?"
# Each says that {a} acquires {t}. The surest come first.
_ACQUIRES = (
    rf"{{a}}{_ASIDE}{_WILL} (?i:acquire[sd]?|purchased?){_SHARES} {{t}}",
    rf"{{t}}{_ASIDE}{_WILL} (?i:(?:be )?acquired by) {{a}}",
    rf"{{a}}{_ASIDE}[^.]{{0,120}}? (?:acquisition of|to acquire|has acquired|tender offer for){_SHARES} {{t}}",
    rf"{{t}}{_ASIDE} (?:surviving|continuing|becoming|became|will become)[\w ,-]{{0,90}}? subsidiary of {{a}}",
)
_LICENSES = (
    rf"{{t}}{_ASIDE}{_WILL} (?:grant(?:s|ed)?|sell|sold|licensed?)(?: to)? {{a}}",
    rf"{{a}}{_ASIDE}{_WILL} (?:pay|paid)(?: to)? {{t}}",
    rf"{{t}}{_ASIDE}{_WILL} (?:be )?(?:eligible to |entitled to )?received? [^.]{{0,60}}?(?:up-?front|\$)",
    rf"{{a}}{_ASIDE}{_WILL} (?:pay|paid|make) [^.]{{0,60}}?(?:up-?front|\$)",
    rf"{{a}}{_ASIDE}{_WILL} (?:obtain|receive|acquire|gain|purchase)[sd]? [^.]{{0,60}}?(?:rights|licen[sc]e|assets)",
)
_MERGES = rf"{{a}}{_ASIDE}{_WILL} (?:be )?merged? with and into {{t}}"
_ABOVE = ("Ultimate Parent", "Parent Guarantor", "Guarantor", "Topco")
_BUYING = ("Parent", "Acquiror", "Acquirer", "Buyer", "Purchaser", "Offeror", "Licensee")
_SOLD = ("Target", "Company")


class Sides(NamedTuple):
    target: Party | None
    acquirer: Party | None
    everyone: list[Party]


def sides(text: Text, genre: Genre, structure: str | None) -> Sides:
    everyone = parties_in(text, _introductions(text, genre))
    if structure in ("licence", "assets"):
        return _counterparties(text, everyone)
    merged = list(_related(text, everyone, [_MERGES]))
    # A buyer is known by the vehicle that it owns. Whatever its name, that is the subsidiary which merges away.
    absorbed = [one for one, other in merged if one and one.owner and other and not other.is_shell]
    vehicles = [p for p in everyone if p.is_shell or p in absorbed or (p.owner and "Purchaser" in p.labels)]
    principals = [party for party in everyone if not party.is_shell and party not in absorbed]
    buyers = [_top(party, everyone) for party in vehicles if party.owner]
    acquirer = next((party for party in buyers if not party.is_shell), None)
    said = list(_related(text, everyone, _ACQUIRES))
    targets = [
        _subject(text, everyone) if genre is Genre.TENDER else None,
        *(party for pair in merged if any(one in vehicles for one in pair) for party in pair),
        *(_labelled(principals, ["Company"]) if genre is Genre.AGREEMENT else []),
        *(target for _, target in said),
        *(disappearing for disappearing, _ in merged),
        *_labelled(principals, _SOLD),
        *(principals if acquirer and len(principals) == 2 else []),
    ]
    # A target may form the vehicle itself, so in an agreement the label "Company" outranks ownership.
    if genre is Genre.AGREEMENT and acquirer and "Company" in acquirer.labels and any(_labelled(principals, _BUYING)):
        acquirer = None
    target = next((p for p in targets if p and p is not acquirer and p not in vehicles), None)
    others = [party for party in principals if party is not target]
    acquirers = [
        acquirer,
        *_labelled(others, _BUYING),
        *(buyer for buyer, bought in said if bought is target),
        *(survivor for disappearing, survivor in merged if disappearing is target),
        *_offerors(text, others),
        *(others if len(others) == 1 or genre is Genre.AGREEMENT else []),
    ]
    if acquirer := next((party for party in acquirers if party in others), None):
        acquirer = _top(acquirer, others)
        cosigners = [party for party in others if text.sentence(party.span.start) == text.sentence(acquirer.span.start)]
        acquirer = next(_labelled(cosigners, _ABOVE), acquirer)
    return Sides(target, acquirer, everyone)


def _introductions(text: Text, genre: Genre) -> Span:
    """An agreement's preamble, which follows its contents, or the opening pages of anything else."""
    first = _FIRST_PARTY.search(text.words) if genre is Genre.AGREEMENT else None
    if not first:
        return Span(0, _OPENING)
    recitals = _RECITALS.search(text.words, first.end(), first.end() + _PREAMBLE)
    return Span(max(0, first.start() - 20), recitals.start() if recitals else first.end() + _PREAMBLE)


def _labelled(parties: list[Party], labels: Sequence[str]) -> Iterator[Party]:
    return (party for label in labels for party in parties if label in party.labels)


def _top(party: Party, parties: list[Party]) -> Party:
    for _ in parties:
        party = (party.owner and called(party.owner, parties)) or party
    return party


def _subject(text: Text, everyone: list[Party]) -> Party | None:
    """The company on the cover of a tender offer's schedule, as the body spells it if it does."""
    caption = _SUBJECT.search(text.words, 0, _PREAMBLE)
    above = caption and _COVER_LINE.match(text.words, 0, caption.start())
    if not caption or not above or not 0 < len(name := text.words[above.end() : caption.start()].strip()) < 100:
        return None
    spelled = (party for party in everyone if name_alias(party.name) == name_alias(name))
    return next(spelled, Party(name, Span(above.end(), caption.end())))


def _offerors(text: Text, parties: list[Party]) -> Iterator[Party | None]:
    for match in re.finditer(r"(?i)\boffer (?:made )?by ", text.words[:_OPENING]):
        yield called(text.words[match.end() : match.end() + 80], parties)


def _related(text: Text, parties: list[Party], relations: Sequence[str]) -> Iterator[tuple[Party | None, Party | None]]:
    """Those that stand as {a} and {t} wherever a relation is stated."""
    handles = sorted({handle for party in parties for handle in party.handles}, key=lambda h: (-len(h), h))
    anyone = "|".join(map(re.escape, handles))
    for relation in relations if parties else ():
        pattern = relation
        for role in "at":
            pattern = pattern.replace(f"{{{role}}}", rf"(?:[Tt]he )?\b(?P<{role}>{anyone})(?![\w'])")
        for match in re.finditer(pattern, text.words[: 2 * _OPENING]):
            first, second = (called(match.groupdict().get(role) or "", parties) for role in "at")
            if first is not second:
                yield first, second


def _counterparties(text: Text, everyone: list[Party]) -> Sides:
    """Of the two parties to a licence or a sale of assets, either one's role gives the other's."""
    pair = [party for party in everyone if _top(party, everyone) is party][:2]
    stated = [
        *((buyer, None) for buyer in _labelled(everyone, ("Licensee", "Buyer", "Purchaser"))),
        *((None, seller) for seller in _labelled(everyone, ("Licensor", "Seller"))),
        *_related(text, everyone, _LICENSES),
    ]
    if not stated:
        return Sides(None, None, everyone)
    acquirer, target = (party and _top(party, everyone) for party in stated[0])
    other = next((party for party in pair if party not in (acquirer, target)), None)
    return Sides(target or other, acquirer or other, everyone)
