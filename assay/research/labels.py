"""Drug labels: which the store holds, what a version changed, and how rivals differ."""

from collections.abc import Sequence

from assay.model import loinc
from assay.model.errors import AssayError
from assay.model.locator import Locator
from assay.research.label_names import FAMILIES, Wanted, coded, find_label, find_sections, fitting, title
from assay.signals.labels.changes import Change, change, changes
from assay.signals.labels.rivals import side_by_side
from assay.signals.labels.text import Label, Part
from assay.signals.redline import redline
from assay.store import texts
from assay.store.snapshot import Row, Snapshot


def listing(snapshot: Snapshot, name: str | None = None, *, versions: bool = False) -> list[Row]:
    rows = snapshot.rows(
        """WITH changed AS (
               SELECT set_id, new_version AS version, list(section ORDER BY loinc) AS sections
               FROM gold.label_changes WHERE clinical GROUP BY ALL
           )
           SELECT labels.*, count(*) OVER so_far AS versions_held, coalesce(sections, []) AS changed_sections,
                  max(published_at) FILTER (sections NOT NULL) OVER so_far AS last_clinical_change
           FROM gold.labels LEFT JOIN changed USING (set_id, version)
           WINDOW so_far AS (PARTITION BY set_id ORDER BY version)
           ORDER BY arg_max(lower(brand), version) OVER (PARTITION BY set_id), set_id, version"""
    )
    named = name and {label["set_id"] for label in fitting(snapshot, name)}
    return [row for row in rows if (versions or row["current"]) and (not named or row["set_id"] in named)]


def diff(snapshot: Snapshot, drug: str, old: int | None, new: int | None, sections: Sequence[str] = ()) -> Row:
    earlier, later = _two_versions(snapshot, find_label(snapshot, drug), old, new)
    before, after = read_label(snapshot, earlier), read_label(snapshot, later)
    if sections:
        wanted = [find_sections(text, [before, after]) for text in sections]
        named = [(w.name, change(w.loinc or "", *_parts(w, before, after))) for w in wanted]
    else:
        named = [(loinc.kind_of(found.loinc).name, found) for found in changes(before, after)]
    changed = [_redlined(name, found, earlier, later) for name, found in named if found]
    return {
        "label": title(later),
        "set_id": later["set_id"],
        "old": earlier,
        "new": later,
        "clinical_change": any(section["clinical"] for section in changed),
        "sections": changed,
    }


def compare(snapshot: Snapshot, a: str, b: str, sections: Sequence[str] = ()) -> Row:
    first = find_label(snapshot, a)
    # So that `Lipitor Lipitor` is the holder's label against a repackager's copy.
    second = find_label(snapshot, b, other_than=first)
    left, right = read_label(snapshot, first), read_label(snapshot, second)
    wanted = [find_sections(text, [left, right]) for text in sections] or _clinical_sections(left, right)
    return {
        "a": {"label": title(first)} | first,
        "b": {"label": title(second)} | second,
        "sections": [_compared(w, *_parts(w, left, right), first, second) for w in wanted],
    }


def compare_section(snapshot: Snapshot, a: str, b: str, section: str | None) -> Row:
    """One of the `choices` of clinical sections, as `compare` gives it. By default the first that both labels have."""
    first = find_label(snapshot, a)
    second = find_label(snapshot, b, other_than=first)
    left, right = read_label(snapshot, first), read_label(snapshot, second)
    choices = _clinical_sections(left, right)
    if section:
        wanted = next((w for w in choices if w.loinc == section), None) or find_sections(section, [left, right])
    elif choices:
        wanted = max(choices, key=lambda w: all(part.sections for part in _parts(w, left, right)))
    else:
        raise AssayError("neither label has a clinical section")
    parts = _parts(wanted, left, right)
    compared = _compared(wanted, *parts, first, second)
    for side, part in zip("ab", parts, strict=True):
        for statement in (statement for row in compared["rows"] for statement in row[side]):
            page_no = next(section.page_no for section in part.sections if statement["text"] in section.text)
            statement["locator"] = str(Locator(part.label.doc_id, f"p{page_no}"))
    return {"a": first, "b": second, "choices": {w.loinc: w.name for w in choices}, "section": compared}


def _two_versions(snapshot: Snapshot, label: Row, old: int | None, new: int | None) -> tuple[Row, Row]:
    rows = snapshot.rows("FROM gold.labels WHERE set_id = ? ORDER BY version", [label["set_id"]])
    held = {row["version"]: row for row in rows}
    on_hand = f"As of {snapshot.as_of} the store holds {', '.join(f'v{version}' for version in held)}"
    new = label["version"] if new is None else new
    if absent := {old, new} - {None, *held}:
        raise AssayError(f"there is no v{absent.pop()} of {title(label)}. {on_hand}")
    old = max((version for version in held if version < new), default=None) if old is None else old
    if old is None:
        raise AssayError(f"there is no version of {title(label)} before v{new} to compare it with. {on_hand}")
    if old > new:
        raise AssayError(f"v{old} is later than v{new}. Give the earlier version first")
    return held[old], held[new]


def read_label(snapshot: Snapshot, version: Row) -> Label:
    """From the stored text, whose hash is checked, so that all that is shown stands at its locator."""
    sections = snapshot.rows("SELECT * EXCLUDE (text) FROM gold.label_sections WHERE doc_id = ?", [version["doc_id"]])
    [document] = snapshot.rows("SELECT text_id FROM gold.documents WHERE doc_id = ?", [version["doc_id"]])
    passages = texts.get(snapshot.con, snapshot.home, [document["text_id"]], [row["locator"] for row in sections])
    return Label.of(version, sections, {row["page_no"]: passages[row["locator"]].text for row in sections})


def _parts(wanted: Wanted, one: Label, other: Label) -> tuple[Part, Part]:
    return one.part(wanted.fits), other.part(wanted.fits)


def _clinical_sections(*labels: Label) -> list[Wanted]:
    family = {member: head for head, members in FAMILIES.items() for member in members}
    codes = {family.get(s.loinc, s.loinc) for label in labels for s in label.top_level if s.clinical}
    # Most subsections carry the unclassified code too.
    unclassified = coded(loinc.UNCLASSIFIED)._replace(
        fits=lambda section: section.top_loinc == loinc.UNCLASSIFIED and section.clinical
    )
    return [unclassified if code == loinc.UNCLASSIFIED else coded(code) for code in loinc.in_label_order(codes)]


def _redlined(name: str, found: Change, earlier: Row, later: Row) -> Row:
    return found.described() | {
        "loinc": found.loinc or None,
        "section": name,
        "before_citation": _citation(earlier, found.old),
        "citation": _citation(later, found.new),
        "spans": [span._asdict() for span in redline(found.old.text, found.new.text)],
    }


def _compared(wanted: Wanted, a: Part, b: Part, first: Row, second: Row) -> Row:
    def side(version: Row, part: Part) -> Row | None:
        cited = {"citation": _citation(version, part), "locator": part.locator(), "text": part.text}
        return cited if part.sections else None

    rows = [
        {"a": [statement._asdict() for statement in left], "b": [statement._asdict() for statement in right]}
        for left, right in side_by_side(a, b)
    ]
    only = {f"only_{n}": [s["text"] for row in rows for s in row[n] if s["match"] == "only"] for n in "ab"}
    sides = {"a": side(first, a), "b": side(second, b)}
    # Of a family of codes, the ones that these labels use.
    names = dict.fromkeys(loinc.kind_of(section.loinc).name for section in a.sections + b.sections)
    name = " / ".join(names) if wanted.loinc in FAMILIES and names else wanted.name
    return {"loinc": wanted.loinc, "section": name, **sides, **only, "rows": rows}


def _citation(version: Row, part: Part) -> str | None:
    pages = dict.fromkeys(loinc.kind_of(section.top_loinc).name for section in part.sections)
    name = version["brand"] or version["generic"] or version["set_id"]
    return f"{name} label v{version['version']}, {' and '.join(pages)}" if pages else None


def differs(row: Row) -> bool:
    """Whether two labels say anything but the same in a row of `compare`."""
    return any(statement["match"] != "same" for statement in row["a"] + row["b"])
