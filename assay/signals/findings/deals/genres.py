"""Which documents can describe a deal of their own, which parts of them to read, and what kind of deal it is."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from enum import Enum

from assay.signals.findings.deals.text import STRAIGHT, Span, Term, Text
from assay.signals.prose import Pages


class Genre(Enum):
    AGREEMENT = "agreement"
    TENDER = "tender offer statement"
    PROXY = "proxy statement"
    REPORT = "current report"
    RELEASE = "press release"


_MERGER_AGREEMENT = (
    r"agreement and plans? of (?:merger|reorganization|amalgamation)|plan and agreement of merger"
    r"|(?:merger|business combination|arrangement|transaction|tender offer) agreement|agreement of merger"
)
# Of these titles, the one that comes first says what a document is.
_TITLES = {
    Genre.TENDER: r"schedule (?:14D-?9|TO)\b|offer to purchase",
    Genre.PROXY: r"schedule 14[AC]|proxy statement",
    Genre.REPORT: r"form [68]-K",
    Genre.AGREEMENT: rf"{_MERGER_AGREEMENT}|(?<!securities )(?<!asset )(?<!note )purchase agreement",
    Genre.RELEASE: r"(?:press|news) release|\bannounce[sd]?\b|to acquire|to be acquired|newswire|business wire",
    None: r"form (?:10-?[KQ]|[24]0-F|[SF]-\d)|prospectus|\bindenture|letter of transmittal"
    r"|(?:earnings|conference) call transcript"
    r"|(?:support|voting|tender|rights?|credit|loan|security|employment|license|collaboration|underwriting"
    r"|confidentiality|disclosure|exclusivity|lock-up|(?:securities|asset|note) purchase) agreement",
}
_RESULTS = re.compile(
    r"(?i)\b(?:quarter|year|annual|half|Q[1-4]|financial|operating)\b[^.]{0,40}\b(?:results|earnings)\b"
    r"|\b(?:results|earnings) for (?:the |fiscal )|(?:business|corporate) (?:update|highlights)"
)
_HEAD, _HEADLINE, _LEAD, _RECITED_WITHIN = 4000, 1200, 3000, 60_000

_ITEM = r"(?:Item|ITEM) \d\.\d\d"
_NO_REFERENCE = r'(?<!["—–-])(?<![—–-] )(?<![Ss]ee )(?<!under )(?<!heading )(?<!titled )(?<! in )'
_BACKGROUND = (
    rf"(?=B){_NO_REFERENCE}(?<!Identity and )(?<!IDENTITY AND )"
    # One heading may name both the background and the reasons that follow it.
    r"(?>(?:Background|BACKGROUND)(?: (?i:of|to)(?: (?:the|and|[A-Z]\w+)){0,5}?)?(?:[;,]| and| AND) (?:Reasons|REASONS)"
    r"|Background (?:of|to) the [A-Z]|BACKGROUND (?:OF|TO) THE |Background\.? (?=(?:The|On|In|As) ))"
    # Nor is a line of the contents its heading.
    r'(?![A-Za-z ;,]{0,60}(?:\.?"|[|. ]+\d{1,3} [|A-Z]| beginning on))'
    rf".*?(?=(?=[RPT]){_NO_REFERENCE}(?:Reasons(?: for(?: the| our| its)?|\.)? [A-Z]|REASONS FOR"
    r"|Purposes? of the Offer|Recommendations? of (?:the|our) [A-Z]"
    r"|The (?:Merger|Transaction) (?:Agreement|Documents)\W{1,3}(?:The f|This|Sum))"
    r"""(?![\w ;,']{0,80}\.?")|$)"""
)
# Superseded bids, results that recall a deal, financings and pay.
_SKIPPED = {
    Genre.TENDER: _BACKGROUND,
    Genre.PROXY: _BACKGROUND,
    Genre.REPORT: rf"(?:Item|ITEM) (?:2\.0[23]|4\.0\d|5\.02)\W{{1,7}}[A-Z].*?(?={_ITEM}\W{{1,7}}[A-Z]|$)",
    Genre.RELEASE: r"(?<=[.\"] )About [A-Z].*",
}

_TENDER = r"\b(?:tender|exchange) offer\b|\boffer to purchase\b"
_ACQUISITION = (
    rf"{_MERGER_AGREEMENT}|\bmerged? with and into\b|\bdefinitive merger\b|\bby (?:way|means) of (?:a )?merger"
)
_STRUCTURES = {
    "tender": _TENDER,
    "merger": _ACQUISITION,
    "assets": r"asset (?:purchase|sale|acquisition) agreement",
    "licence": r"licen[sc](?:e|ing)(?: and [\w-]+|, [\w, -]{1,50})? agreement|collaboration(?: and \w+)? agreement"
    r"|exclusive(?:[\w, -]{0,40}) licen[sc]e|(?:strategic|global|research) collaboration",
    None: r"(?:credit|loan|underwriting|securities purchase|sales|employment|lease|exchange) (?:and \w+ )?agreement"
    r"|\bindenture",
    "purchase": r"\b(?:will|to|has|have) (?:be )?acquired?\b"
    r"|\b(?:completed|completion of|closed) (?:its|the) [\w ]{0,25}acquisition of",
}
_OWN_OFFER = r'(?i:tender|exchange) offer\b.{0,500}?" ?(?:Tender )?Offer,? ?"|\bcommence\b[^.]{0,120} the Offer\b'
_OTHER_OFFER = re.compile(r"(?i)\bnotes\b|\bdebt\b|proposal|third.party")
_MADE = re.compile(r"(?i)commenc|launch|complet|expir|pursuant|through|\bvia\b")
_DATE = re.compile(r"[A-Z][a-z]{2,8} \d\d?, \d{4}")
_NEWS = re.compile(
    r"(?i)\b(?:enter(?:s|ed|ing)? into|entry into|sign(?:s|ed|ing)|executed|announce[sd]?|complet(?:e[sd]|ion)"
    r"|consummated"
    r"|commence[sd]|agreed to|terminated)\b"
)
_STATUSES = {
    "terminated": r"Termination of a Material Definitive Agreement(?!.{0,600}(?:[Cc]redit|[Ll]oan|Indenture))"
    r".{0,1500}?\bterminat\w+ (?:of )?(?:the|that certain) (?:previously \w+ )?(?:Merger Agreement|Agreement and Plan)"
    r"|\b(?:(?<!be )(?<!is )terminated|(?:mutually )?agreed to terminate) (?:the|their) (?:previously \w+ )?"
    r"(?i:merger agreement|agreement and plan)",
    "completed": r"Completion of Acquisition or Disposition"
    r"|\b(?:completed|consummated|completion of) (?:its|the) previously"
    r"|(?<!be )\b(?:completed|[Cc]ompletes|consummated) (?:its |the )?(?i:acquisition|merger)\b"
    r"|\bannounce[sd] (?:the )?(?:successful )?completion of|(?<!be )(?<!is )(?<!being )\bmerged with and into"
    r"|(?i:announced? (?:the )?(?:final )?results of)[^.]{0,40}(?i:tender offer)",
}


def genre_of(pages: Pages, form: str | None) -> Genre | None:
    """From the first lines alone, so that other documents cost nothing."""
    head = " ".join(" ".join(pages[n].text[:_HEAD] for n in sorted(pages)[:3]).translate(STRAIGHT).split())[:_HEAD]
    titled = {genre: match.start() for genre, title in _TITLES.items() if (match := re.search(title, head, re.I))}
    form = form or ""
    if form.startswith(("8-K", "6-K")):
        return Genre.REPORT
    if re.match(r"EX-2\b", form) and Genre.AGREEMENT in titled and titled.get(None, _HEAD) > _HEADLINE / 6:
        return Genre.AGREEMENT
    genre = min(titled, key=titled.__getitem__, default=Genre.AGREEMENT if re.match(r"EX-2\b", form) else None)
    if genre is Genre.AGREEMENT and re.search(r"(?i)today announce|announced today|newswire|business wire", head):
        genre = Genre.RELEASE
    if genre is Genre.PROXY and not any(re.search(r"(?i)\bmerger\b", pages[n].text) for n in sorted(pages)[:4]):
        return None
    return None if genre is Genre.RELEASE and _RESULTS.search(head[:_HEADLINE]) else genre


def read(doc_id: str, pages: Pages, genre: Genre) -> Text:
    return Text(doc_id, pages, [re.compile(_SKIPPED[genre])] if genre in _SKIPPED else [])


def structure(text: Text, genre: Genre) -> Term | None:
    """None if the document has no deal. A tender offer that a merger follows is a tender."""
    if genre in (Genre.REPORT, Genre.RELEASE):
        return _announced(text, _LEAD if genre is Genre.RELEASE else len(text.words))
    if genre is Genre.TENDER:
        kinds = [("tender", r"(?i)relates to (?:the|an?) [\w -]{0,30}offer"), ("tender", f"(?i){_TENDER}")]
    else:
        # Every agreement speaks of rival tender offers. Only its own is "the Offer".
        kinds = [("tender", _OWN_OFFER), ("merger", r"\bmerged? with and into\b"), ("merger", f"(?i){_ACQUISITION}")]
    for name, pattern in kinds:
        for match in re.finditer(pattern, text.words[:_RECITED_WITHIN]):
            if pattern != _OWN_OFFER or not _OTHER_OFFER.search(text.before(match.end(), 200)):
                return Term("structure", Span(*match.span()), name)
    return None


def _announced(text: Text, reach: int) -> Term | None:
    """The first agreement that the news is of."""
    firsts = {
        name: Span(*match.span())
        for name, pattern in _STRUCTURES.items()
        for match in reversed(list(re.finditer(pattern, text.words[:reach], re.I)))
        if _NEWS.search(text[text.sentence(match.start())])
    }
    # "Will acquire" says how only if nothing else does.
    name = min(firsts, key=lambda name: (name == "purchase", firsts[name]), default=None)
    for match in re.finditer(_TENDER, text.words, re.I) if name in ("merger", "purchase") else ():
        sentence = text[text.sentence(match.start())]
        if _MADE.search(sentence) and not _OTHER_OFFER.search(sentence):
            return Term("structure", Span(*match.span()), "tender")
    return Term("structure", firsts[name], name) if name else None


def signed_on(text: Text, party: Span) -> Iterator[Term]:
    """The date in the sentence that introduces an agreement's parties."""
    if day := _DATE.search(text.words, *text.sentence(party.start)):
        with suppress(ValueError):
            yield Term("signed_on", Span(*day.span()), datetime.strptime(day[0], "%B %d, %Y").date().isoformat())


def status(text: Text, genre: Genre) -> Iterator[Term]:
    """That the deal is over, which only news can say."""
    if genre in (Genre.REPORT, Genre.RELEASE):
        for name, pattern in _STATUSES.items():
            for match in re.finditer(pattern, text.words):
                if not re.search(r"\b(?:[Ii]f|will|would|may|[Uu]ntil)\b", text.before(match.start(), 200)):
                    yield Term("status", Span(max(match.start(), match.end() - 80), match.end()), name)
