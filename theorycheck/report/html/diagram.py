"""The dependency graph as boxes and curves, in pixels. A claim stands above those that it uses."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from theorycheck.report.graph import Edge, Graph, Vertex
from theorycheck.report.html.layers import lay_out

_HEIGHT = 52
_PITCH = 88
_MARGIN = 4
_PADDING = 16
# Generous widths of a letter, since the reader's font is unknown.
_NAME_LETTER = 8.6
_LETTER = 6.4


@dataclass(frozen=True)
class PlacedVertex:
    node: Vertex
    x: int
    """Of its centre."""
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
    height = (layout.layers - 1) * _PITCH + _HEIGHT
    return Diagram(list(boxes.values()), curves, round(layout.width) + 2 * _MARGIN, height + 2 * _MARGIN)
