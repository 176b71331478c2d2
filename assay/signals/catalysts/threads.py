"""Follow each event through a company's filings: a later word on it replaces an earlier one."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any, NamedTuple

from rapidfuzz.fuzz import ratio

from assay.signals.catalysts.subjects import Subject

# How long after its date an event can still be said to have slipped. Any later, it is a new one.
_GRACE, _GRACE_OF_A_SET_DAY = timedelta(days=120), timedelta(days=10)
# A major amendment adds three months to a review.
_EXTENSION = timedelta(days=85), timedelta(days=95)
_REWORDED = 85
_ORDER = {"expected": 0, "moved": 1, "over": 2}


class Version(NamedTuple):
    said: Any
    """A row of `catalyst_statements`."""
    subject: Subject


@dataclass(eq=False)
class Thread:
    versions: list[Version]
    heard_on: Any
    """The last day on which a document spoke of it."""
    ended_on: Any = None
    former_dates: set[Any] = field(default_factory=set)

    @property
    def said(self) -> Any:
        return self.versions[-1].said

    @property
    def subject(self) -> Subject:
        return self.versions[-1].subject

    def hear(self, said: Any, subject: Subject) -> None:
        last, is_same = self.said, _overlap(self.said, said)
        subject = self.subject.over(subject) if last.valid_from == said.valid_from else subject.over(self.subject)
        if not is_same:
            self.former_dates.add(last.latest_date)
        # "Its November goal date" takes nothing from November 15, but guidance that widens is news.
        is_vaguer = is_same and _width(said) > _width(last) and not said.is_forecast
        is_repeat = is_same and last.valid_from == said.valid_from and _width(said) >= _width(last)
        self.heard_on = said.valid_from
        if is_vaguer or is_repeat:
            if last.valid_from == said.valid_from:
                self.versions[-1] = Version(last, subject)
        elif last.valid_from == said.valid_from:
            self.versions[-1] = Version(said, subject)
        else:
            self.versions.append(Version(said, subject))


def threads(statements: Iterable[Version]) -> list[Thread]:
    """Of one company's statements on one type of event."""
    found: list[Thread] = []
    for said, subject in sorted(statements, key=_order):
        grace = _GRACE if said.is_forecast or said.says == "moved" else _GRACE_OF_A_SET_DAY
        recent = [t for t in found if said.valid_from - t.said.latest_date <= grace]
        rivals = [t for t in recent if not t.ended_on and _may_be(t, said, subject)]
        if said.says == "over":
            for thread in _ended(rivals, said, subject):
                thread.ended_on = said.valid_from
        elif known := _same(rivals, said, subject) or _moved(rivals, said, subject):
            known.hear(said, subject)
        elif not any(_is_history(thread, said, subject) for thread in recent):
            found.append(Thread([Version(said, subject)], said.valid_from, former_dates={said.former_date}))
    return found


def _order(version: Version) -> tuple[Any, ...]:
    """Within a day, those that say most come first, so that the others find an event to join."""
    said, subject = version
    return said.valid_from, _ORDER[said.says], not subject.drugs, _width(said), said.doc_id, said.statement_no


def _width(said: Any) -> Any:
    return said.latest_date - said.earliest_date


def _clause(said: Any) -> str:
    return str(said.context.partition("\n")[0].replace(said.date_words, ""))


def _overlap(one: Any, other: Any) -> bool:
    return bool(one.earliest_date <= other.latest_date and other.earliest_date <= one.latest_date)


def _may_be(thread: Thread, said: Any, subject: Subject) -> bool:
    """A drug goes by a code, a generic and a brand, so a day that the FDA set tells more than a name does."""
    has_its_day = (
        not said.is_forecast and not _width(said) and thread.said.latest_date in (said.latest_date, said.former_date)
    )
    return not subject.other_drug(thread.subject) or (has_its_day and not subject.other_use(thread.subject))


def _same(rivals: list[Thread], said: Any, subject: Subject) -> Thread | None:
    def fits(thread: Thread) -> bool:
        is_plain = (not _width(said) and not _width(thread.said)) or _clause(said) == _clause(thread.said)
        is_alike = thread.subject.slices == subject.slices or thread.said.latest_date == said.latest_date
        return _overlap(thread.said, said) and (is_plain or (is_alike and not subject.other_use(thread.subject)))

    def likeness(thread: Thread) -> tuple[bool, bool]:
        return subject.shares_drug(thread.subject), thread.said.latest_date == said.latest_date

    # With no drug in common, only the same date shows that two statements are of one event.
    return max((t for t in rivals if fits(t) and any(likeness(t))), key=likeness, default=None)


def _moved(rivals: list[Thread], said: Any, subject: Subject) -> Thread | None:
    if any(_is_history(thread, said, subject) for thread in rivals):
        return None
    alike = [t for t in rivals if not subject.other_use(t.subject)]
    if said.says == "moved":
        choices = [
            [t for t in rivals if t.said.latest_date == said.former_date],
            [t for t in rivals if not said.is_forecast and _is_extension(t.said, said)],
            [t for t in alike if subject.shares_drug(t.subject) or not said.is_forecast],
        ]
    else:
        # One report that gives two dates for a drug speaks of two events.
        of_drug = [t for t in rivals if subject.shares_drug(t.subject) or not (subject.drugs or t.subject.drugs)]
        unheard = [
            t for t in of_drug if t in alike and t.heard_on < said.valid_from and t.subject.slices == subject.slices
        ]
        choices = [
            [t for t in unheard if ratio(_clause(said), _clause(t.said)) >= _REWORDED],
            [t for t in unheard if subject.shares_use(t.subject)],
            unheard if len(of_drug) == 1 else [],
        ]
    return next((choice[0] for choice in choices if len(choice) == 1), None)


def _is_extension(old: Any, new: Any) -> bool:
    return bool(_EXTENSION[0] <= new.latest_date - old.latest_date <= _EXTENSION[1])


def _is_history(thread: Thread, said: Any, subject: Subject) -> bool:
    """Reports go on telling the date that the FDA first set, after it has been extended or met early."""
    if said.is_forecast or said.says == "moved" or subject.other_drug(thread.subject):
        return False
    return said.latest_date in thread.former_dates or bool(thread.ended_on and _overlap(thread.said, said))


def _ended(rivals: list[Thread], said: Any, subject: Subject) -> list[Thread]:
    """Only if it happened since the event was last expected, and to no other event of the drug."""
    ended = [
        thread
        for thread in rivals
        if subject.shares_drug(thread.subject)
        and not subject.other_use(thread.subject)
        and thread.heard_on <= said.latest_date
        and thread.heard_on < said.valid_from
        and thread.subject.slices == subject.slices
    ]
    return ended if len(ended) == 1 else [thread for thread in ended if subject.shares_use(thread.subject)]
