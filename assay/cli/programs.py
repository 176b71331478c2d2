"""Commands on drug programs: who crowds a mechanism, and how likely a program is to succeed."""

from textwrap import fill
from typing import Annotated

import typer

from assay.cli.options import AsOf, Csv, HomeOption, Json, KnownAt, open_snapshot
from assay.cli.output import harmless, millions, print_rows, print_table, warn
from assay.model.settings import Settings
from assay.model.success import Stage
from assay.research import crowding as crowds
from assay.research import success as chances
from assay.store.home import Home
from assay.store.snapshot import Row

_STAGES: dict[str, Stage] = {
    **dict.fromkeys(["1", "i"], "phase_1"),
    **dict.fromkeys(["2", "ii"], "phase_2"),
    **dict.fromkeys(["3", "iii"], "phase_3"),
    "filing": "filing",
}
_TRANSITIONS = {
    "phase_1": "Phase 1 to Phase 2",
    "phase_2": "Phase 2 to Phase 3",
    "phase_3": "Phase 3 to filing",
    "filing": "filing to approval",
    None: "probability",
}
_WIDTH, _BAR, _TICKERS = 120, 30, 10


def crowding(
    min_companies: Annotated[int, typer.Option(min=1, max=10**9, help="At least this many companies.")] = 5,
    active: Annotated[bool, typer.Option("--active", help="Only programs that are known to be active.")] = False,
    drugs: Annotated[bool, typer.Option("--drugs", help="List each program, with what shows its mechanism.")] = False,
    csv: Csv = False,
    json: Json = False,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    home: HomeOption = None,
) -> None:
    """List the mechanisms on which many companies work, with their combined market cap."""
    snapshot = open_snapshot(home, as_of, known_at)
    rows, held = crowds.crowding(snapshot, min_companies, active=active), crowds.coverage(snapshot)
    if not rows:
        warn(f"no mechanism has {min_companies} or more companies as of {snapshot.as_of}")
    if held["unknown"] or not rows:
        warn(f"the store shows {held['programs']:,} programs, and the mechanism of {held['unknown']:,} is unknown")
    if any(row["caps_unknown"] for row in rows):
        warn("a combined cap leaves out the caps that are unknown or stale. Import newer quotes, or try --as-of")
    if drugs:
        listed = [{"mechanism": row["mechanism"]} | program for row in rows for program in row["programs"]]
        print_rows(listed, json, csv, _print_programs)
    else:
        print_rows(_without(rows, "programs") if csv else rows, json, csv, _print_crowds)


def _without(rows: list[Row], *nested: str) -> list[Row]:
    return [{name: value for name, value in row.items() if name not in nested} for row in rows]


def _print_crowds(rows: list[Row]) -> None:
    numeric = ["companies", "combined cap $M", "caps unknown"]
    cells = (
        [
            *(row["mechanism"], row["companies"], millions(row["combined_market_cap"]), row["caps_unknown"]),
            " ".join(row["tickers"][:_TICKERS]) + (" …" if row["tickers"][_TICKERS:] else ""),
        ]
        for row in rows
    )
    if rows:
        print_table(["mechanism", *numeric, "largest first"], cells, numeric)


def _print_programs(rows: list[Row]) -> None:
    activity = {True: "yes", False: "no", None: "?"}
    cells = (
        [
            *(row["mechanism"], row["ticker"], row["drug"], row["phase"] or "?", activity[row["is_active"]]),
            *(row["locator"], row["mechanism_locator"] or row["mechanism_basis"]),
        ]
        for row in rows
    )
    if rows:
        print_table(["mechanism", "company", "drug", "phase", "active", "program from", "mechanism from"], cells)


def success(
    subject: Annotated[str | None, typer.Argument(help="A drug, or a company for all of its programs.")] = None,
    base: Annotated[float | None, typer.Option(help="Start from this rate, from 0 to 1.")] = None,
    phase: Annotated[str | None, typer.Option(help="Take the stage to be 1, 2, 3 or filing.")] = None,
    adjust: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Apply this adjustment, or NAME=CHANGE. May repeat.")
    ] = None,
    oncology: Annotated[
        bool | None, typer.Option("--oncology/--no-oncology", help="By default, as the program's indications say.")
    ] = None,
    csv: Csv = False,
    json: Json = False,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    home: HomeOption = None,
) -> None:
    """Show a probability of success as a waterfall: a base rate, and each named adjustment."""
    stage = _STAGES.get((phase or "").lower().removeprefix("phase").strip(" _-"))
    if phase is not None and not stage:
        raise typer.BadParameter(f"{phase!r} is not 1, 2, 3 or filing", param_hint="--phase")
    try:
        if subject:
            snapshot = open_snapshot(home, as_of, known_at)
            rows = chances.success(snapshot, subject, stage=stage, base=base, oncology=oncology, adjust=adjust or [])
        else:
            # A what-if needs no store.
            store = Home.at(home)
            has_store = store.snapshot.exists()
            priors = (
                chances.priors_of(open_snapshot(home, as_of, known_at))
                if has_store
                else Settings.read(store.settings).success
            )
            rows = [chances.waterfall(priors, stage, base=base, oncology=bool(oncology), adjust=adjust or [])]
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None
    print_rows(_by_step(rows) if csv else rows, json, csv, _print_waterfalls)


def _by_step(rows: list[Row]) -> list[Row]:
    """A program with no waterfall keeps a row, whose step is empty."""
    blank = dict.fromkeys(next((row["steps"][0] for row in rows if row["steps"]), {}))
    return [
        flat | {f"step_{name}": value for name, value in step.items()}
        for row, flat in zip(rows, _without(rows, "steps", "later_rates"), strict=True)
        for step in row["steps"] or [blank]
    ]


def _print_waterfalls(rows: list[Row]) -> None:
    for row in (row for row in rows if row["steps"]):
        if "drug" in row:
            traits = [row["mechanism"], row["phase"], row["oncology"] and "oncology"]
            traits.append(row["is_active"] is False and "stopped, by the latest that the store holds")
            print(harmless(f"{row['drug']} ({row['ticker'] or row['company_key']}): {', '.join(filter(None, traits))}"))
        for step in row["steps"]:
            change = f"{step['change']:.3f}" if step["name"] == "base" else f"{step['change']:+.3f}"
            print(harmless(f"  {step['name']:<24}{change:>7}{step['running']:>8.3f}  {_bar(step)}  {step['source']}"))
            if step["quote"]:
                words = harmless(f"“{step['quote']}” {step['citation']}  {step['locator']}")
                print(fill(words, _WIDTH, initial_indent=" " * 6, subsequent_indent=" " * 6))
        print(f"  {_TRANSITIONS[row['stage']]:<31}{row['probability']:>8.3f}  [{row['claim_class']}]")
        if later := row["later_rates"]:
            product = " x ".join(f"{rate:.3f}" for rate in (row["probability"], *later.values()))
            print(f"  {'to approval':<31}{row['to_approval']:>8.3f}  = {product}")
        print()
    for reason in dict.fromkeys(row["reason"] for row in rows if not row["steps"]):
        names = dict.fromkeys(row["drug"] for row in rows if row["reason"] == reason)
        print(fill(harmless(f"No estimate where {reason} (--phase gives one): {', '.join(names)}"), _WIDTH))


def _bar(step: Row) -> str:
    """The step, on a line from 0 to 1."""
    ends = (step["running"] - step["change"], step["running"])
    left, right = sorted(round(_BAR * min(1, max(0, end))) for end in ends)
    mark = "#" if step["name"] == "base" else "+" if step["change"] > 0 else "-"
    return f"|{' ' * left + mark * (right - left):<{_BAR}}|"
