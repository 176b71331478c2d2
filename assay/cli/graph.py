"""`assay graph` and `assay diligence`: what is connected to what, and which events reach the holdings that way."""

from collections import Counter, defaultdict
from textwrap import fill, shorten
from typing import Annotated

import typer

from assay.cli.options import AsOf, Csv, HomeOption, Json, KnownAt, open_snapshot, parsed
from assay.cli.output import harmless, print_csv, print_json, print_rows, print_table, warn
from assay.model.graph import KINDS
from assay.model.time import as_first_day
from assay.research import graph as questions
from assay.research.diligence import diligence as queue
from assay.research.graph.names import label
from assay.store.snapshot import Row

Name = Annotated[
    str | None,
    typer.Argument(help="A company, drug, trial, target, mechanism or indication. By default, the whole graph."),
]
Limit = Annotated[int | None, typer.Option(min=1, max=10**6, help="At most this many.")]

_NEIGHBOURS, _PATHS, _EVENTS = 60, 3, 20
_LONGEST_PATH, _MOST_PATHS = 6, 100
_WIDTH = 120
_TIERS = {None: "unknown", 0: "Peripheral", 1: "Core", 2: "Core+"}


def graph(
    name: Name = None,
    to: Annotated[str | None, typer.Option(metavar="NAME", help="Show the shortest paths to this.")] = None,
    depth: Annotated[
        int | None, typer.Option(min=1, max=20, help=f"The most hops. By default 1, or {_LONGEST_PATH} with --to.")
    ] = None,
    kind: Annotated[list[str] | None, typer.Option(help=f"Only this kind: {', '.join(KINDS)}. May repeat.")] = None,
    limit: Limit = None,
    csv: Csv = False,
    json: Json = False,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    home: HomeOption = None,
) -> None:
    """Show a name's neighbours in the knowledge graph, or its paths to another. --json exports nodes and edges."""
    kinds = [part.strip().lower() for listed in kind or [] for part in listed.split(",")]
    for is_wrong, message in (
        (json and csv, "choose one of --json and --csv"),
        (name is None and (to or depth or limit), "--to, --depth and --limit need a NAME to start from"),
        (to and kinds, "--kind chooses neighbours, and does not go with --to"),
        (set(kinds) - set(KINDS), f"--kind is one of {', '.join(KINDS)}"),
    ):
        if is_wrong:
            raise typer.BadParameter(message)
    snapshot = open_snapshot(home, as_of, known_at)
    if name is not None and to is not None:
        answer = questions.paths(snapshot, name, to, depth or _LONGEST_PATH, min(limit or _PATHS, _MOST_PATHS))
    else:
        answer = questions.neighbours(
            snapshot, name, depth or 1, kinds, limit or (None if json or csv else _NEIGHBOURS)
        )
    if json:
        print_json(answer)
    elif csv:
        print_csv(answer["edges"])
    else:
        (_print_census if name is None else _print_neighbours if to is None else _print_paths)(answer)
    if hubs := answer.get("hubs"):
        named = shorten(", ".join(f"{label(hub)}: {hub['degree']:,} edges" for hub in hubs), 200)
        warn(f"hubs are not followed ({named}). Ask for one by its name")
    if answer.get("left_out"):
        warn(f"{answer['left_out']:,} more {'paths of this length' if to else 'neighbours'}. --limit shows more")


def diligence(
    companies: Annotated[list[str] | None, typer.Argument(help="Only these holdings.")] = None,
    since: Annotated[str, typer.Option(help="The first day: a date, yesterday, or a span such as 30d or 2w.")] = "90d",
    limit: Limit = None,
    csv: Csv = False,
    json: Json = False,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    home: HomeOption = None,
) -> None:
    """List the events that touch your holdings, themselves or through the graph, in the order in which to read them."""
    snapshot = open_snapshot(home, as_of, known_at)
    first_day = parsed(lambda text: as_first_day(text, snapshot.as_of), since, "--since", "2026-01-05 or 30d")
    if first_day > snapshot.as_of:
        raise typer.BadParameter(f"{first_day} is after {snapshot.as_of}, the day of the answer", param_hint="--since")
    is_cut = not (limit or json or csv)
    rows = queue(snapshot, first_day, companies or [], _EVENTS + 1 if is_cut else limit)
    if csv:
        rows = [row | {"path": "; ".join(f"{_said(edge)} ({_source(edge)})" for edge in row["path"])} for row in rows]
    print_rows(rows[:_EVENTS] if is_cut else rows, json, csv, _print_queue)
    if unknown := snapshot.rows("SELECT ticker FROM gold.holdings WHERE company_key IS NULL ORDER BY ticker"):
        warn(f"not covered, since the store knows no such company: {', '.join(row['ticker'] for row in unknown)}")
    if not rows:
        warn(f"no event in this store touched a holding from {first_day} to {snapshot.as_of}")
    elif is_cut and rows[_EVENTS:]:
        warn(f"these are the first {_EVENTS}. --limit shows more")


def _print_census(answer: Row) -> None:
    counts = Counter((edge["subject_kind"], edge["predicate"], edge["object_kind"]) for edge in answer["edges"])
    rows = [(*edge, f"{count:,}") for edge, count in sorted(counts.items())]
    print_table(["subject", "predicate", "object", "edges"], rows, numeric=["edges"])
    hint = "Give a name to see its neighbours, or --json to export all" if rows else "Import trials, products or deals"
    print(f"\n{len(answer['nodes']):,} nodes and {len(answer['edges']):,} edges as of {answer['as_of']}. {hint}.")


def _print_neighbours(answer: Row) -> None:
    """As a tree: each node stands under the one through which it was reached."""
    between, under = defaultdict(list), defaultdict(list)
    for edge in answer["edges"]:
        between[frozenset([edge["subject_id"], edge["object_id"]])].append(edge)
    centre, *others = answer["nodes"]
    for node in others:
        under[node["via"]].append(node)

    def branch(parent: Row) -> None:
        for node in under[parent["id"]]:
            for edge in between[frozenset([parent["id"], node["id"]])]:
                _print_edge(edge, "    " * node["depth"], {node["id"]: label(node)})
            branch(node)

    print(harmless(f"{label(centre)}: {centre['kind']}, as of {answer['as_of']}"))
    branch(centre)
    if not others:
        print("    No neighbour of that kind is so near. --depth looks further.")


def _print_paths(answer: Row) -> None:
    labels = {node["id"]: label(node) for node in answer["nodes"]}
    ends = harmless(f"from {labels[answer['from']]} to {labels[answer['to']]}")
    if not answer["paths"]:
        print(f"No path within {_hops(answer['within_hops'])} {ends}, as of {answer['as_of']}.")
    for path in answer["paths"]:
        print(f"{_hops(len(path))} {ends}")
        for edge in path:
            _print_edge(edge, "    ", labels)


def _print_queue(rows: list[Row]) -> None:
    for row in rows:
        about = f" ({row['about']})" if row["path"] and row["about"] else ""
        head = f"{row['priority']:.3f}  {row['published_at']}  {row['ticker'] or row['company_key']}, on"
        rivals, first = row["mechanism_neighbours"], row["next_catalyst"]
        factors = (
            f"freshness {row['freshness']:.2f}; mechanism neighbours {'unknown' if rivals is None else rivals}; "
            f"ownership tier {_TIERS[row['ownership_tier']]}; catalysts in 90 days {row['catalysts_in_90_days']}"
        )
        print(fill(harmless(f"{head} {row['connection']}{about}: {row['summary']}"), _WIDTH, subsequent_indent=" " * 7))
        if row["kind"] == "result":
            print(harmless(f"       quote    “{shorten(row['quote'], 2 * _WIDTH, placeholder='…')}”"))
        print(harmless(f"       source   {_source(row)}"))
        for n, edge in enumerate(row["path"]):
            _print_edge(edge, " " * 16 if n else "       path     ", {})
        print(f"       factors  {factors}{f', the first on {first}' if first else ''}\n")


def _print_edge(edge: Row, lead: str, labels: dict[str, str]) -> None:
    print(harmless(f"{lead}{_said(edge, labels)}  <- {_source(edge)}"))


def _said(edge: Row, labels: dict[str, str] | None = None) -> str:
    subject, object_ = ((labels or {}).get(edge[f"{end}_id"], edge[f"{end}_name"]) for end in ("subject", "object"))
    return f"{subject} {edge['predicate'].replace('_', ' ')} {object_}"


def _source(row: Row) -> str:
    proposed = f", proposed by {row['proposed_by']}" if row.get("proposed_by") else ""
    return f"{'  '.join(filter(None, [row['citation'], row['locator']]))} [{row['claim_class']}{proposed}]"


def _hops(count: int) -> str:
    return f"{count} hop{'s' * (count != 1)}"
