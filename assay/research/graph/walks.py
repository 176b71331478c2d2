"""Breadth-first walks, which follow an edge either way and visit each node once."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

HUB = 50
"""A node with more edges than this joins too much to say anything, so a neighbourhood stops at it."""


class Link(NamedTuple):
    triple_id: str
    node: str


class Reached(NamedTuple):
    depth: int
    via: str | None


Links = Mapping[str, list[Link]]
Path = tuple[Link, ...]


def links(edges: Iterable[tuple[str, str, str]]) -> Links:
    found = defaultdict(list)
    for triple_id, subject, object_ in edges:
        found[subject].append(Link(triple_id, object_))
        found[object_].append(Link(triple_id, subject))
    return found


def around(links: Links, centre: str, depth: int) -> tuple[dict[str, Reached], list[str]]:
    """Each node within some hops of the centre, and the hubs that were not followed."""
    reached, hubs, layer = {centre: Reached(0, None)}, [], [centre]
    while layer and (hops := reached[layer[0]].depth + 1) <= depth:
        following: list[str] = []
        for node in sorted(layer, key=lambda node: (len(links[node]), node)):
            if node != centre and len(links[node]) > HUB:
                hubs.append(node)
                continue
            new = {link.node: Reached(hops, node) for link in links[node] if link.node not in reached}
            reached |= new
            following += new
        layer = following
    return reached, hubs


def way_to(node: str, reached: Mapping[str, Reached]) -> list[str]:
    way = [node]
    while via := reached[way[-1]].via:
        way.append(via)
    return way[::-1]


def shortest(links: Links, start: str, end: str, depth: int, limit: int) -> tuple[list[Path], int]:
    """The shortest paths through the least connected nodes, and how many there are of that length.

    Each node keeps only its best few, so the paths through a hub are counted and never listed.
    """
    layer: dict[str, list[tuple[int, Path]]] = {start: [(1, ())]}
    counts = {start: 1}
    for _ in range(depth):
        if end in layer or not layer:
            break
        offers: defaultdict[str, list[tuple[int, Path]]] = defaultdict(list)
        for node, best in layer.items():
            for link in links[node]:
                if link.node in offers or link.node not in counts:
                    offers[link.node] += ((cost * len(links[node]), (*path, link)) for cost, path in best)
                    counts[link.node] = counts.get(link.node, 0) + counts[node]
        layer = {node: heapq.nsmallest(limit, offered) for node, offered in offers.items()}
    return [path for _, path in layer.get(end, [])], counts.get(end, 0)
