"""Commands that read a snapshot. They import none of Dagster, dbt, pandas or PyTorch."""

from functools import partial
from typing import Annotated

import typer

from assay.cli import render
from assay.cli.options import AsOf, CompanyArgument, Csv, HomeOption, Json, KnownAt, open_reader
from assay.cli.output import print_json, print_rows, print_table, warn
from assay.research.explain import METRICS
from assay.research.screen import VERDICTS


def screen(
    companies: Annotated[list[str] | None, typer.Argument(help="Only these tickers, CIKs or names.")] = None,
    danger: Annotated[bool, typer.Option("--danger", help="Only the Danger Zone.")] = False,
    verdict: Annotated[
        list[str] | None, typer.Option(help=f"Only this verdict: {', '.join(VERDICTS)}. May repeat.")
    ] = None,
    tier: Annotated[list[int] | None, typer.Option(min=0, max=2, help="Only this ownership tier. May repeat.")] = None,
    below_cash: Annotated[
        bool, typer.Option("--below-cash", help="Only companies valued below their liquidity.")
    ] = False,
    max_runway: Annotated[float | None, typer.Option(help="At most this many years of runway.")] = None,
    min_cap: Annotated[float | None, typer.Option(help="A market cap of at least this many dollars.")] = None,
    max_cap: Annotated[float | None, typer.Option(help="A market cap of at most this many dollars.")] = None,
    sort: Annotated[
        str | None, typer.Option(help="A column, or runway, burn, burn_to_cap, cap, tier, financing or acquisition.")
    ] = None,
    descending: Annotated[bool, typer.Option("--desc", help="Sort from the largest.")] = False,
    limit: Annotated[int | None, typer.Option(min=0, max=10**9, help="At most this many rows.")] = None,
    show_all: Annotated[
        bool, typer.Option("--all", help="List unknown verdicts in the table too, as JSON and CSV do.")
    ] = False,
    csv: Csv = False,
    json: Json = False,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    home: HomeOption = None,
) -> None:
    """Show which companies are running out of money."""
    reader = open_reader(home, as_of, known_at)
    verdicts = [name.lower().replace("_", " ").replace("-", " ") for name in verdict or []] + ["danger"] * danger
    try:
        rows = reader.screen(
            companies or [],
            verdicts=verdicts,
            tiers=tier or [],
            below_cash=below_cash,
            max_runway=max_runway,
            min_cap=min_cap,
            max_cap=max_cap,
            sort=sort,
            descending=descending,
            limit=limit,
        )
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None
    show_unknown = bool(show_all or companies or verdicts or limit)
    print_rows(rows, json, csv, partial(render.screen, as_of=reader.as_of, show_unknown=show_unknown))


def facts(
    company: CompanyArgument,
    measure: Annotated[list[str] | None, typer.Option(help="Only this measure, such as revenue. May repeat.")] = None,
    restated: Annotated[bool, typer.Option("--restated", help="Only periods whose value has changed.")] = False,
    csv: Csv = False,
    json: Json = False,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    home: HomeOption = None,
) -> None:
    """List a company's reported values, with each version and its source."""
    reader = open_reader(home, as_of, known_at)
    rows = reader.facts(company, measure or [], restated=restated)
    if not rows:
        warn(f"the store has no such value for {company} that was published by {reader.as_of}")
    print_rows(rows, json, csv, render.facts)


def explain(
    company: CompanyArgument,
    metric: Annotated[str, typer.Argument(help=f"{', '.join(METRICS)}, or a measure such as revenue.")] = "danger_zone",
    json: Json = False,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    home: HomeOption = None,
) -> None:
    """Trace a number through its formula to the lines that it was read from."""
    (print_json if json else render.explanation)(open_reader(home, as_of, known_at).explain(company, metric))


def page(
    locator: Annotated[str, typer.Argument(help="DOC_ID#p12 for the twelfth physical page, or DOC_ID#r34 for a row.")],
    printed: Annotated[
        str | None, typer.Option(help="With a bare DOC_ID: the page that prints this number, such as F-12.")
    ] = None,
    json: Json = False,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    home: HomeOption = None,
) -> None:
    """Print a cited page or dataset row."""
    (print_json if json else render.page)(open_reader(home, as_of, known_at).page(locator, printed))


def sql(
    query: Annotated[str, typer.Argument(help="One SELECT statement, such as 'FROM gold.financials'.")],
    csv: Csv = False,
    json: Json = False,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    home: HomeOption = None,
) -> None:
    """Query the gold views, read-only."""
    rows = open_reader(home, as_of, known_at).sql(query)
    if not rows and not json:
        warn("no rows")
    print_rows(
        rows, json, csv, lambda rows: print_table(list(rows[0]), (list(row.values()) for row in rows)) if rows else None
    )
