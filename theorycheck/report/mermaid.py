"""The dependency graph in Mermaid."""

import re
from collections.abc import Collection

from theorycheck.report.graph import Graph, Status, Vertex

# The text's colour is set too, or a dark theme would make it light on these fills.
_COLOURS: dict[Status, tuple[str, str]] = {
    "false": ("red", "fill:#f8c4c0,stroke:#b3261e"),
    "unproved": ("orange", "fill:#fddcab,stroke:#a85400"),
    "undecided": ("grey", "fill:#e4e4e7,stroke:#5f6368"),
    "repaired": ("blue", "fill:#cfe3fb,stroke:#1a5fb4"),
    "passes": ("green", "fill:#cdeccd,stroke:#26712c"),
    "absent": ("white", "fill:#ffffff,stroke:#5f6368,stroke-dasharray:4"),
}


def colour(status: Status) -> str:
    return _COLOURS[status][0]


def _text(text: str) -> str:
    """Mermaid reads HTML, Markdown and maths in a label, so other punctuation goes by its code."""
    return re.sub(r"[^\w .,()]|_", lambda match: f"#{ord(match[0])};", " ".join(text.split()))


def _label(node: Vertex, *, titled: bool) -> str:
    lines = [node.name, *[node.title] * titled, *node.words]
    return "<br>".join(_text(line) for line in lines if line.strip())


def flowchart(graph: Graph, titled: Collection[str]) -> str:
    """What is used stands below its user. The claims in `titled` show their titles."""
    keys = {node.id: f"n{number}" for number, node in enumerate(graph.nodes)}
    used = dict.fromkeys(node.status for node in graph.nodes)
    lines = [
        *(f'{keys[n.id]}["{_label(n, titled=n.id in titled)}"]:::is_{n.status}' for n in graph.nodes),
        *(f"{keys[edge.used]} {'==>' if edge.failing else '-->'} {keys[edge.user]}" for edge in graph.edges),
        *(f"classDef is_{status} {_COLOURS[status][1]},color:#111111" for status in used),
    ]
    return "\n  ".join(["flowchart BT", *lines])
