"""The one route from a claim to its state and its flags. `assay thesis` and the refresh both come through here."""

import hashlib
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import get_args

from assay.evidence.sentences import Gate
from assay.model.errors import AssayError
from assay.model.sentences import Sentence, Source, Statement, Withheld
from assay.model.theses import Claim, Condition, Evidence, Flag, FlagKind
from assay.research.theses import conditions, evidence, versions
from assay.research.theses.evidence import Overtaken, Watch
from assay.research.theses.versions import Version
from assay.store.snapshot import Snapshot


@dataclass
class Appraised:
    claim: Claim
    statements: list[Statement] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def state(self) -> str:
        """Its gravest flag. With none it `holds`, unless nothing but the calendar tests it."""
        kinds = {flag.kind for flag in self.flags}
        is_tested = any(condition.test != "review" for condition in self.claim.conditions)
        return next((kind for kind in get_args(FlagKind) if kind in kinds), "holds" if is_tested else "open")


@dataclass(frozen=True)
class Appraisal:
    version: Version
    claims: list[Appraised]
    withheld: int

    @property
    def flags(self) -> list[Flag]:
        """Those of a retired thesis are nobody's concern."""
        return [] if self.version.thesis.retired else [flag for claim in self.claims for flag in claim.flags]


def appraise(snapshot: Snapshot, standing: Iterable[Version]) -> list[Appraisal]:
    watch, history, done = Watch(snapshot), versions.history(snapshot), []
    for version in standing:
        with ExitStack() as opened:
            appraiser = _Appraiser(watch, history[version.thesis.name][: version.number], opened)
            claims = list(map(appraiser.appraise, version.thesis.claims))
        done.append(Appraisal(version, claims, len(appraiser.gate.withheld)))
    return done


def flags(snapshot: Snapshot) -> list[Flag]:
    """Of every thesis that is watched."""
    watched = [version for version in versions.standing(snapshot).values() if not version.thesis.retired]
    return [flag for appraisal in appraise(snapshot, watched) for flag in appraisal.flags]


def assumed(text: str, claim: Claim, label: str | None = None) -> Sentence:
    """A person's words. What they put in quotation marks must stand on a page that the claim cites."""
    pages = dict.fromkeys(piece.locator for *_, piece in claim.evidence() if piece.locator and set('"“«„') & set(text))
    sources = tuple(Source(locator=locator) for locator in pages if locator)
    return Sentence(text=" ".join(text.split()), nature="assumption", label=label, sources=sources)


class _Appraiser:
    def __init__(self, watch: Watch, history: list[Version], opened: ExitStack) -> None:
        self.watch, self.snapshot, self.history, self.opened = watch, watch.snapshot, history, opened
        self.thesis = history[-1].thesis
        self.gate = Gate(self.snapshot, f"thesis {self.thesis.name}")
        self._earlier: dict[tuple[date, datetime | None], Snapshot] = {}

    def appraise(self, claim: Claim) -> Appraised:
        found = Appraised(claim)
        self._show(found, "its text", assumed(claim.text, claim, "Claim"))
        for condition in claim.conditions:
            self._condition(found, condition)
        for side, number, piece in claim.evidence():
            if (piece.added_on or date.min) > self.snapshot.as_of:
                found.notes.append(f"Evidence {side} {number} is dated {piece.added_on}, and is left out.")
            else:
                self._evidence(found, side, f"evidence {side} {number} ({piece})", piece)
        return found

    def _condition(self, found: Appraised, condition: Condition) -> None:
        setting = conditions.Setting(self.snapshot, self.thesis.company, lambda: self._last_weighed(found.claim))
        check = conditions.check(condition, setting)
        shown = self.gate.admit(sentence.model_copy(update={"label": "Because"}) for sentence in check.sentences)
        if check.state == "holds" and len(shown) < len(check.sentences):
            check = conditions.Check("unknown", reason="what it rests on failed the gate")
        label = "Holds" if check.state == "holds" else check.state.upper()
        found.statements += [*self.gate.admit([assumed(str(condition), found.claim, label)]), *shown]
        if check.state != "holds":
            self._flag(found, check.state, str(condition), check.reason, shown, f"{condition} {check.cause}")
        elif check.reason:
            found.notes.append(f"{condition}: {check.reason}.")

    def _evidence(self, found: Appraised, side: str, about: str, piece: Evidence) -> None:
        claim, company = found.claim, self.thesis.company
        try:
            then, cited = self._as_cited(claim, piece)
        except AssayError as lack:
            self.gate.withhold(Withheld(claim=piece.key, reason=str(lack)))
            self._flag(found, "unverified", about, str(lack), (), piece.key)
            return
        if not self._show(found, about, cited.model_copy(update={"label": side.capitalize()}), piece.key):
            return
        if piece.note:
            self._show(found, f"the note on {about}", assumed(piece.note, claim, "Note"))
        if (piece.added_by, piece.added_on) != (claim.author, claim.made_on):
            found.notes.append(f"{about[0].upper()}{about[1:]} was added by {piece.added_by} on {piece.added_on}.")
        events = _overtaken(self.watch, piece, company, then)
        seen: dict[str, Overtaken] = {}
        if events and claim.reviewed_on and (piece.added_on or date.min) <= claim.reviewed_on <= self.snapshot.as_of:
            seen = _overtaken(Watch(self._reviewed(claim, claim.reviewed_on)), piece, company, then)
        for cause, event in events.items():
            shown = self.gate.admit(said.model_copy(update={"label": "Since then"}) for said in event.sentences)
            found.statements += [said for said in shown if all(said.text != old.text for old in found.statements)]
            if cause in seen:
                found.notes.append(f"Seen at the review: {about} is {event.kind}: {event.reason}.")
            else:
                self._flag(found, event.kind, about, event.reason, shown, f"{piece.key} {cause}")

    def _as_cited(self, claim: Claim, piece: Evidence) -> tuple[Snapshot, Sentence]:
        """From the store as its author had it or, if that lacked it, as it now knows that day."""
        day, company = piece.added_on or self.snapshot.as_of, self.thesis.company
        if piece.locator:
            then = self.snapshot
        else:
            then = self._as_held(day, claim, lambda old: any(piece == each for *_, each in old.evidence()))
        try:
            return then, evidence.as_cited(piece, company, then)
        except AssayError:
            return (then := self._at(day, self.snapshot.known_at)), evidence.as_cited(piece, company, then)

    def _last_weighed(self, claim: Claim) -> Snapshot:
        day = max(filter(None, [claim.made_on, claim.reviewed_on]), default=self.history[-1].work.as_of)
        if day > self.snapshot.as_of:
            raise AssayError(f"the claim is dated {day}, which is still to come")
        if day == claim.reviewed_on:
            return self._reviewed(claim, day)
        return self._as_held(day, claim, lambda old: old.made_on == day)

    def _reviewed(self, claim: Claim, day: date) -> Snapshot:
        return self._as_held(day, claim, lambda old: old.reviewed_on == day)

    def _as_held(self, day: date, claim: Claim, says_so: Callable[[Claim], bool]) -> Snapshot:
        """The store on a day, as it was when a version of the claim first said something."""
        kept = (v.work.made_at for v in self.history for old in v.thesis.claims if old.id == claim.id and says_so(old))
        return self._at(day, next(kept, self.history[-1].work.made_at))

    def _at(self, day: date, moment: datetime | None) -> Snapshot:
        if (day, moment) not in self._earlier:
            self._earlier[day, moment] = self.opened.enter_context(Snapshot(self.snapshot.home, day, moment))
        return self._earlier[day, moment]

    def _show(self, found: Appraised, about: str, sentence: Sentence, cause: str = "") -> bool:
        found.statements += (passed := self.gate.admit([sentence]))
        if not passed:
            self._flag(
                found,
                "unverified",
                about,
                "it failed the gate, and `assay audit withheld` says why",
                (),
                cause or sentence.text,
            )
        return bool(passed)

    def _flag(
        self, found: Appraised, kind: FlagKind, about: str, reason: str | None, shown: tuple[Statement, ...], cause: str
    ) -> None:
        name, claim = self.thesis.name, found.claim.id
        flag_id = hashlib.sha256(f"{name} {claim} {kind} {cause}".encode()).hexdigest()[:16]
        found.flags.append(
            Flag(flag_id=flag_id, thesis=name, claim=claim, kind=kind, about=about, reason=reason, statements=shown)
        )


def _overtaken(watch: Watch, piece: Evidence, company: str | None, then: Snapshot) -> dict[str, Overtaken]:
    """By their causes."""
    try:
        events = list(watch.overtaken(piece, company, then))
    except AssayError as fault:
        events = [Overtaken("unknown", str(fault))]
    return {f"{event.kind} {event.cause or event.reason}": event for event in events}
