"""From what a person types to a label, and to sections of it."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from rapidfuzz import fuzz, process, utils

from assay.model import loinc
from assay.model.errors import AssayError
from assay.signals.labels.text import Label, Section
from assay.store.snapshot import Row, Snapshot

_SHORTEST_ID = 8
_SUGGESTIONS = 6
_SIMILAR = 75

# What one label files under one of these codes, an older or a rival's label files under another.
FAMILIES = {
    "43685-7": {"43685-7", "34071-1", "42232-9"},
    "42231-1": {"42231-1", "42230-3", "68498-5"},
    "77290-5": {"77290-5", "34080-2"},
}
_PLAIN_WORDS = {
    "warnings": "43685-7",
    "warning": "43685-7",
    "black box": loinc.BOXED_WARNING,
    "black box warning": loinc.BOXED_WARNING,
    "uses": "34067-9",
    "dosage": "34068-7",
    "dosing": "34068-7",
    "dose": "34068-7",
    "directions": "34068-7",
    "side effects": "34084-4",
    "adverse events": "34084-4",
    "interactions": "34073-7",
    "pregnancy": "42228-7",
    "breastfeeding": "77290-5",
    "overdose": "34088-5",
    "trials": "34092-7",
    "clinical trials": "34092-7",
    "efficacy": "34092-7",
    "patient information": "42231-1",
}


class Wanted(NamedTuple):
    loinc: str | None
    """None for sections that are named by their heading."""
    name: str
    fits: Callable[[Section], bool]


def title(label: Row) -> str:
    repackager = ", repackager" * (label["role"] == "repackager")
    name = label["brand"] or label["generic"] or label["set_id"]
    return f"{name} ({label['labeler'] or 'labeler unknown'}{repackager})"


def fitting(snapshot: Snapshot, text: str) -> list[Row]:
    """One version of each label that a name fits: the latest, unless the name is a doc_id."""
    typed, said = text.strip().lower(), set(_words(text))
    if named := snapshot.rows(
        """SELECT labels.* FROM gold.labels JOIN gold.documents USING (set_id, version)
           WHERE documents.doc_id = ?""",
        [typed],
    ):
        return named
    versions = snapshot.rows("FROM gold.labels ORDER BY lower(brand), labeler, set_id")

    def fits(label: Row) -> bool:
        known = _words(*(label[name] for name in ("brand", "generic", "labeler", "ticker", "role", "application")))
        by_id = label["set_id"] == typed or (len(typed) >= _SHORTEST_ID and label["set_id"].startswith(typed))
        return by_id or bool(said and said <= set(known))

    # A label answers to the names of its earlier versions too.
    found = {label["set_id"] for label in versions if fits(label)}
    current = [label for label in versions if label["current"]]
    if not found:
        names = sorted({name for label in current for name in (label["brand"], label["generic"]) if name})
        similar = process.extract(
            text, names, scorer=fuzz.WRatio, processor=utils.default_process, score_cutoff=_SIMILAR, limit=3
        )
        hint = f"Did you mean {' or '.join(name for name, *_ in similar)}?" if similar else "See `assay labels list`"
        raise AssayError(f"no label {text!r} is in this store as of {snapshot.as_of}. {hint}")
    return [label for label in current if label["set_id"] in found]


def find_label(snapshot: Snapshot, text: str, other_than: Row | None = None) -> Row:
    """The one label that a name means. A whole name beats a part of one, and the holder beats its repackagers."""
    said = _words(text)

    def distance(label: Row) -> tuple[bool, ...]:
        brand, generic = (_words(label[name]) == said for name in ("brand", "generic"))
        copy = (label["application"] or "").startswith("ANDA")
        return not (brand or generic), label["role"] == "repackager", label["role"] != "holder", copy, not brand

    found = [label for label in fitting(snapshot, text) if label != other_than]
    if not found:
        raise AssayError(f"{text!r} names the first label again. `assay labels diff` compares its versions")
    least = min(map(distance, found))
    best = [label for label in found if distance(label) == least]
    if best[1:]:
        choices = "".join(f"\n  {label['set_id']}  {title(label)}" for label in best[:_SUGGESTIONS])
        raise AssayError(f"{text!r} could be any of {len(best)} labels. Add the labeler, or give a set id:{choices}")
    return best[0]


def coded(code: str) -> Wanted:
    codes = FAMILIES.get(code, {code})
    return Wanted(code, loinc.kind_of(code).name, lambda section: section.loinc in codes)


def find_sections(text: str, labels: Sequence[Label]) -> Wanted:
    """By LOINC code, by the start of the words of its name, or else by the words of a heading."""
    said = _words(text)
    if re.fullmatch(r"\d{4,6}-\d", text.strip()):
        return coded(text.strip())
    if code := _PLAIN_WORDS.get(" ".join(said)):
        return coded(code)

    def says(name: str | None) -> bool:
        known = _words(name)
        return bool(said) and all(any(w == s or (s.isalpha() and w.startswith(s)) for w in known) for s in said)

    sections = [section for label in labels for section in label.sections]
    exact = [code for code, kind in loinc.KINDS.items() if said in (_words(kind.name), _words(kind.field))]
    codes = exact or [code for code, kind in loinc.KINDS.items() if says(kind.name)]
    held = [code for code in codes if any(map(coded(code).fits, sections))]
    if held[1:]:
        raise AssayError(f"the section {text!r} could be {_listed(held)}")
    if not held and any(says(section.heading) for section in sections):
        return Wanted(None, text, lambda section: says(section.heading))
    if not codes:
        on_hand = loinc.in_label_order({section.top_loinc for section in sections})
        raise AssayError(f"there is no section {text!r}. Choose from {_listed(on_hand)}")
    return coded((held or codes)[0])


def _listed(codes: Sequence[str]) -> str:
    return ", ".join(f"{loinc.kind_of(code).name} ({code})" for code in codes)


def _words(*texts: str | None) -> list[str]:
    return re.findall(r"\d+\.\d+|[^\W_]+", " ".join(filter(None, texts)).casefold().replace("&", " and "))
