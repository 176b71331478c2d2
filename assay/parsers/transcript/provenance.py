"""Who made a transcript, and what is wrong with it."""

import re

from assay.model.metadata import Metadata
from assay.parsers.transcript.speeches import Speech

# A publisher's name or address counts before the layouts, which get copied.
_NAMES = {
    "Bloomberg": r"\{BIO \d+|Bloomberg (?:Transcript|L\.?P)|^Company Ticker: |\Ahttps?://(?:\w+\.)?bloomberg\.com/",
    "LSEG": r"StreetEvents|(?:Refinitiv|Thomson Reuters|LSEG) reserves",
    "FactSet": r"CallStreet|1-877-FACTSET",
    "S&P Capital IQ": r"S&P (?:Global Market Intelligence|Capital IQ)|spglobal\.com|capitaliq\.com",
    "The Motley Fool": r"Motley Fool|\bfool\.com",
    "Seeking Alpha": r"Seeking ?Alpha",
    "Insider Monkey": r"Insider ?Monkey",
    "Investing.com": r"\binvesting\.com|InvestingPro",
}
_LAYOUTS = {
    "LSEG": r"^CORPORATE ?PARTICIPANTS$|^Corporate Participants\n=|^Operator +\[1\]$|(?i:edited transcript)",
    "FactSet": r"^MANAGEMENT DISCUSSION SECTION|^Corrected Transcript",
    "S&P Capital IQ": r"\bFQ[1-4] \d{4} (?i:Earnings Call)",
    "The Motley Fool": r"^Prepared Remarks:|^Call [Pp]articipants:|^[A-Z][\w. ]{3,40} -- .{2,60} -- Analyst$",
    "Seeking Alpha": r"^(?:Company (?:Participants|Representatives)|Question-and-Answer Session) *$",
}
_MACHINE = re.compile(
    r"quick version|(?:auto(?:matically|mated)?|machine|AI|computer)[- ](?:generated|transcri\w+)"
    r"|(?:generated|transcribed|produced) (?:automatically|by (?:AI|artificial|speech))"
    r"|speech[- ](?:to[- ]text|recognition)",
    re.I,
)
_UNHEARD = re.compile(r"[\[(](?:indiscernible|inaudible|unintelligible|technical difficult|audio gap)", re.I)
_PAYWALL = re.compile(
    r"(?:subscribe|sign (?:in|up)|register|upgrade)[^.\n]{0,30} to (?:read|continue|keep|unlock)", re.I
)
_FAREWELL = re.compile(r"disconnect|concludes|good-?bye|\bbye\b|have a (?:\w+ ){1,4}(?:day|evening)|for joining", re.I)
_STAMP = re.compile(r"[\[(]?\d\d:\d\d:\d\d")
_CORPORATE = frozenset({"inc", "corp", "corporation", "company", "and", "the", "plc", "ltd", "pharmaceuticals"})

# For each thousand words. A careful transcript has about one gap in that many.
_MOST_GAPS, _MOST_GARBLED, _FEWEST_STOPS = 5, 10, 15


def publisher(printed: str, speeches: list[Speech], url: str | None) -> str | None:
    """Speakers mention publishers too, so a name counts only where it is printed more often than it is said."""
    said = "\n".join(speech.text for speech in speeches)
    # A page also links to other publishers' news, so the one named most often counts, and Bloomberg loses a tie.
    counts = {
        name: len(re.findall(mark, f"{url}\n{printed}", re.I | re.M)) - len(re.findall(mark, said, re.I))
        for name, mark in _NAMES.items()
    }
    if counts[named := max(counts, key=lambda name: (counts[name], name != "Bloomberg"))] > 0:
        return named
    return next((name for name, layout in _LAYOUTS.items() if re.search(layout, printed, re.M)), _host(url) or None)


def _host(url: str | None) -> str:
    host = re.match(r"https?://(?:www\.)?([\w-]+(?:\.[\w-]+)+)", url or "")
    return host[1].lower() if host else ""


def is_companys_own(unspoken: str, known: Metadata, publisher: str | None) -> bool:
    """It comes from the company's site, or claims the company's copyright and no publisher's."""
    words = [word for word in re.findall(r"[a-z]{3,}", (known.company or "").lower()) if word not in _CORPORATE]
    *subdomains, site, _ = f"-.-.{_host(known.url)}".split(".")
    if site in ("sec", "q4cdn", "gcs-web", (known.ticker or "").lower()) or site in (*words, "".join(words)):
        return True
    if {"investor", "investors", "ir"} & set(subdomains):
        return True
    notice = (
        rf"(?:©|copyright|(?:prepared|published|provided) by)[\s\d©(),c-]{{0,16}}(?:\w+ )?{words[0]}" if words else None
    )
    return bool(notice and publisher not in _NAMES and re.search(notice, unspoken, re.I))


def flaw(unspoken: str, speeches: list[Speech], text: str) -> str | None:
    """Why its words cannot be trusted, if they cannot."""
    thousands = max(len(text.split()), 500) / 1000
    stamped = sum(bool(_STAMP.match(line)) for speech in speeches for line in speech.lines[1:])
    if _MACHINE.search(unspoken) or stamped >= 10:
        return "it was made by a machine"
    if not speeches:
        return "it names no speakers"
    if (gaps := len(_UNHEARD.findall(text))) > _MOST_GAPS * thousands:
        return f"{gaps} passages were not understood"
    stops = len(re.findall(r"[.?!]", text))
    if (
        len(re.findall(r"\ufffd|â€|[a-z]\d[a-z]{2}", text)) > _MOST_GARBLED * thousands
        or stops < _FEWEST_STOPS * len(text.split()) / 1000 - 2
    ):
        return "its text is garbled"
    last = speeches[-1]
    is_cut = not re.search(r"[.?!\])][\"”’]?$", last.text) or (last.role == "analyst" and last.text.endswith("?"))
    if _PAYWALL.search(unspoken[-500:] + text[-300:]) or is_cut:
        return None if _FAREWELL.search(text[-400:]) else "it is cut short"
    return None
