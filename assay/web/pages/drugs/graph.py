"""A node's neighbourhood, and its paths to another."""

from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from fastapi import APIRouter, Response

from assay.research import graph as research
from assay.research.graph.names import label
from assay.store.snapshot import Row, Snapshot
from assay.web.pages.forms import answered
from assay.web.parameters import Page
from assay.web.templating import TEMPLATES
from assay.web.visits import Visiting

router = APIRouter()
TEMPLATES.filters["node_label"] = label
_OF_EACH_KIND, _OF_ONE_KIND, _STARTS, _PATHS = 10, 40, 6, 5


class Group(NamedTuple):
    kind: str
    nodes: list[Row]
    left_out: int = 0


@router.get("/graph")
def graph(visit: Visiting, name: str = "", to: str = "", kind: str = "", page: Page = 1) -> Response:
    name, to = name.strip(), to.strip()
    if not name:
        name, to = to, ""

    def answer() -> dict[str, Any]:
        if not name:
            return {"starts": research.best_connected(visit.snapshot, _STARTS)}
        return _paths(visit.snapshot, name, to) if to else _neighbourhood(visit.snapshot, name, kind, page)

    template = "drugs/paths.html" if to else "drugs/neighbours.html" if name else "drugs/graph.html"
    return answered(visit, template, answer, name=name, to=to, kind=kind)


def _neighbourhood(snapshot: Snapshot, name: str, kind: str, page: int) -> dict[str, Any]:
    window = slice((page - 1) * _OF_ONE_KIND, page * _OF_ONE_KIND) if kind else slice(_OF_EACH_KIND)
    found = research.by_kind(snapshot, name, window, [kind] if kind else [])
    nodes, counts = found["nodes"], found["counts"]
    if kind:
        half = (len(nodes) + 1) // 2
        groups = [Group(kind, part) for part in (nodes[:half], nodes[half:]) if part]
    else:
        kinds = {each: list(its) for each, its in groupby(nodes, itemgetter("kind"))}
        groups = [Group(each, its, counts[each] - len(its)) for each, its in kinds.items()]
    return found | {"sides": _sides(groups), "page": page, "has_more": counts.get(kind, 0) > window.stop}


def _sides(groups: list[Group]) -> tuple[list[Group], list[Group]]:
    """Left and right of the centre, about equally tall."""
    sides: tuple[list[Group], list[Group]] = ([], [])
    for group in sorted(groups, key=lambda group: -len(group.nodes)):
        min(sides, key=lambda side: sum(len(each.nodes) + 1 for each in side)).append(group)
    return sides


def _paths(snapshot: Snapshot, name: str, to: str) -> dict[str, Any]:
    found = research.paths(snapshot, name, to, limit=_PATHS)
    nodes = {node["id"]: node for node in found["nodes"]}

    def stops(path: list[Row]) -> list[Row]:
        """A path follows an edge either way."""
        ids = [found["from"]]
        for edge in path:
            ids.append(edge["object_id" if edge["subject_id"] == ids[-1] else "subject_id"])
        return [nodes[each] for each in ids]

    return {
        "centre": nodes[found["from"]],
        "end": nodes[found["to"]],
        "paths": [(stops(path), path) for path in found["paths"]],
        "within_hops": found["within_hops"],
        "left_out": found["left_out"],
    }
