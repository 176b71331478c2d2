"""One export: draft every folder, and gate and write those whose drafts or sources have changed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from functools import cache
from pathlib import Path

from assay.evidence.sentences import Gate
from assay.model.locator import split_terms
from assay.model.sentences import Sentence, Statement
from assay.research.folders import files, names, rendering
from assay.research.folders.drafts import Draft, draft
from assay.research.folders.files import Owner, sha256
from assay.research.folders.holdings import Holdings
from assay.research.folders.subjects import Selection, Subject, chosen
from assay.store.snapshot import Snapshot

_NOTES_SHOWN = 10


@dataclass(frozen=True)
class Export:
    folder: str
    as_of: date
    companies: int
    drugs: int
    redone: int
    """Companies and drugs that went through the gate again."""
    written: list[str]
    unchanged: int
    removed: list[str]
    kept: list[dict[str, str]]
    """Files that were left as they are, with the reason."""
    left: list[str]
    """Folders that Assay has just ceased to write to, and that still hold a person's files."""
    empty: list[str]
    """Companies and drugs that were asked for, and of which there is nothing to say."""

    def notes(self) -> list[dict[str, str]]:
        told = [(each["file"], f"is left as it is: {each['reason']}") for each in self.kept]
        told += [(path, "holds files of yours, and is no longer part of the export") for path in self.left]
        told += [("", f"has no folder for {name}: the store has nothing to say of it") for name in self.empty]
        if more := told[_NOTES_SHOWN:]:
            told[_NOTES_SHOWN:] = [("", f"has {len(more):,} more such, which `assay export folders --json` lists")]
        return [{"file": str(Path(self.folder, name)), "note": note} for name, note in told]


def export(snapshot: Snapshot, root: Path, selection: Selection) -> Export:
    held = Holdings(snapshot)
    subjects = chosen(held, selection)
    with files.opened(root) as tree:
        before = tree.manifest.folders
        placed = names.place(subjects, before, held.companies.keys() | held.drugs.keys())
        drafts = {path: draft(held, subject) for path, subject in placed.items()}
        inputs = _inputs(held, placed, drafts)
        owners = {
            path: owner
            for path, owner in before.items()
            if path in placed
            and owner.inputs == inputs[path]
            and all(tree.is_intact(f"{path}/{name}") for name in owner.files)
        }
        standing = {f"{path}/{name}" for path, owner in owners.items() for name in owner.files}
        stale = {path: each for path, each in drafts.items() if path not in owners and any(each.sentences())}
        passed = _gated(snapshot, stale.values())
        dates = _dates(held, {locator for said in passed.values() if said for locator in said.locators})
        wanted: dict[str, str] = {}
        for path, each in stale.items():
            subject = placed[path]
            texts, newest = rendering.folder(subject, each, passed, dates)
            wanted |= {f"{path}/{name}": text for name, text in texts.items()}
            owners[path] = Owner(
                key=subject.key, names=subject.names, inputs=inputs[path], newest=newest, files=[*texts]
            )
        shown = {path: subject for path, subject in placed.items() if path in owners and owners[path].files}
        keys = {subject.key for subject in subjects}
        rows = [
            row for row in held.comparison if selection == Selection() or keys & {row["drug_key"], row["company_key"]}
        ]
        wanted |= {"comparison.md": rendering.comparison(rows), "index.md": rendering.index(snapshot, shown, owners)}
        # A folder that still holds notes stays reserved for its subject.
        former = {path: Owner(key=each.key, names=each.names) for path, each in before.items() if path not in shown}
        encoded = {name: text.encode() for name, text in wanted.items()}
        changes = tree.apply(encoded, standing, dict(sorted((former | owners).items())))
    kinds = [subject.kind for subject in shown.values()]
    return Export(
        folder=str(root),
        as_of=snapshot.as_of,
        companies=kinds.count("companies"),
        drugs=kinds.count("drugs"),
        redone=len(stale),
        written=changes.written,
        unchanged=len((standing | wanted.keys()) - {*changes.written, *changes.kept}),
        removed=changes.removed,
        kept=[{"file": name, "reason": reason} for name, reason in changes.kept.items()],
        left=[path for path in former if before[path].files and (root / path).exists()],
        empty=[subject.title for path, subject in placed.items() if path not in shown and selection != Selection()],
    )


def _gated(snapshot: Snapshot, drafts: Iterable[Draft]) -> dict[int, Statement | None]:
    """By each sentence's `id`. One that several folders share is judged once."""
    texts = {id(sentence): (sentence.model_dump_json(), sentence) for each in drafts for sentence in each.sentences()}
    distinct = dict(texts.values())
    passed = dict(zip(distinct, Gate(snapshot, "research folders").sift(distinct.values()), strict=True))
    return {key: passed[text] for key, (text, _) in texts.items()}


def _dates(held: Holdings, locators: set[str]) -> dict[str, tuple[str, date]]:
    """The kind of document at each locator, and its date. A row of a dataset has a date of its own."""
    rows = held.snapshot.rows(
        """SELECT locator, max(published_at) AS day FROM gold.figures
           WHERE locator IN (SELECT unnest(string_split(?, ' '))) GROUP BY 1""",
        [" ".join(locators)],
    )
    own = {row["locator"]: row["day"] for row in rows}
    documents = {locator: held.documents[locator.partition("#")[0]] for locator in locators}
    return {at: (document["kind"], own.get(at) or document["published_at"]) for at, document in documents.items()}


def _inputs(held: Holdings, subjects: Mapping[str, Subject], drafts: Mapping[str, Draft]) -> dict[str, str]:
    """For each folder, a hash of what it would say, of the documents that it cites, and of the code."""
    [code] = held.snapshot.rows("SELECT arg_max(code_hash, published_at) FROM store.snapshots")
    parts = {
        path: [part for sentence in each.sentences() for quantity in sentence.quantities for part in quantity.parts()]
        for path, each in drafts.items()
    }
    figures = {path: {n for part in parts[path] for _, n in split_terms(part.terms)} for path in drafts}
    found = held.snapshot.rows(
        "SELECT figure_id, locator FROM gold.figures WHERE figure_id IN (SELECT unnest(string_split(?, ' ')))",
        [" ".join(n for ids in figures.values() for n in ids)],
    )
    places = {row["figure_id"]: row["locator"] for row in found}
    documents = {doc_id: sha256(repr(row).encode()) for doc_id, row in held.documents.items()}
    hashes = {}
    for path, each in drafts.items():
        sources = [
            *(s for said in each.sentences() for s in said.sources),
            *(p.source for p in parts[path] if p.source),
        ]
        locators = sorted({source.locator for source in sources} | {places.get(n, "") for n in figures[path]})
        cited = [(locator, documents.get(locator.partition("#")[0])) for locator in locators]
        outline = [[(part.heading, part.note, len(part.sentences)) for part in p.parts] for p in each.pages.values()]
        said = list(map(Sentence.model_dump_json, each.sentences()))
        hashes[path] = sha256(repr([code, _code(), subjects[path][:5], outline, said, cited, each.gaps]).encode())
    return hashes


@cache
def _code() -> str:
    """Of what turns a statement into text, which the store's own hash of the code leaves out."""
    here = Path(__file__).parent
    paths = [*sorted(here.glob("*.py")), here.parent / "markdown.py", here.parent / "reports" / "rendering.py"]
    return sha256(b"".join(path.read_bytes() for path in paths))
