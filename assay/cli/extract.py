"""`assay extract`: a model proposes what the rules did not read, and the pages decide."""

import re
from collections import Counter
from enum import StrEnum
from textwrap import fill, shorten
from typing import TYPE_CHECKING, Annotated

import typer

from assay.cli.load import report, run_pipeline
from assay.cli.options import HomeOption, Json, open_snapshot
from assay.cli.output import harmless, print_json, warn
from assay.model.extraction import Kind as Proposed

if TYPE_CHECKING:
    from assay.research.extraction import Outcome

_WIDTH, _MOST_PAGES = 120, 500
_NOUNS = {"triples": "edges of the graph", "deals": "deal terms", "results": "trial results"}


class Kind(StrEnum):
    triples = "triples"
    deals = "deals"
    results = "results"
    figures = "figures"


def extract(
    names: Annotated[list[str], typer.Argument(metavar="DOC_ID|COMPANY...", help="Documents, or companies.")],
    kind: Annotated[list[Kind] | None, typer.Option(case_sensitive=False, help="Only this kind. May repeat.")] = None,
    pages: Annotated[str | None, typer.Option(metavar="3,7-9", help="These physical pages of one document.")] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, max=_MOST_PAGES, help="At most this many pages for each kind. By default 10.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Ask and check, and store nothing.")] = False,
    json: Json = False,
    home: HomeOption = None,
) -> None:
    """Have a model propose triples, deal terms, trial results and figures' values, and keep what the pages bear out."""
    from assay.cli.progress import progress_bar
    from assay.research import extraction

    page_nos = set() if pages is None else _page_nos(pages)
    with open_snapshot(home, None, None) as snapshot, progress_bar() as reporter:
        kinds: list[Proposed] = [each.value for each in kind or []]
        most = limit or (_MOST_PAGES if page_nos else 10)
        outcome = extraction.extract(snapshot, names, kinds, page_nos, most, dry_run, reporter)
    if not json:
        _print(outcome, dry_run)
    for warning in outcome.warnings:
        warn(warning)
    if outcome.extractions:
        warn(f"`assay withdraw DOC_ID --reason ...` takes an extraction back: {', '.join(outcome.extractions)}")
        report(run_pipeline(snapshot.home), json, **outcome.model_dump(mode="json"))
    elif json:
        print_json(outcome.model_dump(mode="json"))
    if outcome.pages and not any(page.answered for page in outcome.pages):
        raise typer.Exit(1)


def _page_nos(typed: str) -> set[int]:
    runs = [re.fullmatch(r"p?(\d{1,6})(?:[-–]p?(\d{1,6}))?", run) for run in "".join(typed.lower().split()).split(",")]
    spans = [range(int(run[1]), int(run[2] or run[1]) + 1) for run in runs if run]
    if len(spans) < len(runs) or not all(span and span[0] for span in spans) or sum(map(len, spans)) > _MOST_PAGES:
        raise typer.BadParameter(f"write up to {_MOST_PAGES} pages like 3,7-9", param_hint="--pages")
    return {page_no for span in spans for page_no in span}


def _print(outcome: "Outcome", dry_run: bool) -> None:
    for each in outcome.admitted:
        [cited] = each.source.citations
        print(harmless(f"{each.proposal_id}  {each.claim}"))
        quote = shorten(harmless(each.source.text), 4 * _WIDTH, placeholder="…”")
        print(fill(quote, _WIDTH, initial_indent="    ", subsequent_indent="    "))
        print(harmless(f"    {cited.citation}  {cited.locator} [{each.claim_class}, proposed by {each.proposed_by}]\n"))
    by_rules = ", ".join(f"{_NOUNS[kind]} {count:,}" for kind, count in outcome.by_rules.items())
    print(f"Read by rules, with no model: {by_rules}. `assay graph`, `findings` and `compare` show them.")
    for heading, answered in (("Pages read", True), ("Pages chosen, and not read", False)):
        if counts := Counter(page.kind for page in outcome.pages if page.answered == answered):
            print(f"{heading}: {', '.join(f'{count} for {kind}' for kind, count in counts.items())}.")
    if not outcome.pages:
        print("No page promises more. --pages chooses some all the same.")
    if any(page.answered for page in outcome.pages):
        print(
            f"Proposals: {len(outcome.admitted)} admitted, {len(outcome.awaiting)} for a person (`assay audit`), "
            f"{outcome.known} known already, {sum(outcome.withheld.values())} withheld (logs/withheld.jsonl)."
        )
        for reason, count in outcome.withheld.items():
            print(harmless(f"{count:>6}  {reason}"))
        if dry_run:
            print("This was a dry run, and nothing was stored.")
