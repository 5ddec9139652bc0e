"""Three-valued truth of a relation, element by element, with both sides at the deciding point."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from theorycheck.runs.following.elementwise import UNKNOWN, scored
from theorycheck.runs.following.fusing import fused
from theorycheck.runs.following.precise import Precise

_SIGNS = {"<": -1, "<=": -1, ">": 1, ">=": 1, "==": -1, "!=": 1}


@dataclass(frozen=True)
class Truth:
    """`score` is at least 0 where the relation holds, `UNKNOWN`, or below that where it is violated.

    Apart from those bounds it is `margin` over the larger side. `margin` is positive on the true side, and a
    margin within `tolerance` of zero is a tie.
    """

    score: Any
    margin: Any
    tolerance: Any
    lhs: Any
    rhs: Any
    time: Any

    @property
    def parts(self) -> list[Any]:
        return list(np.broadcast_arrays(*vars(self).values()))

    def unsettled(self, *, every: bool) -> "Truth":
        """What is known of a quantifier from part of its range: a violation of for-all, a case of exists."""
        return replace(self, score=(np.minimum if every else np.maximum)(self.score, UNKNOWN))


NOT_KNOWN = Truth(UNKNOWN, np.nan, np.nan, np.nan, np.nan, np.nan)


def compare(lhs: Precise, operator: str, rhs: Precise, *, time: Any, estimated: bool) -> Truth:
    """A tie holds. It is unresolved if it is wide, if a side is an estimate, or if the relation is strict."""
    gap = lhs - rhs
    margin = _SIGNS[operator] * (np.abs(gap.high) if operator in ("==", "!=") else gap.high)
    strict = operator in ("<", ">", "!=")
    ties_hold = not (estimated or strict)
    score, margin, tolerance = fused(scored, margin, gap.error, lhs.high, rhs.high, ties_hold, strict)
    return Truth(score, margin, tolerance, lhs.high, rhs.high, time)


def combine(a: Truth, b: Truth, *, every: bool) -> Truth:
    """`a and b` if `every`, else `a or b`."""
    first = a.score <= b.score if every else a.score >= b.score
    # Mostly one of the two decides throughout.
    shape, count = np.shape(first), np.count_nonzero(first)
    if count in (0, math.prod(shape)) and np.shape((deciding := a if count else b).score) == shape:
        return deciding
    return Truth(*(np.where(first, x, y) for x, y in zip(vars(a).values(), vars(b).values(), strict=True)))


def quantify(truth: Truth, axes: tuple[int, ...], *, every: bool) -> Truth:
    for axis in axes:
        parts = list(vars(truth).values())
        shape = np.broadcast(*parts).shape
        score = parts[0] if np.shape(parts[0]) == shape else np.broadcast_to(parts[0], shape)
        index = (np.argmin if every else np.argmax)(score, axis=axis, keepdims=True)
        truth = Truth(*_taken([score, *parts[1:]], index, axis))
    return truth


def _taken(parts: list[Any], index: Any, axis: int) -> Iterator[Any]:
    """`np.take_along_axis` of each part, but without broadcasting them first."""
    places = None if index.size == 1 else list(np.indices(index.shape, sparse=True))
    for part in parts:
        if not isinstance(part, np.ndarray) or not part.ndim or part.shape[axis] == 1:
            yield part
        elif places is None:
            yield part.take(index.reshape(1), axis)
        else:
            places[axis] = index
            yield part[tuple(place if n > 1 else 0 for place, n in zip(places, part.shape, strict=True))]
