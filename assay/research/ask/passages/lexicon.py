"""The everyday words of questions, as `lexicon.toml` lists them."""

import tomllib
from collections import defaultdict
from functools import cache
from importlib.resources import files

from assay.search.words import Words, words


class Lexicon:
    def __init__(self) -> None:
        listed = tomllib.loads(files(__package__).joinpath("lexicon.toml").read_text("utf-8"))
        self.framing, self.slight = _entries(listed["framing"]), _entries(listed["slight"])
        self.regions = _entries(listed["regions"])
        self.alike: defaultdict[Words, set[Words]] = defaultdict(set)
        for line in map(_entries, listed["alike"]):
            for entry in line:
                self.alike[entry] |= line
        self.sections: dict[Words, str] = {}
        """A pattern for the name of the label's section that a word asks for."""
        for pattern, line in listed["sections"].items():
            self.sections |= dict.fromkeys(_entries(line), pattern)
        self.opposites: dict[Words, set[Words]] = {}
        for pair in listed["opposites"]:
            one, other = (self.alike.get(words(side), {words(side)}) for side in pair)
            self.opposites |= dict.fromkeys(one, other) | dict.fromkeys(other, one)


def _entries(line: str) -> set[Words]:
    return set(map(words, line.split(",")))


lexicon = cache(Lexicon)
