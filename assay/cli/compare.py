"""`assay compare`."""

from textwrap import fill, shorten
from typing import Annotated, Any

import typer

from assay.cli.load import report, run_pipeline
from assay.cli.options import AsOf, Csv, HomeOption, Json, KnownAt, open_snapshot
from assay.cli.output import harmless, print_csv, print_json, print_table, warn
from assay.research import assets, head_to_head
from assay.store.snapshot import Row

_WIDTH, _CELL, _NAMED = 120, 32, 3
_HEADERS = (
    "drug", "company", "trial", "phase", "indication", "line", "mechanism",
    "endpoint", "definition", "population", "result", "maturity", "source",
)  # fmt: skip


def _only(what: str) -> Any:
    return typer.Option(help=f"Only this {what}.", rich_help_panel="Filters")


def compare(
    drugs: Annotated[list[str] | None, typer.Argument(help="Generic, brand or code names. By default, all.")] = None,
    indication: Annotated[str | None, _only("disease or tumour type, such as NSCLC")] = None,
    line: Annotated[str | None, _only("line of therapy: 1L, 2L+, 3L+, adjuvant, neoadjuvant or maintenance")] = None,
    mechanism: Annotated[str | None, _only("mechanism or target, such as PD-1")] = None,
    endpoint: Annotated[str | None, _only("endpoint, such as ORR")] = None,
    negative: Annotated[
        bool, typer.Option("--record-negative", help="Store that two drugs have no head-to-head trial.")
    ] = False,
    csv: Csv = False,
    json: Json = False,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    home: HomeOption = None,
) -> None:
    """Set assets side by side, and warn where results are not comparable. For two drugs, find head-to-head trials."""
    if json and csv:
        raise typer.BadParameter("choose one of --json and --csv")
    if negative and len(drugs or []) != 2:
        raise typer.BadParameter("it needs exactly two drugs", param_hint="--record-negative")
    with open_snapshot(home, as_of, known_at) as snapshot:
        found = assets.compare(
            snapshot, drugs or [], indication=indication, line=line, mechanism=mechanism, endpoint=endpoint
        )
        recorded = head_to_head.record(snapshot, found["head_to_head"]) if negative else None
    if recorded:
        kept, locator = recorded
        warn(f"recorded as {kept.status} at {locator}. `assay withdraw {locator.doc_id} --reason ...` takes it back")
        report(run_pipeline(snapshot.home), json, negative=kept.model_dump() | {"locator": str(locator)})
        return
    if not found["rows"]:
        warn("no trial in the store passes these filters")
    remarks = [*map(_warning, found["warnings"]), *_verdict(found["head_to_head"])]
    if json:
        print_json(found)
    elif csv:
        print_csv(found["rows"])
        for remark in remarks:
            warn(remark.strip())
    else:
        if found["rows"]:
            print_table(_HEADERS, map(_cells, found["rows"]))
            print()
        for remark in remarks:
            print(fill(harmless(remark), _WIDTH, subsequent_indent="    "))


def _cells(row: Row) -> list[str]:
    def joined(*parts: object, width: int = _CELL) -> str:
        return shorten(", ".join(str(part) for part in parts if part), width, placeholder="…")

    result = row["evidence_id"] and f"{row['statistic']} {row['estimate']:g} {row['unit'] or ''}".replace(
        " percent", "%"
    )
    proposed = row.get("proposed_by") and f"(proposed by {row['proposed_by']})"
    cut, follow_up = row["data_cut"], row["follow_up_months"]
    return [
        joined(row["drug"], row["role"] != "tested" and row["role"]),
        joined(row["ticker"] or row["company"]),
        joined(row["nct_id"], row["acronym"]),
        (row["phase"] or "").replace("PHASE", ""),
        *(joined(row[name]) for name in ("indication", "line", "mechanism", "endpoint")),
        joined(row["criteria"], row["assessor"], row["timepoint"]),
        joined(row["enrollment"] and f"n={row['enrollment']}", row["design"], row["biomarker"], width=2 * _CELL),
        joined(result and result.strip(), row["arm"], row["cohort"], width=2 * _CELL),
        joined(row["maturity"], cut and f"cut {cut}", follow_up and f"{follow_up:g} months", width=2 * _CELL),
        " ".join(filter(None, [row["source_kind"], row.get("figure_locator"), row["locator"], proposed])),
    ]


def _warning(warning: Row) -> str:
    def named(rows: list[str]) -> str:
        return ", ".join(rows[:_NAMED]) + (f" and {len(rows) - _NAMED} more" if rows[_NAMED:] else "")

    sides = [f"{value} ({named(rows)})" for value, rows in warning["values"].items()]
    more = f"; and {len(sides) - 2 * _NAMED} more" if sides[2 * _NAMED :] else ""
    subject = f" on {warning['endpoint']}" if warning["endpoint"] else ""
    return f"Not comparable{subject}, as {warning['reason']}: {'; '.join(sides[: 2 * _NAMED])}{more}"


def _verdict(answer: Row | None) -> list[str]:
    if not answer:
        return []
    status = ": ".join(filter(None, [answer["status"], answer["reason"]]))
    lines = [f"Head-to-head, {' and '.join(answer['drugs'])}: {status}"]
    for trial in answer["trials"]:
        arms = " against ".join(" + ".join(arm["receives"]) for arm in trial["arms"])
        lines.append(f"  {trial['nct_id']} ({trial['reason']}, {trial['status']}): {arms}  {trial['locator']}")
    lines += [
        f"  {trial['nct_id']} has both, and is not head-to-head: {trial['reason']}  {trial['locator']}"
        for trial in answer["not_head_to_head"]
    ]
    counts = "; ".join(f"{query['query']}: {query['trials']}" for query in answer["queries"])
    return [
        *lines,
        f"  Searched {answer['trials_searched']:,} trials in the store as of {answer['as_of']}. Queries: {counts}",
    ]
