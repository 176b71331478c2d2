"""`assay review`."""

from typing import Annotated

import typer

from assay.cli.briefs import print_brief
from assay.cli.options import AsOf, HomeOption, Json, KnownAt, open_snapshot
from assay.cli.output import print_json, print_table
from assay.store.home import Home

_RESULTS = {True: "passed", False: "FAILED", None: "not made"}


def review(
    companies: Annotated[
        list[str] | None,
        typer.Argument(help="By default your holdings or watchlist, or else every company with findings from text."),
    ] = None,
    check: Annotated[
        str | None, typer.Option(metavar="SEAL", help="Check an earlier review against its seal. Exits 1 if it fails.")
    ] = None,
    rulings: Annotated[
        str | None, typer.Option(metavar="SEAL", help="List every ruling of an earlier review, vetoes included.")
    ] = None,
    seals: Annotated[bool, typer.Option("--seals", help="List the seals that the store holds.")] = False,
    json: Json = False,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    home: HomeOption = None,
) -> None:
    """Five findings that survive the skeptics, the sharpest needle and the products' fine print, under a seal."""
    if (check is not None) + (rulings is not None) + seals > 1:
        raise typer.BadParameter("choose one of --check, --rulings and --seals")
    if (check is not None or rulings is not None) and (as_of or known_at):
        raise typer.BadParameter("a seal has its own --as-of and --known-at")
    if (check is not None or seals) and companies:
        raise typer.BadParameter("--check and --seals take no company")
    from assay.research import review as reviews

    if check is not None:
        checks = reviews.check(Home.at(home), check)
        if json:
            print_json([each.model_dump() for each in checks])
        else:
            print_table(["Check", "Result", "Detail"], ((c.check, _RESULTS[c.passed], c.detail) for c in checks))
        raise typer.Exit(int(any(each.passed is False for each in checks)))
    if rulings is not None:
        listed = reviews.rulings(Home.at(home), rulings, companies or ())
        return print_json(listed.model_dump(mode="json")) if json else print_brief(listed)
    with open_snapshot(home, as_of, known_at) as snapshot:
        if not seals:
            written = reviews.review(snapshot, companies or ())
            return print_json(written.model_dump(mode="json")) if json else print_brief(written.brief)
        held = reviews.seals(snapshot)
    rows = (
        (row["seal"][:12], f"{row['made_at']:%Y-%m-%d %H:%M}", row["as_of"], ", ".join(row["top"] or ()))
        for row in held
    )
    return print_json(held) if json else print_table(["Seal", "Made (UTC)", "As of", "Top companies"], rows)
