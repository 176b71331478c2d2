"""What happened to companies, and how well the scores foresaw it."""

from itertools import groupby
from operator import itemgetter
from textwrap import fill
from typing import Annotated

import typer

from assay.cli.options import AsOf, Csv, HomeOption, Json, KnownAt, open_snapshot
from assay.cli.output import print_json, print_rows, print_table, warn
from assay.model.scores import OUTCOME_OF, OutcomeName
from assay.research import scores
from assay.store.snapshot import Row

_Outcome = Annotated[OutcomeName | None, typer.Option(case_sensitive=False, help="Only this outcome.")]
_COLUMNS = {
    "auc": ("AUC", ".3f"),
    "auc_over_burn_to_cap": ("Over burn/cap", "+.3f"),
    "brier": ("Brier", ".3f"),
    "calibration_error": ("Calibration error", ".3f"),
    "lift": ("Lift, top tenth", ".1f"),
}
_WIDTH = 120


def backtest(
    outcome: _Outcome = None, json: Json = False, as_of: AsOf = None, known_at: KnownAt = None, home: HomeOption = None
) -> None:
    """Walk forward through the store's history, and hold each score against what happened and against simpler rules."""
    from assay.research import backtest as research

    snapshot = open_snapshot(home, as_of, known_at)
    rows = research.backtest(snapshot, [outcome] if outcome else [])
    if json:
        return print_json(rows)
    cards = {OUTCOME_OF[card["model"]]: card for card in scores.model_cards(snapshot) if card["current"]}
    print(f"Backtest as of {snapshot.as_of}")
    for name, group in groupby(rows, itemgetter("outcome")):
        first, *_ = own = list(group)
        print(f"\n{name.capitalize()} within 12 months\n")
        if first["note"]:
            print(fill(f"Not measured: {first['note']}.", _WIDTH))
            continue
        print(
            f"{first['rows']:,} forecasts for {first['companies']:,} companies, from {first['first_observed_on']} to "
            f"{first['last_observed_on']}. {first['events']:,} ({first['events'] / first['rows']:.0%}) ended {name}.\n"
        )
        headers = [header for header, _ in _COLUMNS.values()]
        print_table(["Model", *headers], ([row["model"], *map(_bounded(row).get, _COLUMNS)] for row in own), headers)
        print()
        yardstick = next(row for row in own if row["model"] == "burn_to_cap")
        for ours, theirs in zip(first["subsets"], yardstick["subsets"], strict=True):
            if ours["auc"] is not None:
                aucs = f"{ours['auc']:.3f} served, and {theirs['auc']:.3f} for burn/cap"
                print(f"On {ours['rows']:,} forecasts for companies {ours['subset']}, the AUC is {aucs}.")
        print("\nCalibration of the served model:")
        for part in first["calibration"]:
            print(f"  forecast {part['forecast']:4.0%}, observed {part['observed']:4.0%} of {part['rows']:,}")
        card = cards[name]
        print(f"\nModel card: fitted on {card['fitted_on']} to {card['examples']:,} company-quarters.")
        print(fill(f"Serving: {card['reason']}. It is calibrated on {card['calibration']}.", _WIDTH))
        print(fill(f"Survivorship bias: {first['survivorship']}", _WIDTH))
    print(f"\n{fill(research.METHOD, _WIDTH)}")
    return None


def _bounded(row: Row) -> dict[str, str]:
    return {
        name: f"{row[name]:{form}} ({row[f'{name}_low']:{form}} to {row[f'{name}_high']:{form}})"
        for name, (_, form) in _COLUMNS.items()
        if row[name] is not None
    }


def outcomes(
    companies: Annotated[list[str] | None, typer.Argument(help="Tickers, CIKs or names. By default all.")] = None,
    outcome: _Outcome = None,
    csv: Csv = False,
    json: Json = False,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    home: HomeOption = None,
) -> None:
    """List whether companies were diluted or acquired in the 12 months after each quarter's end, with the sources."""
    snapshot = open_snapshot(home, as_of, known_at)
    rows = scores.outcomes(snapshot, companies or [], [outcome] if outcome else [])
    if not rows:
        warn(f"no window of 12 months had closed by {snapshot.as_of}")
    print_rows(rows, json, csv, _print_outcomes)


def _print_outcomes(rows: list[Row]) -> None:
    print_table(
        ["Ticker", "Outcome", "From", "Happened", "Known on", "Why", "Class", "Sources"],
        (
            [
                row["ticker"] or row["company_key"],
                row["outcome"],
                row["observed_on"],
                {True: "yes", False: "no", None: "?"}[row["happened"]],
                *(row[name] for name in ("published_at", "reason", "claim_class")),
                "; ".join(
                    f"{row[f'{s}citation']} ({row[f'{s}locator']})" for s in ("before_", "") if row[f"{s}locator"]
                ),
            ]
            for row in rows
        ),
    )
