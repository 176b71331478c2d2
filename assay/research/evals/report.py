"""Puts a set of answers to `ask`, and sums up the marks."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from statistics import fmean

from assay.evidence.models import Models
from assay.evidence.sentences import Gate
from assay.model.errors import AssayError
from assay.model.questions import Answer
from assay.research.ask import ask
from assay.research.evals import judge, sample
from assay.research.evals.marks import Marks, as_shown, fingerprint, mark
from assay.search.evals.golden import AnswerSet, KeyedQuestion, Library
from assay.store.snapshot import Row, Snapshot

MEASURES = ("faithfulness", "answer_relevance", "context_precision", "context_recall")
OUTCOMES = {"answerable": ("right", "wrong", "wrongly_refused"), "unanswerable": ("refused", "wrongly_answered")}


def evaluate(snapshot: Snapshot, golden: AnswerSet, lexical: bool = False) -> Row:
    days, models = golden.days(snapshot.as_of), Models(snapshot)
    model = models.name("judge")
    answers, unscored = [], []
    with ExitStack() as opened:
        views = {day: opened.enter_context(Snapshot(snapshot.home, day, snapshot.known_at)) for day in {*days.values()}}
        libraries = {day: Library(view.rows("FROM gold.documents")) for day, view in views.items()}
        asked = {}
        for name, question in golden.questions.items():
            if lacking := libraries[days[name]].lacking(question):
                unscored.append({"question": name, "text": question.text, "lacks": list(map(str, lacking))})
            else:
                asked[name] = question
        # A store that has none of the set's documents would refuse everything, and earn marks for it.
        if unscored and all(question.unanswerable for question in asked.values()):
            asked = {}
        sampled = sample.drawn(golden.name, asked, golden.sample)
        for name, question in asked.items():
            view, parts = views[days[name]], list(map(libraries[days[name]].locators, question.parts))
            try:
                answer = ask(view, question.text, lexical=lexical)
            except AssayError as error:
                raise AssayError(f"{golden.name}, question {name}: {error}") from error
            marks = mark(question, parts, answer, Gate(view, "eval"))
            ruling = judge.rule(models, question, parts, answer) if model and answer.answered else None
            answers.append(
                {"question": name, **_row(question, answer, marks), "judge": ruling, "sampled": name in sampled}
            )
    figures = _figures(answers)
    report = {
        **golden.model_dump(include={"name", "version", "sha256", "labelling"}),
        "as_of": min(golden.as_of or snapshot.as_of, snapshot.as_of),
        "lexical": lexical,
        "questions": len(golden.questions),
        "scored": len(answers),
        "unscored": unscored,
        **figures,
        "splits": _grouped(answers, "split") if any(answer["split"] == "holdout" for answer in answers) else {},
        "kinds": _grouped(answers, "kind"),
        "judge": _judged(model, answers) if model else None,
        "answers": answers,
        "failures": list(_floors_missed(golden, figures)) if answers else ["no question can be scored in this store"],
    }
    return with_grades(snapshot, report)


def with_grades(snapshot: Snapshot, report: Row) -> Row:
    """The report, with the verdicts that people have given on its sample."""
    grades, answers = sample.grades(snapshot), []
    for answer in report["answers"]:
        work = grades.get(answer["answer_id"]) if answer["sampled"] else None
        answers.append(answer | {"grade": work and {"verdict": work.body["verdict"], "by": work.author}})
    agreed = [(answer["grade"]["verdict"] == "right") == answer["good"] for answer in answers if answer["grade"]]
    checked = {"size": sum(a["sampled"] for a in answers), "checked": len(agreed), "agreement": _mean(agreed)}
    return report | {"answers": answers, "sample": checked}


def grade(snapshot: Snapshot, reports: list[Row], verdicts: Mapping[str, sample.Verdict], author: str) -> list[Row]:
    """Record every verdict, or none."""
    sampled = {a["answer_id"]: a for report in reports for a in report["answers"] if a["sampled"]}
    if unknown := sorted(verdicts.keys() - sampled.keys()):
        raise AssayError(f"no answer in the sample is {unknown[0]}. It may have changed: see --sample")
    for answer_id, verdict in verdicts.items():
        sample.record(snapshot, sampled[answer_id], verdict, author)
    return [with_grades(snapshot, report) for report in reports]


def _row(question: KeyedQuestion, answer: Answer, marks: Marks) -> Row:
    return {
        **question.model_dump(include={"text", "kind", "states", "unanswerable"}),
        "pages": [str(page) for part in question.parts for page in part],
        "split": "holdout" if question.holdout else "tuning",
        "as_of": answer.as_of,
        "answer_id": fingerprint(question, answer),
        "answered": answer.answered,
        "sentences": [
            {"text": as_shown(statement), **statement.model_dump(include={"citations"})} for statement in marks.verified
        ],
        "context": [excerpt.locator for excerpt in answer.context],
        "warnings": answer.warnings,
        "withheld": answer.withheld,
        "good": marks.is_good,
        **{name: getattr(marks, name) for name in ("outcome", "missing", *MEASURES)},
        "unverified": [fault.model_dump() for fault in marks.unverified],
    }


def _figures(answers: list[Row]) -> Row:
    counts = Counter(answer["outcome"] for answer in answers)
    figures: Row = {}
    for group, outcomes in OUTCOMES.items():
        figures[group] = total = sum(counts[outcome] for outcome in outcomes)
        figures |= {outcome: counts[outcome] / total if total else None for outcome in outcomes}
    figures["unverified"] = sum(len(answer["unverified"]) for answer in answers)
    figures["sentences"] = figures["unverified"] + sum(len(answer["sentences"]) for answer in answers)
    return figures | {measure: _mean(answer[measure] for answer in answers) for measure in MEASURES}


def _grouped(answers: list[Row], by: str) -> Row:
    groups = dict.fromkeys(answer[by] for answer in answers)
    return {group: _figures([answer for answer in answers if answer[by] == group]) for group in groups}


def _judged(model: str, answers: list[Row]) -> Row:
    rulings = [answer["judge"] for answer in answers if answer["judge"]]
    given = [ruling for ruling in rulings if not ruling["failed"]]
    means = {name: _mean(judge.WORTH[ruling[name]] for ruling in given) for name in judge.Ruling.model_fields}
    return {"model": model, "judged": len(given), "failed": len(rulings) - len(given), **means}


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None


def _floors_missed(golden: AnswerSet, figures: Row) -> Iterator[str]:
    if figures["unverified"] > golden.floors.unverified:
        yield f"unverified sentences: {figures['unverified']}, where the set allows {golden.floors.unverified}"
    for measure, floor in golden.floors.model_dump(exclude={"unverified"}, exclude_none=True).items():
        if figures[measure] is None:
            yield f"{measure} has a floor, but applies to no scored question"
        elif figures[measure] < floor:
            yield f"{measure} is {figures[measure]:.3f}, below its floor of {floor:g}"
