"""A proof as a tree of sentences."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

_MAX_LINES = 80


@dataclass(frozen=True, eq=False)
class ProofTree:
    text: str
    parts: tuple["ProofTree", ...] = ()
    method: str = ""
    """What the summary calls this move; empty for one that is routine."""
    later: Callable[[], tuple["ProofTree", ...]] | None = None
    """More parts, which cost work and are made only if this proof is printed."""


def lines(proofs: list[ProofTree]) -> list[str]:
    found = list(_indented(proofs, 0, set()))
    if len(found) > _MAX_LINES:
        return [*found[:_MAX_LINES], f"... and {len(found) - _MAX_LINES} more lines."]
    return found


def methods(proofs: list[ProofTree] | tuple[ProofTree, ...]) -> list[str]:
    found = (name for proof in proofs for name in (proof.method, *methods(proof.parts)))
    return [name for name in dict.fromkeys(found) if name]


def _indented(
    proofs: list[ProofTree] | tuple[ProofTree, ...], depth: int, seen: set[ProofTree]
) -> Iterator[str]:
    for proof in proofs:
        if not proof.text:
            yield from _indented(proof.parts, depth, seen)
        elif proof in seen and (proof.parts or proof.later):
            yield "  " * depth + proof.text + " (As above.)"
        else:
            seen.add(proof)
            yield "  " * depth + proof.text
            yield from _indented(proof.parts + (proof.later() if proof.later else ()), depth + 1, seen)
