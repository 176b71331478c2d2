"""The sections in which two versions of a label differ."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from assay.model import loinc
from assay.signals.labels.editorial import substantive
from assay.signals.labels.text import Label, Part
from assay.signals.redline import Edit, edits, joined, run_together, sentences, words

_QUOTE_CHARACTERS = 500
# The share of a section's vocabulary that must stand elsewhere in the other version, for it to have been refiled.
_REFILED = 0.6


class Change(NamedTuple):
    loinc: str
    old: Part
    new: Part
    clinical_edits: list[Edit]

    @property
    def kind(self) -> Literal["added", "removed", "reworded"]:
        return "added" if not self.old.sections else "reworded" if self.new.sections else "removed"

    @property
    def nature(self) -> Literal["clinical", "editorial", "not clinical"]:
        if self.clinical_edits:
            return "clinical"
        return "editorial" if self.old.clinical or self.new.clinical else "not clinical"

    def described(self) -> dict[str, Any]:
        """Its size, and the place and words of its largest clinical edit."""
        passages = joined(self.clinical_edits, self.new.text)
        largest = max(passages, key=self._prominence, default=None)
        old_place, new_place = (largest.old_place, largest.new_place) if largest else (slice(0, 0), slice(0, 0))
        old_at = largest.old[0].start if largest and largest.old else old_place.start
        new_at = largest.new[0].start if largest and largest.new else new_place.start
        around = self.new.sections_at(new_at) if largest and largest.new else self.old.sections_at(old_at)
        return {
            "loinc": self.loinc,
            "section": loinc.kind_of(self.loinc).name,
            "subsection": next((s.heading for s in around if s.depth and s.heading and largest), None),
            "change": self.kind,
            "nature": self.nature,
            "clinical": bool(largest),
            "words_removed": sum(len(edit.old) for edit in passages),
            "words_added": sum(len(edit.new) for edit in passages),
            "before_locator": self.old.locator(old_at),
            "locator": self.new.locator(new_at),
            "before_quote": largest and _quote(self.old.text, old_at, old_place.stop, bool(largest.old)),
            "quote": largest and _quote(self.new.text, new_at, new_place.stop, bool(largest.new)),
        }

    def _prominence(self, edit: Edit) -> tuple[bool, int]:
        """The highlights only repeat the body."""
        part, some = (self.new, edit.new) if edit.new else (self.old, edit.old)
        return not part.in_highlights(some[0].start), len(edit.old) + len(edit.new)


def changes(old: Label, new: Label) -> Iterator[Change]:
    for code in loinc.in_label_order({section.loinc for section in old.top_level + new.top_level}):
        if found := change(code, old.pages_coded(code), new.pages_coded(code)):
            yield found


def change(code: str, old: Part, new: Part) -> Change | None:
    if not (found := edits(old.text, new.text)):
        return None
    told = substantive(found, old, new) if old.clinical or new.clinical else []
    return Change(code, old, new, [edit for edit in told if not _refiled(code, edit, old, new)])


def _refiled(code: str, edit: Edit, old: Part, new: Part) -> bool:
    """Whether the words only went to, or came from, another section.

    That counts for unclassified text, and for openFDA, whose nesting is inferred. Between coded sections a move is a
    change: a warning that is raised to the box has the words that it had.
    """
    inferred = "openfda" in (old.label.read_from, new.label.read_from) and code != loinc.BOXED_WARNING
    if (edit.old and edit.new) or not (inferred or code == loinc.UNCLASSIFIED):
        return False
    text, own, other = (old.text[edit.old_place], old, new) if edit.old else (new.text[edit.new_place], new, old)
    elsewhere = words("\n".join(section.text for section in other.label.top_level if section.loinc != code))
    if code == loinc.UNCLASSIFIED and edit.old and not other.clinical:
        vocabulary = {word.key for word in edit.old}
        return len(vocabulary & {word.key for word in elsewhere}) >= _REFILED * len(vocabulary)
    whole = code == loinc.UNCLASSIFIED or any(text.strip() == section.text for section in own.sections)
    return whole and run_together(words(text)) in run_together(elsewhere)


def _quote(text: str, start: int, stop: int, changed: bool) -> str | None:
    """The sentences that hold a change, as far as they stand on one line. None if it falls between sentences."""
    held = [place for place in sentences(text) if place.start < max(stop, start + changed) and start < place.stop]
    if not held or not (changed or held[0].start < start):
        return None
    # A new subsection is told by its first sentence, not by its heading.
    first = next((place for place in held if text[place].endswith(".")), held[0])
    begin = first.start
    if first.stop - begin > _QUOTE_CHARACTERS and start - begin > _QUOTE_CHARACTERS // 2:
        begin = text.find(" ", start - _QUOTE_CHARACTERS // 2, start) + 1 or start
    ends = [place.stop for place in held if 0 < place.stop - begin <= _QUOTE_CHARACTERS]
    quote = text[begin : max(ends)] if ends else text[begin : begin + _QUOTE_CHARACTERS].rsplit(" ", 1)[0]
    return quote.partition("\n")[0]
