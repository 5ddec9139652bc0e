"""Real numbers held as an exact rational plus a ball."""

from dataclasses import dataclass, field

from flint import arb, fmpq


class Undefined(Exception):
    """An expression has no value at the point. The message says why."""


class Unsettled(Exception):
    """A sign or a rounding that is needed is not known at this precision."""


@dataclass(frozen=True)
class Value:
    """The parts are kept apart so that ties are exact, and 1 - exp(-1e9) is still less than 1."""

    rational: fmpq = field(default_factory=fmpq)
    rest: arb = field(default_factory=arb)

    @property
    def is_exact(self) -> bool:
        return bool(self.rest.is_zero())

    @property
    def is_integer(self) -> bool:
        return self.is_exact and self.rational.q == 1

    @property
    def ball(self) -> arb:
        return arb(self.rational) + self.rest

    def __add__(self, other: "Value") -> "Value":
        return Value(self.rational + other.rational, self.rest + other.rest)

    def __sub__(self, other: "Value") -> "Value":
        return Value(self.rational - other.rational, self.rest - other.rest)

    def __mul__(self, other: "Value") -> "Value":
        return Value(self.rational * other.rational, self.rest * other.ball + other.rest * self.rational)

    def sign(self) -> int:
        ball = self.ball
        if ball > 0 or ball < 0:
            return 1 if ball > 0 else -1
        if ball.is_zero():
            return 0
        raise Unsettled


ZERO, ONE = Value(), Value(fmpq(1))
