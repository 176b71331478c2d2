"""The command that shows what each brand stands to lose."""

from collections.abc import Iterator
from textwrap import fill
from typing import Annotated

import typer

from assay.cli.findings import Limit
from assay.cli.options import AsOf, Csv, HomeOption, Json, KnownAt, open_reader
from assay.cli.output import harmless, millions, print_rows, warn
from assay.store.snapshot import Row

_SHOWN, _WIDTH, _INDENT = 20, 120, 16
_ENDS = {
    "first_substance_expiry": "first substance patent",
    "substance_expiry": "last substance patent",
    "patent_expiry": "last patent",
    "exclusivity_expiry": "last regulatory exclusivity",
}
_NEGOTIATION = {
    "selected": "selected on {selected_on}, for a price from {price_year} ({selection_source})",
    "discontinued": "not selected, and no longer sold",
    "copy approved": "not selected. A copy was approved on {first_copy_on}, which rules it out once that is sold",
    "old enough": "not selected. Old enough since {negotiable_from}, for a price no sooner than {earliest_price_year}",
    "too new": "not selected. Old enough from {negotiable_from}, for a price no sooner than {earliest_price_year}",
}
_CAVEAT = (
    "a brand is listed only once an FDA or CMS file in the store that names it was public; "
    "listed dates ignore settlements, lawsuits and a biologic's patents. Eligibility is by age alone: the orphan, "
    "small-biotech, plasma and low-spending exclusions are not modelled. Spending is before rebates"
)


def exposure(
    company: Annotated[str | None, typer.Argument(help="A ticker, a CIK or a name. By default, every company.")] = None,
    drug: Annotated[str | None, typer.Option(help="Only this brand, generic or code name.")] = None,
    limit: Limit = None,
    csv: Csv = False,
    json: Json = False,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    home: HomeOption = None,
) -> None:
    """Show each brand's loss of exclusivity, Medicare spending, negotiation status and revenue."""
    reader = open_reader(home, as_of, known_at)
    is_cut = limit is None and not (json or csv)
    rows = reader.exposure(company, drug, limit=_SHOWN + 1 if is_cut else limit)

    def show(_: list[Row]) -> None:
        for row in rows[:_SHOWN] if is_cut else rows:
            _print_brand(row)
        if is_cut and rows[_SHOWN:]:
            warn(f"these are the {_SHOWN} largest. --limit, --drug or --csv shows others")
        if rows:
            warn(_CAVEAT)

    if not rows:
        asked = " of ".join(filter(None, [drug and repr(drug), company]))
        warn(
            f"no brand{f' matches {asked}' if asked else ' is known'} as of {reader.as_of}. "
            "Brands come from the Orange Book, the Purple Book, Drugs@FDA and CMS's spending tables"
        )
    print_rows(rows, json, csv, show)


def _print_brand(row: Row) -> None:
    holder = row["applicant"] and f"held by {row['applicant']}"
    about = [row["ticker"] or row["company"], row["drug"], holder, row["discontinued"] and "discontinued"]
    print(harmless(f"{row['brand']}  {', '.join(filter(None, about))}"))
    for name, text in _details(row):
        first = f"  {name}".ljust(_INDENT)
        print(
            fill(harmless(text), _WIDTH, initial_indent=first, subsequent_indent=" " * _INDENT, break_on_hyphens=False)
        )
    print()


def _details(row: Row) -> Iterator[tuple[str, str]]:
    if row["revenue_line"]:
        yield "revenue", _revenue(row)
        yield "", row["revenue_citation"]
    if row["loe_basis"]:
        yield "exclusivity", ": ".join(map(str, filter(None, [row["loe_date"], row["loe_basis"]])))
        if others := [f"{words} {row[end]}" for end, words in _ENDS.items() if row[end] not in (None, row["loe_date"])]:
            yield "", ", ".join(others)
        yield "", f"{row['citation']}  {row['locator']} [{row['claim_class']}]"
    for part in "bd":
        if year := row[f"part_{part}_year"]:
            growth = "" if row[f"part_{part}_growth"] is None else f", {row[f'part_{part}_growth']:+.1%} on {year - 1}"
            shared = ". CMS counts other names with it" * row["shared_code"]
            yield f"Part {part.upper()}", f"${millions(row[f'part_{part}_spending'])}M in {year}{growth}{shared}"
            yield "", row[f"part_{part}_citation"]
    if row["negotiation"]:
        yield "negotiation", _NEGOTIATION[row["negotiation"]].format(**row)


def _revenue(row: Row) -> str:
    sign = "$" if row["unit"] == "USD" else f"{row['unit']} "
    parts = [
        row["revenue"] is not None and f"{sign}{millions(row['revenue'])}M",
        row["revenue_share"] is not None and f"{row['revenue_share']:.1%} of sales",
        row["us_revenue"] is not None and f"{sign}{millions(row['us_revenue'])}M in the US",
    ]
    shared = f". The line “{row['revenue_line']}” can hold other brands too" * row["shared_line"]
    return f"{', '.join(part for part in parts if part)}, from {row['period_start']} to {row['period_end']}{shared}"
