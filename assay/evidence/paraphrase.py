"""Whether a model's sentence keeps to what it quotes. Code cannot judge meaning, so it allows only an abridgement."""

import re
from collections.abc import Sequence

from assay.evidence import quotes
from assay.model.numbers import NUMBER_WORDS

_GLUE = """a an the of to in on at for by with from as and that which who this these those it its their his her they
    we our us is are was were be been being has have had do does did s also there each per company according says said
    say states stated reports reported filing label call page million billion thousand percent approximately about"""
_ALIKE = {
    "up": "rose rise rises risen grew grow grows grown growth increase increased increases higher up",
    "down": "fell fall falls fallen decline declined declines decrease decreased decreases dropped lower down",
    "not": "not no never neither nor none without cannot can't didn't doesn't don't won't isn't wasn't hasn't haven't",
    "may": "may might could",
    "expect": "expect expects expected anticipate anticipates anticipated",
    "sales": "sales revenue revenues",
    "because": "because due driven",
}
_SPELLED = {word: one for one, words in _ALIKE.items() for word in words.split()}
# To leave one of these out changes what is said.
_QUALIFIERS = """not may expect if unless would should will intend plan believe estimate potential alleged fail unable
    denied except excluding less more than least before after until former pending proposed subject"""
_SENTENCE = re.compile(r"(?<=[a-z\d)%]{2}[.?!])\s+(?=[A-Z])")
_CLAUSE = re.compile(r"[;:]|(?<!\d),|,(?!\d)|\.(?:\s|$)|\b(?:and|but|while|whereas)\b")
_TRADE = "company fda sec ema cms cfo ceo ira cvr rems r d us u s eu medicare medicaid phase i ii iii a b c assay"
_MULTIPLES = {"half", "twice", "doubled", "tripled", "quadrupled", "halved", "hundred"}
_LEAD_IN = 40


def _words(text: str) -> list[str]:
    from assay.evidence.stems import ANALYZER

    plain = (token.lower() for token in quotes.tokens(text) if any(map(str.isalnum, token)))
    return [
        _SPELLED.get(word) or (ANALYZER.analyze(word) or [word])[0] if word.replace("'", "").isalpha() else word
        for word in plain
        if word not in _GLUE.split()
    ]


def lead_in(quote: str, page: str) -> str:
    """A quote from the start of its sentence, where the "not" that it was cut from may stand."""
    sought, whole = (f" {' '.join(quotes.tokens(text))} " for text in (quote, page.replace("\n", " . ")))
    before = whole[: max(0, whole.find(sought))]
    return " ".join([*re.split(r" [.?!](?= [A-Z]|$)", before)[-1].split()[-_LEAD_IN:], quote])


def fact_fault(prose: str, quoted: Sequence[str], titles: str) -> str | None:
    """Each clause must be the words of one quoted sentence, in their order, with no qualifier or number left out."""
    sentences = [_words(part) for quote in quoted for part in _SENTENCE.split(quote)]
    said = {word for sentence in sentences for word in sentence}
    # A filing seldom names its own company or year.
    understood = set(_words(re.sub(r"FY(?=\d)", "", titles) + f" {titles}")) - said
    if new := [word for word in prose.split() if set(_words(word)) - said - understood]:
        return f"its quotes do not say {new[0]!r}"
    for sentence in _SENTENCE.split(prose):
        whole = [word for word in _words(sentence) if word not in understood]
        if any(_abridges(whole, source) for source in sentences):
            continue
        for clause in _CLAUSE.split(sentence):
            words = [word for word in _words(clause) if word not in understood]
            # Alone, a name or a number says nothing, and could be joined to anything.
            if len(words) in (1, 2) or not any(_abridges(words, source) for source in sentences):
                return f"it rearranges its quotes, or leaves out what qualifies them, in {clause.strip()!r}"
    return None


def _abridges(words: list[str], source: list[str]) -> bool:
    qualifiers = set(_words(_QUALIFIERS))

    def follows(start: int) -> bool:
        rest = list(words)
        for word in source[start:]:
            if rest and word == rest[0]:
                del rest[0]
            elif rest and (word in qualifiers or word in ("up", "down") or any(map(str.isdigit, word))):
                return False
        return not rest

    starts = (n for n, word in enumerate(source) if word == words[0] and qualifiers.isdisjoint(source[:n]))
    return not words or any(map(follows, starts))


def opinion_fault(prose: str, pages: str) -> str | None:
    """An opinion reasons freely, but may bring in no name, and no number in words."""
    known = {*_words(pages), *_words(_TRADE)}
    for match in re.finditer(r"[^\W_]+(?:-\d\w*)?", prose):
        word, opens = match[0], not prose[: match.start()].strip() or prose[: match.start()].rstrip()[-1] in ".:;?!"
        is_name = any(map(str.isupper, word[opens:]))
        is_number = word.lower() != "one" and word.lower() in {*NUMBER_WORDS, *_MULTIPLES}
        if (is_name or is_number) and not known.issuperset(_words(word)):
            return f"its sources do not say {word!r}"
    return None
