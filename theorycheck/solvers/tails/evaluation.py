"""The value at an exact point of an expression that holds tail probabilities."""

from collections.abc import Mapping
from functools import reduce
from typing import Any

import sympy
from flint import arb, fmpq

from theorycheck.errors import InputError
from theorycheck.solvers.inequalities.witness import sign_at
from theorycheck.solvers.tails.distributions import binomial_tail, chi_square_tail, gaussian_tail
from theorycheck.solvers.tails.values import ONE, ZERO, Undefined, Unsettled, Value
from theorycheck.terms.exact import Decimal
from theorycheck.terms.tails import BinomialLowerTail, BinomialTail, GaussianTail, Tail

_EXACT_BITS = 100_000
_ROUNDED_SIZE = 2**4096
_SMOOTH = {sympy.exp: arb.exp, sympy.erf: arb.erf, sympy.erfc: arb.erfc}


class Evaluation:
    """Values at one point, at the working precision."""

    def __init__(self, point: Mapping[sympy.Symbol, sympy.Expr]) -> None:
        self._point = point
        self._values: dict[sympy.Basic, Value] = {}

    def of(self, node: Any) -> Value:
        if node not in self._values:
            self._values[node] = self._evaluate(node)
        return self._values[node]

    def compare(self, left: sympy.Expr, right: sympy.Expr) -> int:
        """The sign of left - right."""
        try:
            return (self.of(left) - self.of(right)).sign()
        except Unsettled:
            # Balls cannot show a tie such as log(8)/log(2) = 3; exact algebra often can.
            difference = sympy.Add(left, sympy.Mul(-1, right, evaluate=False), evaluate=False)
            sign = sign_at(difference, self._point)
            if sign is None:
                raise
            return sign

    def _evaluate(self, node: Any) -> Value:
        if isinstance(node, Decimal):
            return self.of(node.value)
        if isinstance(node, sympy.Rational):
            return Value(fmpq(int(node.p), int(node.q)))
        if isinstance(node, sympy.Symbol):
            return self.of(self._point[node])
        if node is sympy.pi or node is sympy.E:
            return Value(rest=arb.pi() if node is sympy.pi else arb(1).exp())
        if isinstance(node, Tail):
            return self._tail(node)
        if node.func in (sympy.Add, sympy.Mul):
            return reduce(Value.__add__ if node.is_Add else Value.__mul__, map(self.of, node.args))
        if node.func is sympy.Pow:
            return self._power(node)
        if node.func is sympy.log:
            return self._log(*node.args)
        if node.func in _SMOOTH:
            return Value(rest=_SMOOTH[node.func](self.of(node.args[0]).ball))
        if node.func in (sympy.floor, sympy.ceiling):
            return Value(fmpq(self._rounded(node.args[0], up=node.func is sympy.ceiling)))
        if node.func is sympy.Abs:
            inner = self.of(node.args[0])
            return _larger(inner, ZERO - inner)
        if node.func is sympy.Max:
            return reduce(_larger, map(self.of, node.args))
        if node.func is sympy.Min:
            return ZERO - reduce(_larger, (ZERO - self.of(argument) for argument in node.args))
        raise InputError(f"{node} cannot be evaluated in a relation between probabilities")

    def _sign(self, node: sympy.Expr) -> int:
        return self.compare(node, sympy.S.Zero)

    def _log(self, argument: sympy.Expr, base: sympy.Expr = sympy.E) -> Value:
        if self._sign(argument) <= 0 or self._sign(base) <= 0 or self.compare(base, sympy.S.One) == 0:
            raise Undefined(f"the log of {argument} is not defined")
        return Value(rest=logarithm(self.of(argument)) / logarithm(self.of(base)))

    def _power(self, node: sympy.Pow) -> Value:
        base, exponent = self.of(node.base), self.of(node.exp)
        sign, times = self._sign(node.base), exponent.rational
        if sign == 0 and self._sign(node.exp) >= 0:
            return ZERO if self._sign(node.exp) else ONE
        if sign == 0 or (sign < 0 and not exponent.is_integer):
            raise Undefined(f"{node} is not defined")
        bits = base.rational.height_bits()
        if base.is_exact and exponent.is_exact and max(abs(times.p) * bits, times.q) <= _EXACT_BITS:
            top, bottom = base.rational.p, base.rational.q
            root = base.rational if times.q == 1 else fmpq(top.root(int(times.q)), bottom.root(int(times.q)))
            if root ** int(times.q) == base.rational:
                return Value(root ** int(times.p))
        if exponent.is_integer:
            return Value(rest=base.ball ** int(times.p))
        return Value(rest=(exponent.ball * logarithm(base)).exp())

    def _rounded(self, node: sympy.Expr, *, up: bool) -> int:
        value = self.of(node)
        if value.is_exact:
            return int(value.rational.ceil() if up else value.rational.floor())
        if not (value.ball.rad() < 0.25 and abs(value.ball) < _ROUNDED_SIZE):
            raise Unsettled
        # With a radius this small, the value is less than 1 from the integer nearest to the midpoint.
        nearest = int((value.ball.mid() + 0.5).mid().floor().unique_fmpz())
        side = self.compare(node, sympy.Integer(nearest))
        return nearest + (max(side, 0) if up else min(side, 0))

    def _tail(self, node: Tail) -> Value:
        if isinstance(node, GaussianTail):
            return gaussian_tail(self.of(node.args[0]))
        if isinstance(node, BinomialTail | BinomialLowerTail):
            trials, chance, threshold = node.args
            n = self._rounded(trials, up=False)
            if n < 0 or n != self._rounded(trials, up=True):
                raise Undefined(f"the number of trials, {trials}, is not a whole number")
            if self._sign(chance) < 0 or self.compare(chance, sympy.S.One) > 0:
                raise Undefined(f"{chance} is not a probability")
            k = self._rounded(threshold, up=node.upper)
            upper = binomial_tail(n, self.of(chance), k if node.upper else k + 1)
        else:
            freedom, threshold = node.args
            if self._sign(freedom) <= 0:
                raise Undefined(f"the degrees of freedom, {freedom}, are not positive")
            upper = chi_square_tail(self.of(freedom), self.of(threshold))
        return upper if node.upper else ONE - upper


def logarithm(value: Value) -> arb:
    """The log of a positive value, accurate for one just beside 1 too."""
    excess = (value - ONE).ball
    return excess.log1p() if abs(excess) < 0.5 else value.ball.log()


def _larger(first: Value, second: Value) -> Value:
    try:
        return first if (first - second).sign() >= 0 else second
    except Unsettled:
        return Value(rest=first.ball.max(second.ball))
