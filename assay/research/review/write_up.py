"""The review in words. It is written from what was sealed, and decides nothing."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from assay.evidence.sentences import Gate
from assay.model.briefs import Brief, Section
from assay.model.sentences import Sentence
from assay.research import wording
from assay.research.coverage import absences
from assay.research.review import ranker, readers, rules
from assay.research.review.fine_print import fine_print
from assay.research.review.shapes import Outcome, Ruling, Sealed, Trial, Turn, Verdict
from assay.store.snapshot import Row, Snapshot

_VETOES_SHOWN = 5
# A quarter, and the time allowed for an annual report, with some to spare.
_OVERDUE_DAYS = 200
_OUTCOMES: dict[Outcome, str] = {
    "veto": "VETOES",
    "pass": "passes",
    "not_covered": "CANNOT BE APPLIED",
    "not_applicable": "does not apply",
}
_SHORT_NAMES = {"too_small": "Size", "boilerplate": "Boilerplate", "headline": "Headline"}


class Writer:
    def __init__(self, snapshot: Snapshot, gate: Gate, sealed: Sealed, seal: str) -> None:
        self._snapshot, self._gate, self._sealed, self._seal = snapshot, gate, sealed, seal
        self._rulings = {ruling.verdict.finding_id: ruling for ruling in sealed.rulings}
        rows = snapshot.rows("FROM gold.findings WHERE finding_id IN ?", [list(self._rulings) or [""]])
        self._rows = {row["finding_id"]: row for row in rows}
        # A company that was asked for by name has its fine print, even if nothing of it survived.
        few = sealed.companies if len(sealed.companies) <= ranker.TOP_COMPANIES else {}
        self._subjects = {standing.company_key: standing.company for standing in sealed.top} | few

    def review(self, scope: str, warnings: Sequence[str]) -> Brief:
        chosen = [self._rulings[finding_id] for finding_id in self._sealed.findings]
        sections = [
            self._ranking(),
            self._needle(),
            *(self._finding(n, ruling) for n, ruling in enumerate(chosen, 1)),
            *self._vetoes(),
            *fine_print(self._snapshot, self._gate, self._subjects, self._sealed.companies),
            Section(heading="Method", notes=(*self._method(scope), *self._gaps())),
        ]
        return self._brief("Review", sections, [*warnings, *self._cautions(chosen)])

    def rulings(self, company_keys: Sequence[str] = ()) -> Brief:
        listed = [
            each
            for each in self._sealed.rulings
            if each.verdict.company_key in (company_keys or self._sealed.companies)
        ]
        sections = [self._ruling(_ruled(ruling.verdict), ruling) for ruling in listed]
        none = [] if sections else ["No reader put a finding forward, so nothing was ruled on."]
        return self._brief(f"Rulings under seal {self._seal[:12]}: review", sections, none)

    def _brief(self, title: str, sections: Iterable[Section], warnings: Sequence[str]) -> Brief:
        names = sorted(self._sealed.companies.values())
        return Brief(
            kind="review",
            title=f"{title} of {', '.join(names) if len(names) <= ranker.FINDINGS else f'{len(names)} companies'}",
            as_of=self._sealed.as_of,
            known_at=self._sealed.known_at,
            sections=tuple(sections),
            warnings=tuple(warnings),
            withheld=len(self._gate.withheld),
        )

    def _ranking(self) -> Section:
        candidates = Counter(ruling.verdict.company_key for ruling in self._sealed.rulings)
        notes = [
            f"{n}. {each.company}: score {each.score:.2f}; {each.survivors} of {candidates[each.company_key]} "
            "candidates survived"
            for n, each in enumerate(self._sealed.top, 1)
        ]
        return Section(heading="Top companies", notes=(*notes, f"Sealed before writing, with SHA-256 {self._seal}"))

    def _needle(self) -> Section:
        if not (needle := self._sealed.needle):
            return Section(heading="The sharpest needle", notes=("There is none, since no finding survived",))
        row, verdict = self._rows[needle], self._rulings[needle].verdict
        why = (
            f"Finding {self._sealed.findings.index(needle) + 1}. The needle is the weightiest that is no deal or move "
            "on the screen, and one that was held against its company's headlines comes first"
        )
        heading = f"The sharpest needle: {verdict.company}"
        return self._gate.section(heading, [wording.finding(row), *_passages(row)], layout="prose", notes=(why,))

    def _finding(self, number: int, ruling: Ruling) -> Section:
        """That a rule is not for this kind of finding is no news. The list of rulings has it."""
        tried = tuple(trial for trial in ruling.trials if trial.outcome != "not_applicable")
        return self._ruling(finding_heading(number, ruling.verdict), ruling.model_copy(update={"trials": tried}))

    def _ruling(self, heading: str, ruling: Ruling) -> Section:
        """Where a model ruled, the rules were only its evidence, and their outcomes are not shown as rulings."""
        trials = ruling.trials
        if ruling.verdict.ruled_by == "rules":
            measured = [_labelled(trial.sentence, _tried(trial)) for trial in trials if trial.sentence]
            notes = [f"{_tried(trial)}: {trial.note}" for trial in trials if trial.note]
        else:
            measured = [_labelled(trial.sentence, "Measured") for trial in trials if trial.sentence]
            notes = [f"Not measured: {trial.note}" for trial in trials if trial.outcome == "not_covered"]
        sentences = [wording.finding(self._rows[ruling.verdict.finding_id]), *measured, *map(_argued, ruling.turns)]
        return self._gate.section(heading, sentences, notes=tuple(notes))

    def _vetoes(self) -> Iterator[Section]:
        vetoed = [ruling for ruling in self._sealed.rulings if not ruling.verdict.stands]
        sentences = []
        for ruling in vetoed[:_VETOES_SHOWN]:
            sentences.append(_labelled(wording.finding(self._rows[ruling.verdict.finding_id]), _about(ruling.verdict)))
            if ruling.verdict.ruled_by == "rules":
                veto = next(trial for trial in ruling.trials if trial.outcome == "veto")
                sentences += [_labelled(veto.sentence, _tried(veto))] if veto.sentence else []
            else:
                sentences.append(_argued(ruling.turns[-1]))
        if vetoed:
            listing = f"Vetoed: {len(vetoed)}. `assay review --rulings {self._seal[:12]}` lists every ruling"
            yield self._gate.section("The weightiest vetoes", sentences, notes=(listing,))

    def _method(self, scope: str) -> Iterator[str]:
        sealed = self._sealed
        yield (
            f"Scope: {scope}. Readers: {len(sealed.companies) * len(readers.DETECTORS)}, one for each company and "
            f"detector. Findings read: {sealed.findings_read}. Put forward: {len(sealed.rulings)}"
        )
        by_rules = [ruling.verdict for ruling in sealed.rulings if ruling.verdict.ruled_by == "rules"]
        if sealed.models:
            argued = len(sealed.rulings) - len(by_rules)
            yield f"Argued over two rounds, and ruled on by {', '.join(sealed.models)}: {argued}"
        else:
            yield "No model ruled. The skeptics are three veto rules, with no rounds"
        for rule, name in rules.NAMES.items() if by_rules else ():
            counts = Counter(verdict.outcomes[rule] for verdict in by_rules)
            yield f"{_SHORT_NAMES[rule]} rule ({name}): " + ", ".join(
                f"{said.lower()} {counts[key]}" for key, said in _OUTCOMES.items()
            )
        shares = ", ".join(map(str, ranker.SHARES))
        yield (
            f"Assumptions: a score adds the weights of a company's best survivors, times {shares}. A weight is that of "
            f"`assay findings`, times {readers.OLD_NEWS} after {readers.CURRENT_DAYS} days"
        )

    def _gaps(self) -> Iterator[str]:
        for key, name in self._subjects.items():
            [company] = self._snapshot.rows("FROM gold.companies WHERE company_key = ?", [key])
            spoke = self._snapshot.rows("SELECT DISTINCT detector FROM gold.findings WHERE company_key = ?", [key])
            silent = [detector for detector in readers.DETECTORS if {"detector": detector} not in spoke]
            kinds = defaultdict[str, dict[str, None]](dict)
            for row in absences(self._snapshot, company, readers.DETECTORS, silent):
                kinds[row["kind"]][row["detector"]] = None
            said = {
                "not_covered": "had no source",
                "not_found": "found nothing",
                "query_failed": "failed on a document",
            }
            if kinds:
                yield f"{name}'s readers: " + "; ".join(
                    f"{', '.join(kinds[kind])} {said[kind]}" for kind in sorted(kinds)
                )

    def _cautions(self, chosen: Sequence[Ruling]) -> Iterator[str]:
        today = self._sealed.as_of
        if len(chosen) < ranker.FINDINGS:
            yield f"Distinct findings that survived: {len(chosen)}. The list is not padded to {ranker.FINDINGS}."
        if old := [str(n) for n, each in enumerate(chosen, 1) if readers.is_old(each.verdict.published_at, today)]:
            yield f"More than {readers.CURRENT_DAYS} days old, for want of weightier news: finding {', '.join(old)}."
        named = self._subjects | {each.verdict.company_key: each.verdict.company for each in chosen}
        for row in self._snapshot.rows(
            """SELECT company_key, max(published_at) AS filing,
                      max(published_at) FILTER (regexp_matches(form, '^(10-[KQ]|[24]0-F)')) AS report
               FROM gold.documents WHERE company_key IN ? AND kind = 'filing' GROUP BY ALL ORDER BY ALL""",
            [list(named) or [""]],
        ):
            what, name = "report" if row["report"] else "filing", named[row["company_key"]]
            if (today - row[what]).days > _OVERDUE_DAYS:
                yield f"The newest {what} of {name} that is held is of {row[what]}. Later ones may have overtaken it."


def finding_heading(number: int, verdict: Verdict) -> str:
    return f"{number}. {_about(verdict)}"


def _about(verdict: Verdict) -> str:
    return f"{verdict.company}, {verdict.detector.replace('_', ' ')}, {verdict.published_at}"


def _ruled(verdict: Verdict) -> str:
    by = "the rules" if verdict.ruled_by == "rules" else verdict.ruled_by
    return f"{'Stands' if verdict.stands else 'Vetoed'}: {_about(verdict)} (weight {verdict.weight:.2f}, by {by})"


def _tried(trial: Trial) -> str:
    return f"{_SHORT_NAMES[trial.rule]} rule {_OUTCOMES[trial.outcome]}"


def _argued(turn: Turn) -> Sentence:
    when = {1: ", first round", 2: ", second round"}.get(turn.round or 0, "")
    return _labelled(turn.sentence, f"{turn.speaker.capitalize()}{when} ({'stands' if turn.stands else 'falls'})")


def _labelled(sentence: Sentence, label: str) -> Sentence:
    return sentence.model_copy(update={"label": label})


def _passages(row: Row) -> Iterator[Sentence]:
    """The words behind a finding, where its summary does not have them whole."""
    for side, label in (("before_", "Asked" if row["kind"] == "deflection" else "Before"), ("", "On the page")):
        quote = row[f"{side}quote"]
        if quote and row[f"{side}locator"] and " ".join(quote.split()) not in row["summary"]:
            yield Sentence.quoting(row[f"{side}locator"], quote, label=label)
