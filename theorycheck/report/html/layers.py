"""A directed graph laid out in layers, with its arrows pointing down (Sugiyama's method)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from itertools import combinations, pairwise
from statistics import fmean

Edge = tuple[str, str]
# A node, or the place where a long edge crosses a layer.
_Slot = str | tuple[Edge, int]
_Neighbours = Mapping[_Slot, Sequence[_Slot]]

_GAP = 14
_SWEEPS = 12


@dataclass(frozen=True)
class Layering:
    """A place is the x of a centre, and a layer from 0. A route has the x at each layer that it meets."""

    places: dict[str, tuple[float, int]]
    routes: dict[Edge, list[float]]
    width: float
    layers: int


def _ranks(nodes: Sequence[str], edges: Sequence[Edge]) -> dict[str, int]:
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


def lay_out(widths: Mapping[str, float], edges: Sequence[Edge]) -> Layering:
    """`widths` has every node, and at least one."""
    ranks = _ranks(list(widths), edges)
    chains: dict[Edge, list[_Slot]] = {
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
        len(layers),
    )
