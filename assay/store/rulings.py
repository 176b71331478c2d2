"""What bronze alone says of each file's reading: the decisions on its rows, and any drift that stops its source."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from itertools import takewhile

from assay.model.decisions import Decision, Ruling, short_id
from assay.model.locator import FILE_ID_LENGTH
from assay.model.metadata import Entry
from assay.parsers import decision
from assay.parsers.content import Content
from assay.store import bronze
from assay.store.home import Home


@dataclass
class Drift:
    """A change to a source's schema on which nobody has decided."""

    source: str
    change: str
    files: list[Entry]
    """Those that show it, oldest first."""

    @property
    def drift_id(self) -> str:
        return short_id(self.source, self.change)

    @property
    def since(self) -> datetime:
        return self.files[0].retrieved_at


class Rulings:
    """Decisions count in the order in which they were made, whatever the order in which they reached bronze."""

    def __init__(self, home: Home, known_at: datetime | None = None) -> None:
        standing = (_in_use_since(entries, known_at) for entries in bronze.ledger(home).values())
        self._files = {entry.file_id: entry for entry in sorted(filter(None, standing), key=lambda e: e.retrieved_at)}
        decisions = [
            decision.read(Content(bronze.get(home, entry.sha256)), entry.file_id)
            for entry in self._files.values()
            if entry.parser == decision.PARSER.name
        ]
        self.decisions: dict[str, list[Decision]] = {}
        """Of each target, oldest first."""
        self._rows: defaultdict[str, dict[str, list[Decision]]] = defaultdict(dict)
        for made in sorted(decisions, key=lambda made: (made.decided_at, made.doc_id)):
            self.decisions.setdefault(made.target, []).append(made)
            if "#" in made.target:
                self._rows[made.target[:FILE_ID_LENGTH]][made.target] = self.decisions[made.target]
        self._accepted: defaultdict[str, set[str]] = defaultdict(set)
        self._rejected: dict[str, str] = {}
        self.drifts = self._open_drifts()
        """Oldest first."""

    def _open_drifts(self) -> list[Drift]:
        drifts: dict[tuple[str, str], Drift] = {}
        for entry in self._files.values():
            if not (survey := entry.survey):
                continue
            undecided = []
            for change in survey.drift:
                made = self.decisions.get(short_id(survey.source, change), [])
                if rejection := next((each for each in made if entry.file_id in each.files), None):
                    self._rejected[entry.file_id] = (
                        f"{rejection.who} rejected its schema ({change}): {rejection.reason}"
                    )
                if any(each.action == "accept" for each in made):
                    self._accepted[survey.source].add(change)
                else:
                    undecided.append(change)
            for change in () if entry.file_id in self._rejected else undecided:
                drifts.setdefault((survey.source, change), Drift(survey.source, change, [])).files.append(entry)
        return list(drifts.values())

    def of(self, file_id: str) -> Ruling:
        entry, rows = self._files.get(file_id), self._rows.get(file_id, {})
        if not entry or not entry.survey:
            return Ruling(rows)
        if file_id in self._rejected:
            return Ruling(bar=self._rejected[file_id])
        for drift in self.drifts:
            if drift.source == entry.survey.source and drift.since <= entry.retrieved_at:
                bar = f"it waits in bronze, as the schema of {drift.source} has changed: {drift.change}"
                return Ruling(held_by=drift.drift_id, bar=f"{bar}. See {drift.drift_id} in `assay audit`")
        return Ruling(rows, frozenset(self._accepted.get(entry.survey.source, ())))

    def held(self) -> list[tuple[Entry, Ruling]]:
        """The files that wait for a decision on a drift."""
        return [(entry, ruling) for entry in self._files.values() if (ruling := self.of(entry.file_id)).held_by]


def _in_use_since(entries: list[Entry], known_at: datetime | None) -> Entry | None:
    """The entry with which a file last came into use. None if it is withdrawn."""
    known = [entry for entry in entries if not known_at or entry.retrieved_at <= known_at]
    in_use = list(takewhile(lambda entry: not entry.withdrawn, reversed(known)))
    return in_use[-1] if in_use else None
