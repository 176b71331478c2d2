"""Words that typesetting broke. "long-term" keeps its hyphen and "treat-ment" loses it, as the document shows."""

import re
from collections import Counter
from collections.abc import Iterable

from assay.parsers.pdf.layout import LINE_END_HYPHEN, TOUCHING

_BREAK = re.compile(f"([{LINE_END_HYPHEN}{TOUCHING}])")
_HEAD, _TAIL = re.compile(r"\w*$"), re.compile(r"\w*")
_LONGEST_WORD = 40


class Spelling:
    """How often a document prints each word unbroken."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._seen: Counter[str] = Counter()
        for word, count in Counter(" ".join(lines).lower().split()).items():
            self._seen[word.strip(".,;:()“”")] += count

    def mend(self, line: str) -> str:
        text, *pieces = _BREAK.split(line)
        for mark, rest in zip(pieces[::2], pieces[1::2], strict=True):
            head, tail = _HEAD.findall(text[-_LONGEST_WORD:])[0], _TAIL.findall(rest[:_LONGEST_WORD])[0]
            text += (self._space if mark == TOUCHING else self._hyphen)(head.lower(), tail) + rest
        return text

    def _hyphen(self, head: str, tail: str) -> str:
        solid, hyphenated = self._seen[head + tail.lower()], self._seen[f"{head}-{tail.lower()}"]
        compound = not (head.isalpha() and tail.isalpha() and tail.islower()) or self._seen[tail]
        return "" if solid > hyphenated or not (hyphenated or compound) else "-"

    def _space(self, head: str, tail: str) -> str:
        if not (head.isalpha() and tail.isalpha()):
            return " "
        plural = tail == "s"
        return (
            "" if plural or self._seen[head + tail.lower()] > min(self._seen[head], self._seen[tail.lower()]) else " "
        )
