"""Whether a condition holds. One that the store cannot decide is unknown, and never holds."""

import re
from collections.abc import Callable
from datetime import date
from typing import Literal, NamedTuple

from assay.model.conditions import COMPARISONS, METRICS, Condition, Test, one_of
from assay.model.errors import AssayError
from assay.model.sentences import Sentence, Source
from assay.model.trials import stated
from assay.research import wording
from assay.research.catalysts import EVENT_TYPES
from assay.research.changes import RANK
from assay.research.coverage import KINDS, SEARCHES, absences
from assay.research.findings import detector_named
from assay.research.theses import readings
from assay.research.theses.readings import Subject
from assay.store.snapshot import Row, Snapshot

_SHOWN = 3
# These read a drug's own documents, which follow no calendar.
_OF_DRUGS = {"labels": "a label", "trials": "a study"}


class Check(NamedTuple):
    state: Literal["holds", "broken", "stale", "unknown"]
    sentences: tuple[Sentence, ...] = ()
    reason: str | None = None
    cause: str = ""
    """What, if it changes, makes the same break news again."""


class Setting(NamedTuple):
    snapshot: Snapshot
    company: str | None
    then: Callable[[], Snapshot]
    """The store as the claim's author had it, when the claim was made or last reviewed."""

    def subject(self, condition: Condition) -> Subject:
        return readings.subject_named(self.snapshot, self.company, condition.subject)


def check(condition: Condition, setting: Setting) -> Check:
    try:
        return _TESTS[condition.test](condition, setting)
    except AssayError as lack:
        return Check("unknown", reason=str(lack))


def _decided(holds: bool, *sentences: Sentence) -> Check:
    return Check("holds" if holds else "broken", sentences)


def _measure(condition: Condition, setting: Setting) -> Check:
    snapshot, compare = setting.snapshot, COMPARISONS[condition.comparison]
    read = readings.growth if condition.test == "growth" else readings.read
    reading = read(snapshot, setting.subject(condition), condition.what)
    # The screen drops a metric's stale inputs by itself.
    is_screened = condition.test == "level" and condition.what in METRICS
    if not is_screened and (snapshot.as_of - reading.period_end).days > _oldest(snapshot):
        return Check("unknown", (reading.sentence,), "the latest quarter in the store is too old to tell")
    holds = compare(reading.value, condition.threshold)
    if reading.lower_bound and holds != compare(float("inf"), condition.threshold):
        return Check("unknown", (reading.sentence,), "the source may be missing securities, which would decide it")
    return _decided(holds, reading.sentence)


def _oldest(snapshot: Snapshot) -> int:
    return int(snapshot.settings["balance_sheet_max_age_days"])


def _verdict(condition: Condition, setting: Setting) -> Check:
    verdict, sentence = readings.verdict(setting.snapshot, setting.subject(condition))
    if verdict == "possible" and verdict not in condition.among:
        return Check("unknown", (sentence,), "the source may be missing securities, which would decide it")
    return _decided((verdict in condition.among) != condition.negated, sentence)


def _study(snapshot: Snapshot, nct_id: str, field: str) -> tuple[Row, Sentence]:
    studies = snapshot.rows("FROM gold.dim_trial WHERE nct_id = ?", [nct_id])
    if not studies or studies[0][field] in (None, "UNKNOWN"):
        raise AssayError(f"the store has no {field.replace('_', ' ')} of {nct_id} as of {snapshot.as_of}")
    [study] = studies
    return study, Sentence.quoting(study["locator"], stated(field, study[field]), f"The record of {nct_id} says")


def _status(condition: Condition, setting: Setting) -> Check:
    study, sentence = _study(setting.snapshot, condition.what, "status")
    return _decided((study["status"].lower().replace("_", " ") in condition.among) != condition.negated, sentence)


def _completion(condition: Condition, setting: Setting) -> Check:
    from assay.signals.trials.news import completion  # It imports pandas.

    study, sentence = _study(setting.snapshot, condition.what, "primary_completion_date")
    if study["status"] in ("TERMINATED", "WITHDRAWN"):
        return _decided(False, _study(setting.snapshot, condition.what, "status")[1])
    first, last = completion(study["primary_completion_date"])
    today = date.min if study["primary_completion_type"] == "ACTUAL" else setting.snapshot.as_of
    return _in_time(condition, first, last, today, sentence)


def _in_time(condition: Condition, first: date, last: date, today: date, sentence: Sentence) -> Check:
    """Whether an event that is expected from one day to another comes by, or after, the condition's."""
    if first <= condition.day < last:
        return Check("unknown", (sentence,), "the source's date could fall on either side")
    if last <= condition.day < today and not condition.negated:
        return Check("unknown", (sentence,), "the day has passed, and the store has only a forecast")
    return _decided((last <= condition.day) != condition.negated, sentence)._replace(cause=str(last))


def _catalyst(condition: Condition, setting: Setting) -> Check:
    snapshot, then = setting.snapshot, setting.then()
    subject = setting.subject(condition) if condition.what in EVENT_TYPES else Subject(None)
    query = """SELECT fact.*, drug, description AS summary FROM gold.fact_catalyst AS fact
               LEFT JOIN (SELECT program_key, drug FROM gold.dim_program) USING (program_key)
               WHERE catalyst_id = $1 OR (event_type = $1 AND latest_date >= $2 AND ($3 OR company_key = $4))
               ORDER BY basis = 'registry', latest_date, confidence DESC, catalyst_id"""
    wanted = [condition.what, then.as_of, bool(subject.drug_key), subject.company_key]
    concerns = _concerning(snapshot, subject, "drug", "summary")
    # It is the one that came next when the claim was made, so that a slip is not hidden by another event.
    meant = next((row for store in (then, snapshot) for row in store.rows(query, wanted) if concerns(row)), None)
    if not meant:
        raise AssayError(f"the store knows no such catalyst on or after {then.as_of}")
    if not (found := snapshot.rows("FROM gold.fact_catalyst WHERE catalyst_id = ?", [meant["catalyst_id"]])):
        return Check("unknown", (_expected(meant),), "it is no longer listed, so it has happened, lapsed or moved")
    [row] = found
    return _in_time(condition, row["earliest_date"], row["latest_date"], snapshot.as_of, _expected(row))


def _expected(row: Row) -> Sentence:
    days = " to ".join(map(str, sorted({row["earliest_date"], row["latest_date"]})))
    lead = f"On {row['published_at']} its date was given as {days}"
    quote = " ".join((row["quote"] or "").split())
    return Sentence(
        text=f"{lead}: “{quote}”" if quote else f"{lead}.",
        sources=(Source(locator=row["locator"], quote=row["quote"]),),
        dates=(row["published_at"], row["earliest_date"], row["latest_date"]),
        claim_class=row["claim_class"],
    )


def _quiet(condition: Condition, setting: Setting) -> Check:
    snapshot, then, subject = setting.snapshot, setting.then(), setting.subject(condition)
    detectors, kind = sought(condition.what)
    query = f"""FROM gold.findings WHERE detector IN $1 AND ($2 IS NULL OR kind = $2) AND published_at >= $3
                AND ($4 OR company_key = $5) ORDER BY {RANK}"""
    wanted = [detectors, kind, then.as_of, bool(subject.drug_key), subject.company_key]
    # Of what came on the claim's own day, its author had seen some.
    seen = {row["finding_id"] for row in then.rows(query, wanted)}
    concerns = _concerning(snapshot, subject, "drug", "summary", "quote")
    if new := [row for row in snapshot.rows(query, wanted) if row["finding_id"] not in seen and concerns(row)]:
        # The latest is always shown, since it is why the break is told again.
        latest = max(new, key=lambda row: row["published_at"])
        shown = [latest, *(row for row in new if row is not latest)][:_SHOWN]
        reason = f"{len(new):,} since {then.as_of}, the latest on {latest['published_at']}"
        return Check("broken", tuple(map(wording.finding, shown)), reason, f"{len(new)} {latest['finding_id']}")
    gaps = [_gap(snapshot, subject, detector) for detector in detectors]
    if all(gaps):
        return Check("unknown", reason=gaps[0])
    blind = [detector for detector, gap in zip(detectors, gaps, strict=True) if gap]
    return Check("holds", reason=f"none since {then.as_of}" + f", though {', '.join(blind)} could not look" * any(gaps))


def sought(name: str) -> tuple[list[str], str | None]:
    """The detectors that a word names, and the kind if it names one."""
    if name in ("finding", "findings"):
        return [detector for detector in SEARCHES if detector != "documents"], None
    kind = name if name in KINDS else name.removesuffix("s")
    try:
        return ([KINDS[kind]], kind) if name in KINDS else ([detector_named(name)], None)
    except ValueError:
        try:
            return [KINDS[one_of(kind, (*SEARCHES, *KINDS))]], kind
        except ValueError as error:
            raise AssayError(str(error)) from None


def _concerning(snapshot: Snapshot, subject: Subject, *fields: str) -> Callable[[Row], bool]:
    """A row is about a drug if it names the drug, or a study that gives it."""
    if not subject.drug_key:
        return lambda _: True
    names = [*subject.drug_names, *_studies(snapshot, subject)]
    named = re.compile(rf"(?i)(?<!\w)(?:{'|'.join(map(re.escape, names))})(?!\w)")
    return lambda row: any(named.search(row[field] or "") for field in fields)


def _studies(snapshot: Snapshot, subject: Subject) -> list[str]:
    rows = snapshot.rows("SELECT DISTINCT nct_id FROM gold.trial_arms WHERE drug_key = ?", [subject.drug_key])
    return [row["nct_id"] for row in rows]


def _gap(snapshot: Snapshot, subject: Subject, detector: str) -> str | None:
    """Why a detector's silence says nothing, if it does not."""
    if subject.drug_key and detector in _OF_DRUGS:
        labels = "FROM gold.labels WHERE list_has_any(?, [lower(brand), lower(generic)])"
        names = [name.lower() for name in subject.drug_names]
        held = snapshot.rows(labels, [names]) if detector == "labels" else _studies(snapshot, subject)
        return None if held else f"it takes {_OF_DRUGS[detector]} of {subject}, and the store has none"
    if lacks := [
        row for row in absences(snapshot, subject.company, [detector], [detector]) if row["kind"] != "not_found"
    ]:
        return str(lacks[0]["summary"]).removesuffix(".")
    [last] = snapshot.rows(
        """SELECT max(published_at) AS day FROM (
               SELECT company_key, published_at FROM gold.documents WHERE kind IN ('filing', 'exhibit', 'call')
               UNION ALL SELECT company_key, published_at FROM gold.financials
           ) WHERE $1 IS NULL OR company_key = $1""",
        [subject.company_key],
    )
    if detector not in _OF_DRUGS and last["day"] and (snapshot.as_of - last["day"]).days > _oldest(snapshot):
        return f"the store has had no report to read since {last['day']}"
    return None


def _review(condition: Condition, setting: Setting) -> Check:
    """A missed review shows nothing to be false."""
    return Check("holds") if setting.snapshot.as_of <= condition.day else Check("stale", reason="the day has passed")


_TESTS: dict[Test, Callable[[Condition, Setting], Check]] = {
    "level": _measure,
    "growth": _measure,
    "verdict": _verdict,
    "status": _status,
    "completion": _completion,
    "catalyst": _catalyst,
    "quiet": _quiet,
    "review": _review,
}
