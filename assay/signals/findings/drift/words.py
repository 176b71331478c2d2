"""A sentence reduced to the words whose change would be a change."""

import re
import zlib
from functools import lru_cache
from itertools import chain

from assay.signals.findings.drift import dates

# What a report calls its period, itself and its parts.
_FURNITURE = re.compile(
    r"""\b(?:
        (?: (?:three|six|nine|twelve)[ -](?:and\ (?:six|nine)[ -])?months?(?:\ periods?)?
          | (?:fiscal\ )?(?:years?|quarters?) | (?:quarterly\ )?periods? )\ end(?:ed|ing)
      | (?:first|second|third|fourth)[ -](?:fiscal\ )?quarters? | first\ (?:fiscal\ )?(?:three|six|nine)\ months
      | (?:notes?|items?|pages?|part)\ (?:f-)?(?:\d{1,3}[a-z]?|i{1,3}|iv)\b(?:(?:,|\ and|,\ and)\ \d\d?\b)*
      | (?:annual|quarterly)\ reports? | (?:form\ )?(?:10-[kq]|20-f)
    )\b""",
    re.X,
)
# That pattern is slow, and finds nothing without one of these.
_FURNISHED = re.compile(r"end(?:ed|ing)|quarter|months|note|item|page|part |report|0-[kqf]")
_MARK = re.compile(r"\((?:\d\d?|[a-z]|[ivx]{2,4})\)")
_TOKEN = re.compile(r"[^\W\d_]+|\d+(?:[.,]\d+)*")
_JOINING = """a an the and or of to in on at as by for with from that which this these those such also additionally
    furthermore further moreover addition however we our us it its their company unaudited audited condensed
    consolidated fiscal respectively o r s tm"""
_FILLER = frozenset(_JOINING.split())
_SAME = {"could": "may", "might": "may", "are": "is", "were": "was", "have": "has", "does": "do", "cannot": "can not"}
# The code points below the surrogates.
_LETTERS = 0xD800


@lru_cache(maxsize=20_000)
def telling(text: str) -> tuple[str, ...]:
    """Without dates, references, punctuation, plurals and the words that only join others."""
    text = _MARK.sub(" ", dates.blanked(text.lower()))
    pieces = (_FURNITURE.sub(" ", text) if _FURNISHED.search(text) else text).split()
    return tuple(chain.from_iterable(map(_words_in, pieces)))


@lru_cache(maxsize=20_000)
def spelling(text: str) -> str:
    """A character for each telling word, so that a million pairs can be scored in a few hundredths of a second."""
    return "".join(map(_letter, telling(text)))


@lru_cache(maxsize=20_000)
def _letter(word: str) -> str:
    return chr(zlib.crc32(word.encode()) % _LETTERS)


@lru_cache(maxsize=50_000)
def _words_in(piece: str) -> tuple[str, ...]:
    return tuple(chain.from_iterable(map(_reduced, _TOKEN.findall(piece))))


def _reduced(token: str) -> tuple[str, ...]:
    if token in _FILLER:
        return ()
    if token[0].isdigit():
        digits = token.replace(",", "")
        return (digits.rstrip("0").rstrip(".") if "." in digits else digits,)
    if token in _SAME:
        return tuple(_SAME[token].split())
    if len(token) <= 3 or not token.endswith("s") or token.endswith(("ss", "us")):
        return (token,)
    return (token[:-3] + "y" if token.endswith("ies") else token[:-1],)
