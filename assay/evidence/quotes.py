"""The one matcher of quotes. Texts are compared as whole words, whole numbers and marks, letter for letter."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from assay.evidence import margins
from assay.model.locator import Passage

REACH = 2
"""How many pages a quote may run on, either side of the cited one."""

# Listed one by one, because NFKC would also turn 10² into 102.
_PLAIN = str.maketrans(
    dict.fromkeys("‘’‚‛ʼ′", "'")
    | dict.fromkeys("“”„‟«»″", '"')
    | dict.fromkeys("‐‑‒–—―−﹣－", "-")
    | {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}
    | dict.fromkeys("\u00ad\u200b\u200c\u200d\u2060\ufeff", "")
    # The bars between a table's cells are ours. The original has white space there.
    | {"|": " "}
)
_RESIZED = [chr(code) for code in _PLAIN if len(chr(code).translate(_PLAIN)) != 1]
_TOKEN = re.compile(
    r"""(?: (?<![\w)%]) -[$€£]? (?=\.?\d)     # A minus belongs to its number, unlike the dash of 10-15.
          | [Nn]on- )?                        # Nor is "inferior" a quote of "non-inferior",
        (?: (?<![\w.]) \.(?=\d) )?
        \w+ (?: (?<=\d) [.,] \d\w* )*
        (?: 't\b )?                           # or "can" of "can't".
        | \S""",
    re.VERBOSE,
)


def tokens(text: str) -> list[str]:
    # A typewriter's dash is two hyphens, and never a minus.
    return _TOKEN.findall(re.sub("--+", " - ", text.translate(_PLAIN)))


@lru_cache(maxsize=64)
def _spaced(text: str) -> str:
    return f" {' '.join(tokens(text))} "


def stands_in(quote: str, text: str) -> bool:
    return bool(_spaced(quote).strip()) and _spaced(quote) in _spaced(text)


def is_fragment(quote: str, text: str) -> bool:
    """Whether the text has the quote's characters, which is not enough where they are part of a word or number."""
    return _spaced(quote).strip() in _spaced(text)


def occurrences(quote: str, text: str) -> Iterator[range]:
    """Each place at which a quote stands, as indexes of the text's tokens."""
    sought, spaced = _spaced(quote), _spaced(text)
    first = counted = 0
    for match in re.finditer(re.escape(sought[:-1]) + "(?= )", spaced) if sought.strip() else ():
        first, counted = first + spaced.count(" ", counted, match.start()), match.start()
        yield range(first, first + sought.count(" ") - 1)


def places(text: str) -> list[slice]:
    """Where each of a text's tokens stands in it."""
    plain = text.translate(_PLAIN)
    origins: Sequence[int] = range(len(text))
    if any(character in text for character in _RESIZED):
        origins = [n for n, character in enumerate(text) for _ in character.translate(_PLAIN)]
    found, stop = [], 0
    for token in tokens(text):
        start = plain.index(token, stop)
        stop = start + len(token)
        found.append(slice(origins[start], origins[stop - 1] + 1))
    return found


def crossing(quote: str, pages: Mapping[int, Passage], page_no: int) -> tuple[list[int], tuple[int, ...]]:
    """The pages of a quote that touches one and crosses a break, with or without the margins. Empty if none does.

    With them come the indexes of the quote's tokens among those of that one page.
    """
    wanted, index = tokens(quote), 0
    # Each match under way: how many tokens it has, and the page on which it began.
    under_way: dict[tuple[int, int], tuple[int, ...]] = {}
    for number, line, in_margin in _lines(pages, page_no) if wanted else ():
        skipping = under_way if in_margin else {}
        for token in tokens(line):
            here = (index,) if number == page_no else ()
            index += len(here)
            tried = (*under_way.items(), ((0, number), ()))
            under_way = {(n + 1, first): taken + here for (n, first), taken in tried if wanted[n] == token}
            for whole in [match for match in under_way if match[0] == len(wanted)]:
                first, taken = whole[1], under_way.pop(whole)
                if first <= page_no <= number and first < number:
                    return list(range(first, number + 1)), taken
        under_way |= skipping
    return [], ()


def _lines(pages: Mapping[int, Passage], page_no: int) -> Iterator[tuple[int, str, bool]]:
    for number in sorted(pages):
        if abs(number - page_no) <= REACH:
            body = margins.body(pages, number)
            for index, line in enumerate(margins.lines_of(pages[number])):
                yield number, line, index not in body


def nearest(quote: str, text: str) -> str | None:
    """The stretch of a text that is most like a quote, in whole words. It helps a person, and proves nothing."""
    from rapidfuzz.fuzz import partial_ratio_alignment

    # The alignment's cost grows with the square of the quote.
    sought, text = " ".join(quote.split())[:600], " ".join(text.split())
    found = partial_ratio_alignment(sought, text, score_cutoff=60)
    if not found:
        return None
    stop = text.find(" ", found.dest_end + 8)
    return text[text.rfind(" ", 0, max(0, found.dest_start - 8)) + 1 : stop if stop > 0 else None]
