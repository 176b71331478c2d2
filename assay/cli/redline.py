"""A redline on a terminal. The marks carry the meaning, so that it survives a pipe. Colour only adds to them."""

import re
from collections.abc import Sequence

from rich.text import Text

from assay.cli.output import harmless
from assay.signals.redline import Span

LEGEND = Text.assemble(("[-removed-]", "red"), " ", ("{+added+}", "green"))

_MARKS = {"removed": ("[-", "-]", "red"), "added": ("{+", "+}", "green")}


def marked(spans: Sequence[Span]) -> Text:
    text = Text()
    for n, (kind, words) in enumerate(spans):
        if kind == "skipped":
            gap = "\n…\n" if "\n" in words.strip() else " … "
            text.rstrip()
            text.append(gap.lstrip() if not n else gap.rstrip() if n == len(spans) - 1 else gap, "dim")
        elif kind in _MARKS and words.strip():
            opening, closing, colour = _MARKS[kind]
            lead, core, trail = re.split(r"(\S(?:.*\S)?)", harmless(words), maxsplit=1, flags=re.S)
            text.append(lead).append(opening + core + closing, colour).append(trail)
        else:
            text.append(harmless(words))
    return text
