"""Hides who a text is about, and puts the names back into what a model says of it."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from string import ascii_uppercase

from assay.evidence.wording import has_stem, is_code, is_filler
from assay.store.snapshot import Row, Snapshot

_WORD = re.compile(r"[^\W_]+(?:[-&‑][^\W_]+)*")
_PARTS = re.compile(r"[-&‑]")
ALIAS = re.compile(r"\[(?:COMPANY|DRUG|PERSON|NAME)-[A-Z]+\]")
_OPENS = re.compile(r"(?:^|[.!?:•|“\"\n])[\s“\"(]*$")
_TRADE_MARK = re.compile(r" ?(?:[®™]|\((?:R|TM)\))")
# A name of this length is hidden inside other words too, as in a web address.
_TELLING = 5
# Capitalised in every company's reports, or part of too many names to give one away.
_COMMON = re.compile(
    r"""(?ix) the|and|for|of|in|a|i|u|s|us|we|our|new|inc|corp|co|ltd|llc|plc|group|holdings?|company|board|bio
      |pharma(?:ceuticals?)?|therapeutics|(?:bio)?sciences?|health|products?|unknown|executive|operator
      |jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:tember)?|oct(?:ober)?
      |nov(?:ember)?|dec(?:ember)?|q[1-4]|[12]h|fy\d*|phase|part|note|item|form|md&a|r&d|[bcd]|gaap|non-gaap|eps|atm
      |fda|ema|cdc|cms|sec|hhs|s?nda|s?bla|ind|pdufa|crl|rems|ira|mfn|medicare|medicaid|inflation|reduction|act
      |united|states|europe(?:an)?|eu|china|japan|danger|zone|core|peripheral|assay""",
)

_NAMES = """
    WITH drugs AS (SELECT DISTINCT company_key, drug_key FROM gold.dim_program WHERE company_key IN $1)
    SELECT company_key, 'PERSON' AS kind, speaker AS name FROM gold.call_turns
    WHERE company_key IN $1 AND role <> 'operator'
    UNION SELECT company_key, 'DRUG', name FROM drugs JOIN gold.drug_names USING (drug_key) WHERE kind <> 'other'
    UNION SELECT company_key, 'DRUG', brand FROM gold.exposure WHERE company_key IN $1
    UNION SELECT company_key, 'DRUG', unnest([brand, generic]) FROM gold.labels WHERE company_key IN $1
    UNION SELECT company_key, 'DRUG', drug FROM gold.findings WHERE company_key IN $1
    UNION SELECT company_key, 'COMPANY', labeler FROM gold.labels WHERE company_key IN $1
    UNION SELECT company_key, 'COMPANY', unnest([company, ticker, cik]) FROM gold.companies WHERE company_key IN $1
    UNION SELECT company_key, 'COMPANY', split_part(alias, ':', 2) FROM gold.aliases WHERE company_key IN $1
    ORDER BY ALL
"""


class Mask:
    """Replaces each word of a name by an alias such as [DRUG-A], the same one throughout.

    It hides the names that the store knows, and whatever looks like one: a drug's code or stem, a trade mark, and a
    capitalised word inside a sentence, unless `prose` also has that word in lower case.
    """

    def __init__(self, names: Iterable[tuple[str, str]], prose: str = "") -> None:
        self._ordinary = {word for word in _WORD.findall(prose) if word.islower()}
        self._kinds: dict[str, str] = {}
        for kind, name in names:
            words = [word for word in map(_key, _WORD.findall(name)) if not _COMMON.fullmatch(word)]
            for word in words:
                # "Plan B One-Step" must not cost every plan its name. Capitalised, the word is hidden anyway.
                is_plain = words[1:] and (is_filler(word) or word in self._ordinary)
                if kind != "DRUG" or not is_plain:
                    self._kinds.setdefault(word, kind)
        self._stems = tuple(w for w, kind in self._kinds.items() if kind == "COMPANY" and len(w) >= _TELLING)
        self._aliases: dict[str, str] = {}
        self._spellings: defaultdict[str, dict[str, None]] = defaultdict(dict)

    def hide(self, text: str) -> str:
        return _WORD.sub(self._hidden, text)

    def restore(self, text: str, source: str) -> str:
        """With each alias spelled as `source` spells it, so that a true quote of the masked text is one of that."""
        if found := re.search(self._pattern(text), source):
            return found[0]

        def spelled(alias: re.Match[str]) -> str:
            spellings = list(self._spellings.get(alias[0]) or [alias[0]])
            return next((spelling for spelling in spellings if spelling in source), spellings[0])

        return ALIAS.sub(spelled, text)

    def _pattern(self, text: str) -> str:
        between = (r"\s+".join(map(re.escape, re.split(r"\s+", piece))) for piece in ALIAS.split(text))
        names = ["|".join(map(re.escape, self._spellings.get(alias) or [alias])) for alias in ALIAS.findall(text)]
        return "".join(f"{piece}(?:{name})" for piece, name in zip(between, [*names, ""], strict=True))

    def _hidden(self, match: re.Match[str]) -> str:
        if not (kind := self._kind(match)):
            return match[0]
        alias = self._aliases.setdefault(_key(match[0]), f"[{kind}-{_letters(len(self._aliases))}]")
        self._spellings[alias][match[0]] = None
        return alias

    def _kind(self, match: re.Match[str]) -> str | None:
        word, key = match[0], _key(match[0])
        if word[0].isdigit() and len(word) < _TELLING:
            return None
        if known := next(filter(None, map(self._kinds.get, [key, *_PARTS.split(key)])), None):
            return known
        if key.startswith(self._stems):
            return "COMPANY"
        if word[0].isdigit() or _COMMON.fullmatch(word):
            return None
        if is_code(word) or has_stem(word) or _TRADE_MARK.match(match.string, match.end()):
            return "DRUG"
        opens = word[1:].islower() and _OPENS.search(match.string, max(0, match.start() - 8), match.start())
        return None if word.islower() or opens or key in self._ordinary else "NAME"


def masks(snapshot: Snapshot, findings: Mapping[str, list[Row]]) -> dict[str, Mask]:
    """One for each company, given its findings."""
    names = defaultdict(list)
    for row in snapshot.rows(_NAMES, [list(findings) or [""]]):
        names[row["company_key"]].append((row["kind"], row["name"] or ""))
    return {
        key: Mask(names[key], " ".join(f"{row['summary']} {row['quote'] or ''}" for row in rows))
        for key, rows in findings.items()
    }


def _key(word: str) -> str:
    if word.isascii():
        return word.lower()
    return "".join(c for c in unicodedata.normalize("NFKD", word.casefold()) if not unicodedata.combining(c))


def _letters(number: int) -> str:
    """No digit, which the gate would take for a claim."""
    rest, last = divmod(number, len(ascii_uppercase))
    return (_letters(rest - 1) if rest else "") + ascii_uppercase[last]
