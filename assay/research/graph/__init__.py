"""Questions of the knowledge graph. Every edge in an answer has passed the gate."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from assay.evidence import gate
from assay.model.errors import AssayError
from assay.model.graph import KINDS
from assay.research.graph import walks
from assay.research.graph.names import NODES, find_node
from assay.store.snapshot import Row, Snapshot

_OWN_LISTS = {"citation": "Assay's own lists, not a document", "url": None}


def neighbours(
    snapshot: Snapshot, name: str | None = None, depth: int = 1, kinds: Sequence[str] = (), limit: int | None = None
) -> Row:
    """The `nodes` and `edges` around a name, nearest first, or with no name the whole graph.

    `kinds` and `limit` choose among the neighbours, and the nodes on the way to those come too.
    """
    _check(kinds)
    if name is None:
        return _whole(snapshot, kinds)
    centre, links = find_node(snapshot, name), _links(snapshot)
    reached, hubs = walks.around(links, centre, depth)
    nodes = _nodes(snapshot, reached)
    wanted = [node for node in reached if node != centre and nodes[node]["kind"] in (kinds or KINDS)]
    wanted.sort(key=lambda node: (reached[node].depth, KINDS.index(nodes[node]["kind"]), nodes[node]["name"], node))
    kept = dict.fromkeys([centre, *(node for end in wanted[:limit] for node in walks.way_to(end, reached))])
    edges = cited_edges(snapshot, (link.triple_id for node in kept for link in links[node] if link.node in kept))
    return {
        "as_of": snapshot.as_of,
        "centre": centre,
        "nodes": [nodes[node] | reached[node]._asdict() | {"is_hub": node in hubs} for node in kept],
        "edges": list(edges.values()),
        "hubs": [nodes[hub] for hub in hubs],
        "left_out": len(set(wanted) - set(kept)),
    }


def by_kind(snapshot: Snapshot, name: str, window: slice, kinds: Sequence[str] = ()) -> Row:
    """A node's own neighbours: the `counts` of each kind, and a window on each kind, newest source first.

    Only the edges in the window are read again, so a hub costs no more than any other node.
    """
    _check(kinds)
    centre = find_node(snapshot, name)
    links = snapshot.rows(
        """SELECT triple_id, if(subject_id = $1, object_id, subject_id) AS node FROM gold.triples
           WHERE $1 IN (subject_id, object_id)
           ORDER BY published_at DESC, if(subject_id = $1, object_name, subject_name), triple_id""",
        [centre],
    )
    ways = defaultdict(list)
    for link in links:
        ways[link["node"]].append(link["triple_id"])
    nodes = _nodes(snapshot, [centre, *ways])
    ranked = [nodes[node] for node in ways]
    groups = {kind: found for kind in KINDS if (found := [node for node in ranked if node["kind"] == kind])}
    kept = {node["id"]: node for kind in groups if kind in (kinds or KINDS) for node in groups[kind][window]}
    edges = cited_edges(snapshot, (triple_id for node in kept for triple_id in ways[node]))
    return {
        "centre": nodes[centre],
        "counts": {kind: len(group) for kind, group in groups.items()},
        "nodes": [node | {"edges": [edges[triple_id] for triple_id in ways[node["id"]]]} for node in kept.values()],
    }


def best_connected(snapshot: Snapshot, each: int) -> list[Row]:
    """Of each kind, the nodes with the most edges, and the `total` of that kind."""
    return snapshot.rows(
        f"""SELECT *, count(*) OVER (PARTITION BY kind) AS total FROM {NODES}
            QUALIFY row_number() OVER (PARTITION BY kind ORDER BY degree DESC, name, id) <= $1
            ORDER BY list_position($2, kind), degree DESC, name, id""",
        [each, list(KINDS)],
    )


def paths(snapshot: Snapshot, name: str, other: str, depth: int = 6, limit: int = 3) -> Row:
    """The shortest `paths` between two names, each a list of edges, and the `nodes` and `edges` on them."""
    start, end = find_node(snapshot, name), find_node(snapshot, other)
    found, count = walks.shortest(_links(snapshot), start, end, depth, limit)
    edges = cited_edges(snapshot, (link.triple_id for path in found for link in path))
    return {
        "as_of": snapshot.as_of,
        "from": start,
        "to": end,
        "status": "found" if found else "not_found",
        "within_hops": depth,
        "paths": [[edges[link.triple_id] for link in path] for path in found],
        "nodes": list(_nodes(snapshot, [start, end, *(link.node for path in found for link in path)]).values()),
        "edges": list(edges.values()),
        "left_out": count - len(found),
    }


def cited_edges(snapshot: Snapshot, triple_ids: Iterable[str] | None) -> dict[str, Row]:
    """Those edges, or all, with their citations. Raises Unverified unless they hold."""
    edges = snapshot.rows(
        """FROM gold.triples WHERE $1 IS NULL OR triple_id IN (SELECT unnest(string_split($1, ' ')))
           ORDER BY subject_id, predicate, object_id""",
        [None if triple_ids is None else " ".join(set(triple_ids))],
    )
    # In the order of their pages, which the matcher of quotes then reads once each.
    places = gate.cite(snapshot, sorted({(edge["locator"] or "", edge["quote"] or "") for edge in edges}))
    nodes = _nodes(snapshot, (edge[end] for edge in edges for end in ("subject_id", "object_id")))
    for edge in edges:
        # Sources spell one node in several ways.
        edge |= {f"{end}_name": nodes[edge[f"{end}_id"]]["name"] for end in ("subject", "object")}
        edge |= places[edge["locator"]] if edge["locator"] else _OWN_LISTS
    return {edge["triple_id"]: edge for edge in edges}


def _check(kinds: Sequence[str]) -> None:
    if unknown := set(kinds) - set(KINDS):
        raise AssayError(f"there is no kind {min(unknown)!r}. Choose from {', '.join(KINDS)}")


def _whole(snapshot: Snapshot, kinds: Sequence[str]) -> Row:
    of_kinds = "SELECT triple_id FROM gold.triples WHERE subject_kind IN $1 OR object_kind IN $1"
    wanted = [row["triple_id"] for row in snapshot.rows(of_kinds, [list(kinds)])] if kinds else None
    edges = list(cited_edges(snapshot, wanted).values())
    nodes = _nodes(snapshot, (edge[end] for edge in edges for end in ("subject_id", "object_id")))
    return {"as_of": snapshot.as_of, "nodes": list(nodes.values()), "edges": edges}


def _links(snapshot: Snapshot) -> walks.Links:
    return walks.links(snapshot.con.execute("SELECT triple_id, subject_id, object_id FROM gold.triples").fetchall())


def _nodes(snapshot: Snapshot, ids: Iterable[str]) -> dict[str, Row]:
    query = f"FROM {NODES} WHERE id IN (SELECT unnest(string_split(?, chr(10)))) ORDER BY id"
    return {node["id"]: node for node in snapshot.rows(query, ["\n".join(set(ids))])}
