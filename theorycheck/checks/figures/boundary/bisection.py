"""Where a run's outcome crosses a level, as one parameter moves."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from theorycheck.checks.check import Asking

Reaches = Callable[[Fraction], Asking[bool]]
"""Whether a run with this value of the parameter reaches the level."""


class NotFound(Exception):
    """The search has no answer, for the reason given."""


@dataclass(frozen=True)
class Bisection:
    """A search in the logarithm, from an end that should be `short` of the level to one that should reach it.

    It takes the outcome to cross the level once.
    """

    short: Fraction
    reaching: Fraction
    halvings: int

    @property
    def width(self) -> float:
        """Of the last bracket, in the logarithm. The brackets cover the range with one to spare."""
        return math.log(self.reaching / self.short) / ((1 << self.halvings) - 1)

    def _value(self, place: float) -> Fraction:
        return Fraction(f"{float(self.short) * math.exp(place * self.width):.6g}")

    def search(self, reaches: Reaches, shift: float) -> Asking[float]:
        """The middle of the last bracket, with every bracket moved back by `shift` of its width.

        With `shift` uniform on [0, 1) the rounding has mean zero and differs between seeds, so an interval
        over seeds covers it. Fixed brackets would give every seed the same error, and no spread to show it.
        """
        low, high = 0, 1 << self.halvings
        for _ in range(self.halvings):
            middle = (low + high) // 2
            low, high = (low, middle) if (yield from reaches(self._value(middle - shift))) else (middle, high)
        # An end is run only if no other run has shown the crossing to be on this side of it.
        if low == 0 and (yield from reaches(self.short)):
            raise NotFound("reached the level over the whole range")
        if high == 1 << self.halvings and not (yield from reaches(self.reaching)):
            raise NotFound("reached the level nowhere in the range")
        return float(self._value(low + 0.5 - shift))
