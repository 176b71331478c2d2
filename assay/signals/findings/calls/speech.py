"""The sentences of a turn, and the words in them that carry meaning."""

import re
import tomllib
from functools import cache
from importlib.resources import files

from assay.evidence.drugs import spelling
from assay.signals.prose import Prose

VOCABULARY = tomllib.loads((files(__package__) / "vocabulary.toml").read_text("utf-8"))
# A hyphen binds a code (VX-548) or a short name (ide-cel), and parts "Keytruda-based". Any other mark is a word too.
_WORD = re.compile(r"[A-Z]{2,4} \d{3}\b(?![.,]\d|%)|\$?\w+(?:(?:[&'’.]|-(?![a-z]{4}|to-|net\b))\w+)*|[^\w\s-]")


@cache
def stem(word: str) -> str:
    """The same for a word's plural, its possessive and its contractions."""
    if re.search("n['’]t$", word):
        return "not"
    word = re.sub(r"['’][a-z]{1,2}$|(?<=[A-Z]{2})s$", "", word)
    return spelling(
        re.sub("(?<=[a-z]{2}[^siu])s$", "", re.sub("(?<=[a-z]{3})ies$", "y", word)) if word.islower() else word
    )


FILLER = frozenset(map(stem, VOCABULARY["filler"].split()))


def words(text: str) -> list[str]:
    return _WORD.findall(text)


@cache
def is_telling(word: str) -> bool:
    return len(stem(word)) > 1 and stem(word.lower()) not in FILLER and any(map(str.isalpha, word)) and word[0] != "$"


def gist(text: str) -> set[str]:
    """What a passage is about, loosely enough for "pricing" to meet "price", and "814" to meet "VX-814"."""
    return {stem(word)[:4] for word in words(text) if is_telling(word)} | set(re.findall(r"\d{3,}", text))


def sentences(text: str) -> list[str]:
    return [sentence.text for sentence in Prose("", " ".join(text.split()), 1, 0).sentences()]


def quoted(said: list[str], longest: int = 700) -> str:
    """Sentences in a row, cut at a word if a transcript has no full stops."""
    text = " ".join(said)
    return text if len(text) <= longest else text[:longest].rsplit(" ", 1)[0]
