"""Runs a golden set through the stages of search, and scores each."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from statistics import fmean

from assay.search.evals.examiner import Answer, Examiner, NotRun
from assay.search.evals.golden import GoldenSet, Measure
from assay.search.searcher import Stage
from assay.store.snapshot import Row, Snapshot

MEASURES: dict[Measure, Callable[[int], float]] = {
    "recall@1": lambda rank: rank <= 1,
    "recall@5": lambda rank: rank <= 5,
    "recall@10": lambda rank: rank <= 10,
    "mrr": lambda rank: 1 / rank,
}


def evaluate(snapshot: Snapshot, golden: GoldenSet, stages: Sequence[Stage]) -> Row:
    days = golden.days(snapshot.as_of)
    with ExitStack() as opened:
        examiners = {
            day: Examiner(opened.enter_context(Snapshot(snapshot.home, day, snapshot.known_at)))
            for day in set(days.values())
        }
        asked, unscored = [], []
        for name, question in golden.questions.items():
            examiner = examiners[days[name]]
            if lacking := examiner.library.lacking(question):
                unscored.append({"question": name, "text": question.text, "lacks": list(map(str, lacking))})
            else:
                asked.append((examiner, name, question))
        results: list[Row] = []
        for stage in stages if asked else ():
            try:
                answers = [examiner.ask(name, question, stage) for examiner, name, question in asked]
                results.append({"stage": stage, "not_run": None, **_scored(answers)})
            except NotRun as reason:
                results.append({"stage": stage, "not_run": str(reason)})
    return {
        **golden.model_dump(include={"name", "version", "sha256", "labelling"}),
        "as_of": snapshot.as_of,
        "questions": len(golden.questions),
        "scored": len(asked),
        "unscored": unscored,
        "stages": results,
        "failures": list(_floors_missed(golden, results)) if asked else ["no question can be scored in this store"],
    }


def _scored(answers: list[Answer]) -> Row:
    splits, kinds = defaultdict(list), defaultdict(list)
    for answer in answers:
        splits["holdout" if answer.question.holdout else "tuning"].append(answer)
        kinds[answer.question.kind].append(answer)
    return {
        **_figures(answers),
        "splits": {split: _figures(some) for split, some in splits.items()} if "holdout" in splits else {},
        "kinds": {kind: _figures(some) for kind, some in kinds.items()},
        "answers": [
            {
                "question": answer.name,
                **answer.question.model_dump(include={"text", "kind", "holdout"}),
                **{name: getattr(answer, name) for name in ("rank", "locator", "citation", "stale")},
            }
            for answer in answers
        ],
    }


def _figures(answers: list[Answer]) -> Row:
    means: Row = {name: fmean(worth(a.rank) if a.rank else 0 for a in answers) for name, worth in MEASURES.items()}
    return {"questions": len(answers), **means, "stale": sum(bool(answer.stale) for answer in answers)}


def _floors_missed(golden: GoldenSet, results: list[Row]) -> Iterator[str]:
    for result in results:
        stage = result["stage"]
        for measure, floor in golden.floors.get(stage, {}).items():
            if result["not_run"]:
                yield f"{stage} has a floor for {measure}, but was not run"
            elif result[measure] < floor:
                yield f"{stage} {measure} is {result[measure]:.3f}, below its floor of {floor:g}"
