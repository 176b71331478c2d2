"""`assay eval`."""

import getpass
from collections.abc import Iterable, Iterator
from typing import Annotated, Literal

import typer

from assay.cli import marks
from assay.cli.options import AsOf, HomeOption, Json, KnownAt, open_snapshot
from assay.cli.output import harmless, print_json, print_table, warn
from assay.model.errors import AssayError
from assay.store.snapshot import Row

_MISSED_BELOW = 5


def eval_(
    sets: Annotated[
        list[str] | None,
        typer.Argument(metavar="[SET]...", help="A shipped set or a file. By default, the sets for search that apply."),
    ] = None,
    stage: Annotated[
        list[str] | None, typer.Option(help="bm25, routed, lexical, hybrid or reranked. May repeat. By default all.")
    ] = None,
    misses: Annotated[
        bool, typer.Option("--misses", help="List the questions not answered in the top 5, or that `ask` got wrong.")
    ] = False,
    stale: Annotated[bool, typer.Option("--stale", help="List the answers that rest on a stale source.")] = False,
    no_holdout: Annotated[bool, typer.Option("--no-holdout", help="Leave out the held-out questions.")] = False,
    sample: Annotated[bool, typer.Option("--sample", help="Show the answers drawn for a person to check.")] = False,
    grade: Annotated[
        list[str] | None,
        typer.Option(metavar="ID=VERDICT", help="Record a sampled answer as right or wrong. May repeat."),
    ] = None,
    by: Annotated[str | None, typer.Option(help="Who grades. By default, your login.")] = None,
    json: Json = False,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    home: HomeOption = None,
) -> None:
    """Measure each stage of search, or the answers of `ask`, against golden sets of questions."""
    from assay.research.evals import report as answers
    from assay.search.evals import golden
    from assay.search.evals.report import evaluate
    from assay.search.searcher import STAGES

    if unknown := [name for name in stage or () if name not in STAGES]:
        raise typer.BadParameter(f"{unknown[0]!r} is not one of {', '.join(STAGES)}", param_hint="--stage")
    stages = [name for name in STAGES if not stage or name in stage]
    chosen = [golden.read(name) for name in sets or golden.SHIPPED]
    # Asking takes minutes and may call a model, so a set of answers runs only when it is named.
    chosen = [each for each in chosen if sets or isinstance(each, golden.GoldenSet)]
    keyed = [isinstance(each, golden.AnswerSet) for each in chosen]
    verdicts = _verdicts(grade or ())
    if (sample or verdicts) and not all(keyed):
        raise typer.BadParameter("--sample and --grade are for a set of answers, such as `answers`")
    if any(keyed) and (stale or (stage and stages != ["lexical"])):
        raise typer.BadParameter("a set of answers takes no --stale, and no --stage but lexical")
    if verdicts and known_at:
        raise typer.BadParameter("a verdict cannot be recorded in the past", param_hint="--known-at")
    with open_snapshot(home, as_of, known_at) as snapshot:
        reports = [
            answers.evaluate(snapshot, each, lexical=bool(stage))
            if isinstance(each, golden.AnswerSet)
            else evaluate(snapshot, each, stages)
            for each in (whole.without_holdout() if no_holdout else whole for whole in chosen)
        ]
        if verdicts:
            reports = answers.grade(snapshot, reports, verdicts, by or getpass.getuser())
    if not sets and not (reports := [report for report in reports if report["scored"]]):
        raise AssayError("this store has the documents of no shipped set. Give a set's file, or try `assay demo`")
    if json:
        print_json(reports)
    else:
        for report in reports:
            _print_report(report, misses, stale, sample)
    failures = [f"{report['name']}: {failure}" for report in reports for failure in report["failures"]]
    for failure in failures:
        warn(failure, "failed")
    if failures:
        raise typer.Exit(1)


def _verdicts(written: Iterable[str]) -> dict[str, Literal["right", "wrong"]]:
    verdicts: dict[str, Literal["right", "wrong"]] = {}
    for each in written:
        answer_id, _, verdict = (part.strip() for part in each.lower().partition("="))
        if verdict not in ("right", "wrong"):
            raise typer.BadParameter(f"{each!r} is not written like 3f2a9c1b7d04=right or =wrong", param_hint="--grade")
        if verdicts.setdefault(answer_id, "right" if verdict == "right" else "wrong") != verdict:
            raise typer.BadParameter(f"{answer_id} is graded both right and wrong", param_hint="--grade")
    return verdicts


def _print_report(report: Row, misses: bool, stale: bool, sample: bool) -> None:
    print(harmless(f"{report['name']}, version {report['version']} ({report['sha256'][:12]}). {report['labelling']}"))
    print(f"{report['scored']} of {report['questions']} questions scored, as of {report['as_of']}.\n")
    if "stages" in report:
        _print_stages(report)
        _print_lists(_lists(report, misses, stale))
    else:
        if report["scored"]:
            marks.print_marks(report)
        _print_lists([_unscored(report), *marks.lists(report, misses, sample)])


def _print_stages(report: Row) -> None:
    from assay.search.evals.report import MEASURES

    rows = [
        [label, figures["questions"], *(f"{figures[measure]:.3f}" for measure in MEASURES), figures["stale"]]
        for result in report["stages"]
        if not result["not_run"]
        for label, figures in [(result["stage"], result), *((f"- {k}", v) for k, v in result["splits"].items())]
    ]
    if rows:
        headers = ["stage", "questions", *MEASURES, "stale"]
        print_table(headers, rows, numeric=headers[1:])


def _print_lists(lists: Iterable[tuple[str, list[str]]]) -> None:
    for heading, lines in lists:
        if lines:
            print(harmless("\n  ".join([f"\n{heading}:", *lines])))
    print()


def _lists(report: Row, misses: bool, stale: bool) -> Iterator[tuple[str, list[str]]]:
    yield "Not run", [f"{result['stage']}: {result['not_run']}" for result in report["stages"] if result["not_run"]]
    yield _unscored(report)
    for result in report["stages"]:
        answers = result.get("answers", [])
        if misses:
            missed = [_miss(answer) for answer in answers if not answer["rank"] or answer["rank"] > _MISSED_BELOW]
            yield f"Missed by {result['stage']}", missed
        if stale:
            flagged = [f"{a['question']}: {a['citation']}: {a['stale']}" for a in answers if a["stale"]]
            yield f"Stale sources of {result['stage']}", flagged


def _unscored(report: Row) -> tuple[str, list[str]]:
    lines = [f"{each['question']} ({each['lacks'][0]})" for each in report["unscored"]]
    return "Not scored, because the store lacks their pages", lines


def _miss(answer: Row) -> str:
    place = f"rank {answer['rank']}" if answer["rank"] else "not found"
    first = f"{answer['citation']}  {answer['locator']}" if answer["locator"] else "none"
    return f"{answer['question']} ({place}): {answer['text']}\n      first hit: {first}"
