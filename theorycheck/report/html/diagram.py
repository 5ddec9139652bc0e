"""The dependency graph as boxes and curves, by Sugiyama's method. A claim stands above those that it uses."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from itertools import combinations, pairwise
from statistics import fmean

from theorycheck.report.graph import Edge, Graph, Vertex

_Arrow = tuple[str, str]
# A node, or the place where a long edge crosses a layer.
_Slot = str | tuple[_Arrow, int]
_Neighbours = Mapping[_Slot, Sequence[_Slot]]

_GAP = 14
_SWEEPS = 12

_HEIGHT = 52
_PITCH = 88
_MARGIN = 4
_PADDING = 16
# Generous widths of a letter, since the reader's font is unknown.
_NAME_LETTER = 8.6
_LETTER = 6.4


@dataclass(frozen=True)
class Layering:
    """A place is the x of a centre, and a layer from 0. A route has the x at each layer that it meets."""

    places: dict[str, tuple[float, int]]
    routes: dict[_Arrow, list[float]]
    width: float


def _ranks(nodes: Sequence[str], edges: Sequence[_Arrow]) -> dict[str, int]:
    """Each node lies just under the lowest that points to it. A cycle loses an edge."""
    above = {node: [tail for tail, head in edges if head == node] for node in nodes}
    while True:
        try:
            order = list(TopologicalSorter(above).static_order())
            break
        except CycleError as error:
            tail, head = error.args[1][:2]
            above[head].remove(tail)
    ranks: dict[str, int] = {}
    for node in order:
        ranks[node] = max((ranks[each] + 1 for each in above[node]), default=0)
    return ranks


def _crossings(layers: Sequence[Sequence[_Slot]], below: _Neighbours) -> int:
    index = {slot: k for layer in layers for k, slot in enumerate(layer)}
    ends = ([(index[slot], index[each]) for slot in layer for each in below[slot]] for layer in layers)
    return sum((a - c) * (b - d) < 0 for pairs in ends for (a, b), (c, d) in combinations(pairs, 2))


def _untangled(layers: list[list[_Slot]], above: _Neighbours, below: _Neighbours) -> list[list[_Slot]]:
    """Sort each layer by the mean place of its neighbours, down and up in turn, and keep the best sweep."""
    index = {slot: k / len(layer) for layer in layers for k, slot in enumerate(layer)}
    tried = []
    for sweep in range(_SWEEPS):
        beside, order = (below, layers[::-1]) if sweep % 2 else (above, layers)
        for layer in order:
            pull = {slot: fmean(index[each] for each in beside[slot] or [slot]) for slot in layer}
            layer.sort(key=pull.__getitem__)
            index |= {slot: (k + 0.5) / len(layer) for k, slot in enumerate(layer)}
        tried.append([list(layer) for layer in layers])
    return min(tried, key=lambda each: _crossings(each, below))


def _spread(wanted: Sequence[float], widths: Sequence[float]) -> list[float]:
    """Centres near those wanted, in order and apart: the mean of pushing right and of pushing left."""
    gaps = [(a + b) / 2 + _GAP for a, b in pairwise(widths)]
    right, left = list(wanted), list(wanted)
    for k, gap in enumerate(gaps):
        right[k + 1] = max(right[k + 1], right[k] + gap)
    for k, gap in reversed(list(enumerate(gaps))):
        left[k] = min(left[k], left[k + 1] - gap)
    return [(a + b) / 2 for a, b in zip(left, right, strict=True)]


def lay_out(widths: Mapping[str, float], edges: Sequence[_Arrow]) -> Layering:
    """In layers, with the arrows pointing down. `widths` has every node, and at least one."""
    ranks = _ranks(list(widths), edges)
    chains: dict[_Arrow, list[_Slot]] = {
        (tail, head): [tail, *(((tail, head), k) for k in range(ranks[tail] + 1, ranks[head])), head]
        for tail, head in edges
        if ranks[tail] < ranks[head]
    }
    rank: dict[_Slot, int] = {node: ranks[node] for node in widths}
    rank |= {slot: slot[1] for chain in chains.values() for slot in chain if not isinstance(slot, str)}
    above: dict[_Slot, list[_Slot]] = {slot: [] for slot in rank}
    below: dict[_Slot, list[_Slot]] = {slot: [] for slot in rank}
    for upper, lower in (pair for chain in chains.values() for pair in pairwise(chain)):
        below[upper].append(lower)
        above[lower].append(upper)
    layers = [[slot for slot in rank if rank[slot] == k] for k in range(max(ranks.values()) + 1)]
    layers = _untangled(layers, above, below)

    room = {slot: widths[slot] if isinstance(slot, str) else 0 for slot in rank}
    x = dict.fromkeys(rank, 0.0)
    for layer in [*layers, *layers[::-1]] * _SWEEPS:
        wanted = [fmean(x[each] for each in above[slot] + below[slot] or [slot]) for slot in layer]
        x |= zip(layer, _spread(wanted, [room[slot] for slot in layer]), strict=True)
    left = min(x[slot] - room[slot] / 2 for slot in rank)
    return Layering(
        {node: (x[node] - left, ranks[node]) for node in widths},
        {edge: [x[slot] - left for slot in chain] for edge, chain in chains.items()},
        max(x[slot] + room[slot] / 2 for slot in rank) - left,
    )


@dataclass(frozen=True)
class PlacedVertex:
    node: Vertex
    x: int
    """Of its centre, in pixels."""
    top: int
    width: int
    height: int = _HEIGHT


@dataclass(frozen=True)
class Diagram:
    boxes: list[PlacedVertex]
    curves: list[tuple[Edge, str]]
    """Each with an SVG path, from the claim that is used up to the one that uses it."""
    width: int
    height: int


def _width(node: Vertex) -> int:
    words = (_LETTER * len(each) for each in node.words)
    return round(max(_NAME_LETTER * (len(node.name) + 2), *words)) + _PADDING


def _leaning(box: PlacedVertex, towards: float) -> float:
    """Curves meet a box on the side that they come from, so that their arrows stay apart."""
    offset = towards - box.x
    return box.x + 0.45 * box.width * offset / (abs(offset) + box.width)


def _path(route: Sequence[float], upper: PlacedVertex, lower: PlacedVertex) -> str:
    xs = [_leaning(lower, route[-2]), *route[-2:0:-1], _leaning(upper, route[1])]
    y = lower.top
    parts = [f"M{xs[0]:.0f},{y}"]
    for start, end in pairwise(xs):
        gap_top = y - (_PITCH - _HEIGHT)
        parts.append(f"C{start:.0f},{y - 18} {end:.0f},{gap_top + 24} {end:.0f},{gap_top + 6}")
        y -= _PITCH
        parts.append(f"V{max(y, upper.top + _HEIGHT + 1)}")
    return "".join(parts)


def diagram(graph: Graph) -> Diagram | None:
    if not graph.nodes:
        return None
    widths = {node.id: _width(node) for node in graph.nodes}
    layout = lay_out(widths, [(edge.user, edge.used) for edge in graph.edges])
    boxes = {}
    for node in sorted(graph.nodes, key=lambda each: layout.places[each.id][::-1]):
        x, layer = layout.places[node.id]
        boxes[node.id] = PlacedVertex(node, round(x) + _MARGIN, layer * _PITCH + _MARGIN, widths[node.id])
    curves = [
        (edge, _path([x + _MARGIN for x in route], boxes[edge.user], boxes[edge.used]))
        for edge in graph.edges
        if (route := layout.routes.get((edge.user, edge.used)))
    ]
    height = max(layer for _, layer in layout.places.values()) * _PITCH + _HEIGHT
    return Diagram(list(boxes.values()), curves, round(layout.width) + 2 * _MARGIN, height + 2 * _MARGIN)
