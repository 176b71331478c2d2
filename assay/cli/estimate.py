"""`assay estimate`."""

import pkgutil
import sys
from contextlib import redirect_stdout
from typing import Annotated

import typer

from assay.cli.options import AsOf, HomeOption, Json, KnownAt, open_reader
from assay.cli.output import harmless, print_json, print_table
from assay.research.estimates import Estimator
from assay.store.snapshot import Row


def estimate(
    at_least: Annotated[float | None, typer.Option(help="Success is a result of this or more, in its unit.")] = None,
    at_most: Annotated[float | None, typer.Option(help="Success is a result of this or less, in its unit.")] = None,
    pool: Annotated[str | None, typer.Option(metavar="NAME", help="One of the pools that a refusal lists.")] = None,
    indication: Annotated[str | None, typer.Option(help="Only this disease or tumour type.")] = None,
    line: Annotated[str | None, typer.Option(help="Only this line of therapy, such as 1L.")] = None,
    endpoint: Annotated[str | None, typer.Option(help="Only this endpoint, such as ORR.")] = None,
    estimator: Annotated[
        str | None,
        typer.Option(metavar="MODULE:CLASS", help="With fit and predict_proba. By default, a logistic regression."),
    ] = None,
    json: Json = False,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    home: HomeOption = None,
) -> None:
    """Fit the chance that a trial's result clears a bar, on comparable trials, and test it on unseen sponsors."""
    if (at_least is None) == (at_most is None):
        raise typer.BadParameter("say what counts as success with one of --at-least and --at-most")
    # An estimator may print as it loads and fits.
    with redirect_stdout(sys.stderr), open_reader(home, as_of, known_at) as reader:
        filters = {"pool": pool, "indication": indication, "line": line, "endpoint": endpoint}
        found = reader.estimate(_made(estimator) if estimator else None, at_least=at_least, at_most=at_most, **filters)
    (print_json if json else _show)(found)


def _made(name: str) -> Estimator:
    try:
        made: Estimator = pkgutil.resolve_name(name)()
    except (ImportError, AttributeError, TypeError, ValueError) as error:
        raise typer.BadParameter(f"cannot make {name!r}: {error}", param_hint="--estimator") from None
    return made


def _show(found: Row) -> None:
    scores = found["validation"]
    auc = "unknown" if scores["auc"] is None else f"{scores['auc']:.2f}"
    low, high = scores["brier_gain_interval"]
    print(harmless(f"{found['pool']}. Success is a result of {found['success']}\n"))
    print_table(("trial", "sponsor", "result", "success", "out of fold", "source"), map(_fitted, found["trials"]))
    print("\n{successes} of {trials} trials by {sponsors} sponsors succeeded: {base_rate:.2f}".format(**scores))
    print(f"{found['estimator']} on unseen sponsors: AUC {auc}, Brier {scores['brier']:.3f}")
    print(f"The base rate: Brier {scores['base_rate_brier']:.3f}. The gain is {low:+.3f} to {high:+.3f} (95%)")
    if not scores["beats_base_rate"]:
        print("The fit is not shown to beat the base rate. Prefer that to any estimate below")
    print(f"\nTrials with no result yet: {len(found['estimates'])}. Class {found['claim_class']}, not verified")
    if found["estimates"]:
        headers = ("trial", "drugs", "sponsor", "status", "chance", "in no fitted trial")
        print_table(headers, map(_awaited, found["estimates"]))
    for nct_id, reason in found["left_out"].items():
        print(f"Left out {nct_id}: {reason}")


def _fitted(row: Row) -> list[str]:
    success = "yes" if row["success"] else "no"
    return [row["nct_id"], row["sponsor"], f"{row['estimate']:g}", success, f"{row['out_of_fold']:.2f}", row["locator"]]


def _awaited(row: Row) -> list[str]:
    drugs, unseen = ", ".join(row["drugs"]), ", ".join(row["unseen"])
    return [row["nct_id"], drugs, row["sponsor"], row["status"], f"{row['probability']:.2f}", unseen]
