"""How `assay eval` prints its report on a set of answers."""

from collections import Counter
from collections.abc import Iterator

from assay.cli.output import print_table
from assay.store.snapshot import Row


def print_marks(report: Row) -> None:
    from assay.research.evals.report import MEASURES, OUTCOMES

    rows = [
        [f"{group} questions", outcome.replace("_", " "), f"{round(share * total)} of {total}", f"{share:.3f}"]
        for group, outcomes in OUTCOMES.items()
        for outcome in outcomes
        if (total := report[group]) and (share := report[outcome]) is not None
    ]
    rows.append(["sentences", "unverified", f"{report['unverified']} of {report['sentences']}", ""])
    for measure in MEASURES:
        count = sum(answer[measure] is not None for answer in report["answers"])
        rows += [["answers", measure.replace("_", " "), str(count), f"{report[measure]:.3f}"]] if count else []
    print_table(["of", "measure", "count", "score"], rows, numeric=["count", "score"])


def lists(report: Row, misses: bool, sample: bool) -> Iterator[tuple[str, list[str]]]:
    answers = report["answers"]
    yield "Right or rightly refused", _tallies(answers, "kind") + _tallies(answers, "split")
    faults = [(answer["question"], fault) for answer in answers for fault in answer["unverified"]]
    yield "Unverified", [f"{name}: {fault['reason']}: {fault['claim']}" for name, fault in faults]
    if judge := report["judge"]:
        yield f"In the opinion of the model {judge['model']}", list(_opinion(judge, answers))
    if misses:
        yield "Missed", [line for answer in answers if not answer["good"] for line in _miss(answer)]
    yield "Sampled for a person to check", list(_sample(report, sample)) if report["sample"]["size"] else []


def _tallies(answers: list[Row], by: str) -> list[str]:
    asked, good = Counter(a[by] for a in answers), Counter(a[by] for a in answers if a["good"])
    return [f"{group}: {good[group]} of {count}" for group, count in asked.items() if len(asked) > 1]


def _opinion(judge: Row, answers: list[Row]) -> Iterator[str]:
    if judge["judged"]:
        means = ", ".join(f"{name} {judge[name]:.3f}" for name in ("correct", "supported", "direct"))
        yield f"{means} (answers judged: {judge['judged']})"
    failures = Counter(answer["judge"]["failed"] for answer in answers if answer["judge"])
    yield from (f"{count} not judged: {reason}" for reason, count in failures.items() if reason)


def _miss(answer: Row) -> Iterator[str]:
    yield f"{answer['question']} ({answer['outcome'].replace('_', ' ')}): {answer['text']}"
    yield f"    lacks: {'; '.join(answer['missing'])}" if answer["missing"] else f"    key: {_key(answer)}"
    for sentence in answer["sentences"]:
        locators = dict.fromkeys(cited["locator"] for cited in sentence["citations"])
        yield f"    said: {sentence['text']} [{' '.join(locators)}]"


def _sample(report: Row, in_full: bool) -> Iterator[str]:
    size, checked, agreement = (report["sample"][name] for name in ("size", "checked", "agreement"))
    agreeing = f", of which {round(agreement * checked)} agree with the automatic mark" if checked else ""
    yield f"{checked} of {size} checked{agreeing}." + (
        " --sample shows them." if checked < size and not in_full else ""
    )
    if in_full:
        yield from (line for answer in report["answers"] if answer["sampled"] for line in _to_check(answer))
        yield ""
        yield "To record a verdict, add --grade ID=right or --grade ID=wrong to this command."


def _to_check(answer: Row) -> Iterator[str]:
    """Without the automatic mark, which would lead the person."""
    yield ""
    yield f"{answer['answer_id']}  {answer['text']} (as of {answer['as_of']})"
    if not answer["answered"]:
        yield "    refused"
    for sentence in answer["sentences"]:
        yield f"    said: {sentence['text']}"
        for cited in sentence["citations"]:
            quote = " ".join((cited["quote"] or "").split())
            yield f"      {cited['locator']}  {cited['citation']}" + ("" if quote in sentence["text"] else f": {quote}")
    yield f"    key: {_key(answer)}"
    if answer["pages"]:
        yield f"    see: {' '.join(answer['pages'][:3])}"
    if grade := answer["grade"]:
        yield f"    graded {grade['verdict']} by {grade['by']}"


def _key(answer: Row) -> str:
    return "; ".join(" or ".join(each) for each in answer["states"]) or f"no answer. {answer['unanswerable']}"
