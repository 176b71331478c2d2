"""`assay ask`."""

from textwrap import fill, shorten
from typing import Annotated

import typer

from assay.cli.briefs import print_brief
from assay.cli.options import AsOf, HomeOption, Json, KnownAt, open_snapshot
from assay.cli.output import harmless, print_json
from assay.model.briefs import Brief, Section
from assay.model.questions import Answer

_WIDTH, _LONGEST_EXCERPT = 116, 700


def ask(
    question: Annotated[str, typer.Argument(help="A question, in quotation marks.")],
    context: Annotated[
        bool, typer.Option("--context", help="Also show the evidence, and the queries that ran.")
    ] = False,
    lexical: Annotated[bool, typer.Option("--lexical", help="Search with no model, which saves loading them.")] = False,
    json: Json = False,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    home: HomeOption = None,
) -> None:
    """Answer a question, with a citation for every sentence. Exits 1 if the store does not support an answer."""
    from assay.research import ask as asking

    with open_snapshot(home, as_of, known_at) as snapshot:
        answer = asking.ask(snapshot, question, lexical=lexical)
    if json:
        print_json(answer.model_dump(mode="json"))
    else:
        print_brief(_brief(answer, context))
        if context and answer.context:
            _print_context(answer)
    if not answer.answered:
        raise typer.Exit(1)


def _brief(answer: Answer, with_queries: bool) -> Brief:
    heading = "Answer" if answer.answered else "No answer: the store has no support for one."
    sections = [
        Section(heading=heading, statements=answer.sentences, layout="list" if answer.sentences[1:] else "prose")
    ]
    if answer.queries and (with_queries or not answer.answered):
        notes = (f"{q.route}: {q.query}: {q.status.replace('_', ' ')} ({q.rows:,})" for q in answer.queries)
        sections.append(Section(heading="Queries that ran", notes=tuple(notes)))
    return Brief(
        kind="answer",
        title=answer.question,
        as_of=answer.as_of,
        known_at=answer.known_at,
        sections=tuple(sections),
        warnings=answer.warnings,
        withheld=answer.withheld,
    )


def _print_context(answer: Answer) -> None:
    print("\nContext, the weightiest first")
    for rank, excerpt in enumerate(answer.context, 1):
        print(harmless(f"  {rank}. {excerpt.citation}  {excerpt.locator} ({excerpt.route})"))
        for text in filter(None, [excerpt.caveat and f"[{excerpt.caveat}]", shorten(excerpt.text, _LONGEST_EXCERPT)]):
            print(fill(harmless(text), _WIDTH, initial_indent=" " * 5, subsequent_indent=" " * 5))
