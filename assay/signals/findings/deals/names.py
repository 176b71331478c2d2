"""The companies that a document introduces, with the labels that it gives them and who owns whom."""

import re
from dataclasses import dataclass, field

from assay.model.identifiers import name_alias, short_name
from assay.signals.findings.deals.text import Span, Text

_FORM = (
    r"(?i:Inc|Incorporated|Corp|Corporation|Co|Company|Ltd|Limited|p\.?l\.?c|L\.?L\.?C|L\.?L?\.?P|N\.?V|B\.?V|S\.?A"
    r"|S\.?A\.?S"
    r"|S\.p\.A|S\.?[aà]\.? ?r\.?l|GmbH|KGaA|A/S|ApS|K\.K|Pte|Pty|ULC|Oyj?|N\.A)\.?|AG|SE|AB|ASA"
)
_IS_FORM = re.compile(rf"(?:{_FORM}|\(publ\)|I{{1,3}}|\d),?")
_HAS_FORM = re.compile(rf"\S (?:{_FORM})(?: \(publ\)| \d| I+)?$")
_KIND = (
    r"(?i:corporation|company|partnership|trust|association|bank|soci[eé]\w+|organi[sz]ed|incorporated|\w*gesellschaft"
    r"|\w*vennootschap|aktie\w+|entity|kaisha)"
)
# What follows a name: its kind of body, its ticker or its label.
_INTRODUCED = re.compile(
    rf"(?P<described>,? an? (?:[^\s\"(),;]+ ){{0,7}}?(?:{_KIND}|(?i:subsidiary))\b)"
    r"|(?P<listed> [(\[](?:[\w ]{0,12}(?i:nasdaq|nyse|euronext|otc|lse|tsx|six|tse|asx|fse|hkex))[\w .]{0,25}:)"
    r'|,? \((?=(?:[^()"]{0,90} )?")'
)
_BRACKET = re.compile(r'\((?:[^()"]{0,90} )?"[^()]{1,200}\)')
_LABEL = re.compile(r'" ?(?:[Tt]he )?([^\W_][^"]{0,40}?)[,.]? ?"')
_SHARED_LABEL = re.compile(r"(?i)\" ?,? (?:and|or)?,? ?(?:together|collectively|each)\b.*")
_OWNED = re.compile(r"(?i)\b(?:subsidiary|affiliate) of (?:the )?")
_NO_NAME = re.compile(
    r"(?i:among|amongst|between|and|by|with|of|to|the|from|that|is|an?|in|for|on|or|as|whereas|into|under|which|this"
    r"|each"
    r"|acquires?|acquired|today|\d{4},?|\d+\.\d\S*|\W+|.*[:;)\"]|.*[a-z]{5}\.)"
)
_SHELL = re.compile(
    r"(?i)merger ?(?:sub|co|corp|llc)|\bsub(?:sidiary)?\b|acquisition (?:sub|co|corp|company|vehicle)|bidco|newco"
    r"|\bofferor"
)
_NO_PARTY = re.compile(
    r"(?i)agreement|\bact\b|board|stock|shares?\b|offer\b|^merger$|agent|depositary|representative|trustee|date|time"
    r"|plan\b"
    r"|^(?:SEC|FDA|DGCL|Nasdaq|NYSE)$|committee|schedule|transaction|part(?:y|ies)$|holder"
)
_TRADE = re.compile(r"(?i)thera|pharm|bio|scien|medic|health|lab|oncol|holding|group|sub|acqui|corp")
_ROLE = re.compile(r"Parent|Company|Purchaser|Buyer|Seller|Guarantor|Acquir[oe]r|Merger Sub")
_PREDICATE = re.compile(
    r"\b(?:entered|announced|will|shall|has|dated|merged?|surviving|becom\w+|completed|to acquire)\b(?![^(]*\))"
)
_LONGEST_NAME = 9
_LONGEST_DESCRIPTION = 450


@dataclass
class Party:
    name: str
    span: Span
    labels: list[str] = field(default_factory=list)
    owner: str | None = None
    """The words after "subsidiary of"."""

    @property
    def is_shell(self) -> bool:
        """By its label, or by its name unless that may be a buyer's own, as "Acme Acquisition Corp." may."""
        is_vehicle = self.owner or not self.labels or "merger" in self.name.lower()
        by_name = is_vehicle and not {"Parent", "Company"} & {*self.labels} and _SHELL.search(self.name)
        return bool(by_name) or any(map(_SHELL.search, self.labels))

    @property
    def handles(self) -> list[str]:
        """What the document may call it, the surest first."""
        short = short_name(self.name)
        words = short.replace(",", "").split() or [short]
        # Eli Lilly is "Lilly", but no company is "Therapeutics".
        surname = [words[1]] if len(words) == 2 and not _TRADE.search(words[1]) else []
        return [self.name, *self.labels, short, words[0], *surname]


def parties_in(text: Text, span: Span) -> list[Party]:
    """In the order of their introduction, once each."""
    named = _names(text, span)
    for index, party in enumerate(named):
        stop = named[index + 1].span.start if index + 1 < len(named) else span.stop
        tail = text.after(party.span.stop, min(stop - party.span.stop, _LONGEST_DESCRIPTION))
        tail = _PREDICATE.split(tail, maxsplit=1)[0]
        if owned := _OWNED.search(tail):
            party.owner = text.after(party.span.stop + owned.end(), 80)
        labels = _labels(tail) or re.findall(r"as (?:the )?(?:\w+ )?((?i:representative|agent))", tail)
        # In "Sub, a subsidiary of Acme Inc. ("Merger Sub")", the label is not Acme's.
        above = named[index - 1]
        is_owner = index and above.owner and above.owner.startswith(party.name) and not above.labels
        others = (x for x in labels if x.lower() not in party.name.lower())
        is_subs = any(_SHELL.search(x) or x == "Purchaser" or x.lower() in above.name.lower() for x in others)
        (above if is_owner and is_subs else party).labels = labels
    once: dict[str, Party] = {}
    for party in sorted(named, key=lambda party: not party.labels):
        # "Acme plc" and "Acme, Inc." are two parties if they have two labels.
        twin = once.setdefault(name_alias(party.name), party)
        if party.labels and not {*party.labels} & {*twin.labels} and party.name.lower() != twin.name.lower():
            once.setdefault(party.name, party)
    # A label is sometimes introduced again, as if it were a name.
    taken = {label for party in named for label in party.labels if label != party.name}
    parties = (p for p in once.values() if p.name not in taken and not any(map(_NO_PARTY.search, p.labels[:1])))
    return sorted(parties, key=lambda party: party.span)


def _names(text: Text, span: Span) -> list[Party]:
    named: list[Party] = []
    for match in _INTRODUCED.finditer(text.words, *span):
        party = _name_before(text, match.start())
        if not party or (named and party.span.start < named[-1].span.stop):
            continue
        label = next(iter(_labels(text.words[match.start() : match.end() + 120])), "")
        # Until a party has its label, a capital in its description starts no name.
        since = text.words[named[-1].span.stop : party.span.start] if named else '"'
        is_described = '"' not in since and since.startswith((", a", " a")) and len(since) < _LONGEST_DESCRIPTION
        is_labelled = label and (_ROLE.fullmatch(label) or label in party.name) and not is_described
        if match["described"] or match["listed"] or _HAS_FORM.search(party.name) or is_labelled:
            named.append(party)
    return named


def _labels(description: str) -> list[str]:
    bracket = _BRACKET.search(description)
    labels = _LABEL.findall(_SHARED_LABEL.sub('"', bracket[0])) if bracket else []
    return [label.title() if _ROLE.fullmatch(label.title()) else label for label in labels]


def _name_before(text: Text, stop: int) -> Party | None:
    """Reads backwards, since only a name's end is marked."""
    stop -= 2 * text.words.endswith("'s", 0, stop)
    words = re.split("--|[—–]", text.words[max(0, stop - 150) : stop])[-1].split(" ")
    taken: list[str] = []
    while words and len(taken) < _LONGEST_NAME:
        word = words.pop()
        only_form = all(map(_IS_FORM.fullmatch, taken))
        follows_name = bool(words and words[-1][:1].isupper() and not _NO_NAME.fullmatch(words[-1]))
        joins = bool(taken) and follows_name and _joins(words[-1], word, taken[0])
        if not joins and not (only_form and _IS_FORM.fullmatch(word)):
            # A name such as "bluebird bio, Inc." has no capital but in its legal form.
            lowered = bool(taken) and all(w.islower() or _IS_FORM.fullmatch(w) for w in taken) and len(taken) < 3
            is_word = not word.islower() or lowered
            ends_another = not only_form and (word.endswith(",") or word in ("Inc.", "Ltd.", "Corp."))
            if not word or _NO_NAME.fullmatch(word) or word[0] in '("' or not is_word or ends_another:
                break
        taken.insert(0, word)
    if words and taken and word == "The":
        taken.insert(0, word)
    name = " ".join(taken)
    if word in ("a", "an") or name.endswith((" corporation", " company", " limited", " incorporated")):
        return None
    if all(map(_IS_FORM.fullmatch, taken)) or name.islower() or _ROLE.fullmatch(name.removeprefix("The ")):
        return None
    return Party(name.rstrip(","), Span(stop - len(name), stop))


def _joins(left: str, word: str, right: str) -> bool:
    if word.lower() == "and":
        return right.lower().startswith(("company", "co."))
    if word.lower() == "of":
        return left.lower() in ("bank", "corporation", "company", "laboratories", "university", "institute")
    return word in ("&", "+", "de", "des", "du", "van")


def spelled(text: Text, name: str) -> str:
    """A name in capitals as the document writes it elsewhere."""
    matches = re.finditer(re.escape(name), text.words, re.I) if name.isupper() else ()
    return next((match[0] for match in matches if not match[0].isupper()), name)


def called_last(words: str, parties: list[Party]) -> Party | None:
    """The party that some words end by naming."""
    endings = (handle for party in parties for handle in party.handles if f" {words}".endswith(f" {handle}"))
    return called(max(endings, key=len, default=""), parties)


def called(words: str, parties: list[Party]) -> Party | None:
    """The party that some words begin by naming."""
    words = re.sub(r"(?i)^the ", "", words).lower()
    matches = [
        (-len(handle), rank, party.is_shell, index)
        for index, party in enumerate(parties)
        for rank, handle in enumerate(party.handles)
        if re.match(rf"{re.escape(handle.lower().removeprefix('the '))}(?!\w)", words)
    ]
    return parties[min(matches)[-1]] if matches else None
