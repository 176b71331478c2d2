"""`assay eval`."""

from collections.abc import Iterator
from typing import Annotated

import typer

from assay.cli.options import AsOf, HomeOption, Json, KnownAt, open_snapshot
from assay.cli.output import harmless, print_json, print_table, warn
from assay.model.errors import AssayError
from assay.store.snapshot import Row

_MISSED_BELOW = 5


def eval_(
    sets: Annotated[
        list[str] | None,
        typer.Argument(metavar="[SET]...", help="A shipped set or a file. By default, the shipped sets that apply."),
    ] = None,
    stage: Annotated[
        list[str] | None, typer.Option(help="bm25, routed, lexical, hybrid or reranked. May repeat. By default all.")
    ] = None,
    misses: Annotated[bool, typer.Option("--misses", help="List the questions not answered in the top 5.")] = False,
    stale: Annotated[bool, typer.Option("--stale", help="List the answers that rest on a stale source.")] = False,
    no_holdout: Annotated[bool, typer.Option("--no-holdout", help="Leave out the held-out questions.")] = False,
    json: Json = False,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    home: HomeOption = None,
) -> None:
    """Measure each stage of search against golden sets of questions."""
    from assay.search.evals import golden
    from assay.search.evals.report import evaluate
    from assay.search.searcher import STAGES

    if unknown := [name for name in stage or () if name not in STAGES]:
        raise typer.BadParameter(f"{unknown[0]!r} is not one of {', '.join(STAGES)}", param_hint="--stage")
    stages = [name for name in STAGES if not stage or name in stage]
    chosen = [golden.read(name) for name in sets or golden.SHIPPED]
    with open_snapshot(home, as_of, known_at) as snapshot:
        reports = [evaluate(snapshot, each.without_holdout() if no_holdout else each, stages) for each in chosen]
    if not sets and not (reports := [report for report in reports if report["scored"]]):
        raise AssayError("this store has the documents of no shipped set. Give a set's file, or try `assay demo`")
    if json:
        print_json(reports)
    else:
        for report in reports:
            _print_report(report, misses, stale)
    failures = [f"{report['name']}: {failure}" for report in reports for failure in report["failures"]]
    for failure in failures:
        warn(failure, "failed")
    if failures:
        raise typer.Exit(1)


def _print_report(report: Row, misses: bool, stale: bool) -> None:
    from assay.search.evals.report import MEASURES

    print(harmless(f"{report['name']}, version {report['version']} ({report['sha256'][:12]}). {report['labelling']}"))
    print(f"{report['scored']} of {report['questions']} questions scored, as of {report['as_of']}.\n")
    rows = [
        [label, figures["questions"], *(f"{figures[measure]:.3f}" for measure in MEASURES), figures["stale"]]
        for result in report["stages"]
        if not result["not_run"]
        for label, figures in [(result["stage"], result), *((f"- {k}", v) for k, v in result["splits"].items())]
    ]
    if rows:
        headers = ["stage", "questions", *MEASURES, "stale"]
        print_table(headers, rows, numeric=headers[1:])
    for heading, lines in _lists(report, misses, stale):
        if lines:
            print(harmless("\n  ".join([f"\n{heading}:", *lines])))
    print()


def _lists(report: Row, misses: bool, stale: bool) -> Iterator[tuple[str, list[str]]]:
    yield "Not run", [f"{result['stage']}: {result['not_run']}" for result in report["stages"] if result["not_run"]]
    unscored = [f"{each['question']} ({each['lacks'][0]})" for each in report["unscored"]]
    yield "Not scored, because the store lacks their pages", unscored
    for result in report["stages"]:
        answers = result.get("answers", [])
        if misses:
            missed = [_miss(answer) for answer in answers if not answer["rank"] or answer["rank"] > _MISSED_BELOW]
            yield f"Missed by {result['stage']}", missed
        if stale:
            flagged = [f"{a['question']}: {a['citation']}: {a['stale']}" for a in answers if a["stale"]]
            yield f"Stale sources of {result['stage']}", flagged


def _miss(answer: Row) -> str:
    place = f"rank {answer['rank']}" if answer["rank"] else "not found"
    first = f"{answer['citation']}  {answer['locator']}" if answer["locator"] else "none"
    return f"{answer['question']} ({place}): {answer['text']}\n      first hit: {first}"
