"""Three-valued truth of a relation, element by element, with both sides at the deciding point."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from theorycheck.runs.precise import UNIT, Precise

UNKNOWN = -1e-300
"""The score between violated and holds, so that `and` is a minimum and `or` a maximum."""

WIDEST_TIE = 1e-6
"""Relative to the larger side. Beyond it, rounding has eaten the digits that the comparison needs."""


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
    """A tie counts as holding, unless a side is an estimate or the tie is wide: then nothing is resolved."""
    gap = lhs - rhs
    tolerance = gap.error + UNIT * np.abs(gap.high)
    signed = {"<": -1, "<=": -1, ">": 1, ">=": 1}
    if operator in signed:
        margin = signed[operator] * gap.high
    else:
        margin = np.abs(gap.high) * (-1 if operator == "==" else 1)
    size = np.maximum(np.abs(lhs.high), np.abs(rhs.high))
    relative = margin / size
    score = np.where(margin < 0, np.minimum(relative, 2 * UNKNOWN), relative)
    score = np.where(np.abs(margin) <= tolerance, UNKNOWN, score)
    if not estimated and operator != "!=":
        score = np.where((np.abs(margin) <= tolerance) & (tolerance <= WIDEST_TIE * size), 0.0, score)
    if operator in ("<", ">", "!="):
        score = np.where((margin == 0) & (tolerance == 0), 2 * UNKNOWN, score)
    score = np.where(np.isfinite(margin) & np.isfinite(tolerance), score, UNKNOWN)
    return Truth(score, margin, tolerance, lhs.high, rhs.high, time)


def combine(a: Truth, b: Truth, *, every: bool) -> Truth:
    """`a and b` if `every`, else `a or b`."""
    first = a.score <= b.score if every else a.score >= b.score
    return Truth(*(np.where(first, x, y) for x, y in zip(vars(a).values(), vars(b).values(), strict=True)))


def quantify(truth: Truth, axes: tuple[int, ...], *, every: bool) -> Truth:
    for axis in axes:
        parts = truth.parts
        index = (np.argmin if every else np.argmax)(parts[0], axis=axis, keepdims=True)
        truth = Truth(*(np.take_along_axis(part, index, axis) for part in parts))
    return truth
