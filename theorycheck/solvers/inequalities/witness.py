"""Whether a relation holds at a point, in exact or ball arithmetic.

Every counterexample passes through here. The module reads the sympy tree as it was written and imports
nothing from the solver, so that a fault in the search cannot confirm itself.
"""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import sympy
from flint import arb, ctx, fmpq

from theorycheck.terms.exact import Decimal

_PRECISIONS = (128, 1024, 8192)
_MAX_BITS = 200_000
_MAX_EXPANDED_TERMS = 2_000
_TRUE_SIGNS = {"<": {-1}, "<=": {-1, 0}, "==": {0}, "!=": {-1, 1}, ">=": {0, 1}, ">": {1}}
_SMOOTH = {
    sympy.exp: arb.exp,
    sympy.erf: arb.erf,
    sympy.erfc: arb.erfc,
    sympy.tanh: arb.tanh,
    sympy.cosh: arb.cosh,
    sympy.sinh: arb.sinh,
}


class _NoValue(Exception):
    """The expression is undefined here, or is not one that this module reads."""


class _Unsettled(Exception):
    """A sign that is needed is not known at this precision."""


def truth_at(relation: Any, point: Mapping[sympy.Symbol, Any]) -> bool | None:
    """The truth of `relation` at exact values. None if it is undefined there, or too close to call."""
    if relation is sympy.true or relation is sympy.false or isinstance(relation, bool):
        return bool(relation)
    if isinstance(relation, sympy.Not):
        inner = truth_at(relation.args[0], point)
        return None if inner is None else not inner
    if isinstance(relation, sympy.And | sympy.Or):
        deciding = isinstance(relation, sympy.Or)
        truths = [truth_at(part, point) for part in relation.args]
        return deciding if deciding in truths else None if None in truths else not deciding
    if not isinstance(relation, sympy.Rel):
        return None
    negated = sympy.Mul(-1, relation.rhs, evaluate=False)
    sign = sign_at(sympy.Add(relation.lhs, negated, evaluate=False), point)
    return None if sign is None else sign in _TRUE_SIGNS[relation.rel_op]


def sign_at(expression: sympy.Expr, point: Mapping[sympy.Symbol, Any]) -> int | None:
    """The sign of `expression` as -1, 0 or 1. None if it is undefined, or too close to call."""
    saved = ctx.prec
    try:
        for bits in _PRECISIONS:
            ctx.prec = bits
            try:
                return _Evaluation(point).sign(expression)
            except _Unsettled:
                continue
    except _NoValue:
        pass
    finally:
        ctx.prec = saved
    return None


def undefined_at(relation: Any, point: Mapping[sympy.Symbol, Any]) -> bool:
    """Whether `relation` has no truth at exact values for want of a value, rather than of precision."""
    if truth_at(relation, point) is not None:
        return False
    saved, ctx.prec = ctx.prec, _PRECISIONS[-1]
    try:
        for side in (side for part in relation.atoms(sympy.Rel) for side in part.args):
            with suppress(_Unsettled):
                _Evaluation(point).ball(side)
    except _NoValue:
        return True
    finally:
        ctx.prec = saved
    return False


def value_at(expression: sympy.Expr, point: Mapping[sympy.Symbol, Any], digits: int = 6) -> str | None:
    """The value of `expression` as a decimal of at most `digits` digits, for a reader to compare."""
    if sign_at(expression, point) == 0:
        return "0"
    saved, ctx.prec = ctx.prec, _PRECISIONS[1]
    try:
        ball = _Evaluation(point).ball(expression)
        if ball.rel_accuracy_bits() < 4 * digits:
            return None
        mantissa, mark, exponent = ball.str(digits, radius=False).partition("e")
    except (_NoValue, _Unsettled):
        return None
    finally:
        ctx.prec = saved
    return (mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa) + mark + exponent


class _Evaluation:
    """Balls come first and check every domain, so sympy simplifies only numbers known to be real."""

    def __init__(self, point: Mapping[sympy.Symbol, Any]) -> None:
        self._point = {symbol: sympy.sympify(value, strict=True) for symbol, value in point.items()}
        self._balls: dict[sympy.Basic, arb] = {}

    def sign(self, node: sympy.Expr) -> int:
        ball = self.ball(node)
        if ball > 0 or ball < 0:
            return 1 if ball > 0 else -1
        if ball.is_zero():
            return 0
        number = _simplified(self._exact(node))
        if number.is_Rational:
            return (number.p > 0) - (number.p < 0)
        ball = self.ball(number)
        if ball > 0 or ball < 0:
            return 1 if ball > 0 else -1
        raise _Unsettled

    def ball(self, node: sympy.Expr) -> arb:
        if node not in self._balls:
            self._balls[node] = self._enclose(node)
        return self._balls[node]

    def _enclose(self, node: sympy.Expr) -> arb:
        if isinstance(node, Decimal):
            return self.ball(node.value)
        if isinstance(node, sympy.Rational):
            return arb(fmpq(int(node.p), int(node.q)))
        if isinstance(node, sympy.Symbol):
            if node not in self._point or self._point[node].free_symbols:
                raise _NoValue
            return self.ball(self._point[node])
        if node is sympy.pi or node is sympy.E:
            return arb.pi() if node is sympy.pi else arb(1).exp()
        if node.func is sympy.Pow:
            return self._power(*node.args)
        if node.func is sympy.log:
            return self._log(*node.args)
        if node.func in _SMOOTH:
            return _SMOOTH[node.func](self.ball(node.args[0]))
        if node.func is sympy.Abs:
            return abs(self.ball(node.args[0]))
        fold = {sympy.Add: arb.__add__, sympy.Mul: arb.__mul__, sympy.Max: arb.max, sympy.Min: arb.min}
        if node.func not in fold:
            raise _NoValue
        result, *others = (self.ball(argument) for argument in node.args)
        for other in others:
            result = fold[node.func](result, other)
        return result

    def _log(self, argument: sympy.Expr, base: sympy.Expr = sympy.E) -> arb:
        if self.sign(argument) <= 0 or self.sign(base) <= 0 or self.sign(_minus(base, sympy.S.One)) == 0:
            raise _NoValue
        return self.ball(argument).log() / self.ball(base).log()

    def _power(self, base: sympy.Expr, exponent: sympy.Expr) -> arb:
        ball, times = self.ball(base), self.ball(exponent)
        if not (exponent.is_Integer and exponent >= 0):
            sign = self.sign(base)
            if sign > 0:
                return ball**times
            if sign == 0 and self.sign(exponent) > 0:
                return arb(0)
            exponent = _simplified(self._exact(exponent))
            if sign == 0 or not exponent.is_Integer:
                raise _NoValue
        if 0 in ball and exponent > 0:
            return arb(0, (abs(ball).upper() ** int(exponent)).upper())
        return ball ** int(exponent)

    def _exact(self, node: sympy.Expr) -> sympy.Expr:
        if isinstance(node, Decimal):
            return node.value
        if isinstance(node, sympy.Symbol):
            return self._exact(self._point[node])
        if not node.args:
            return node
        if node.func is sympy.Abs:
            return self.sign(node.args[0]) * self._exact(node.args[0])
        if node.func in (sympy.Max, sympy.Min):
            best, *others = node.args
            for other in others:
                if self.sign(_minus(other, best)) == (1 if node.func is sympy.Max else -1):
                    best = other
            return self._exact(best)
        arguments = [self._exact(argument) for argument in node.args]
        if node.func is sympy.Pow:
            return self._exact_power(*arguments)
        if node.func is sympy.log:
            return self._exact_log(arguments[0]) / self._exact_log((*arguments, sympy.E)[1])
        if node.func is sympy.erfc:
            return 1 - sympy.erf(_simplified(arguments[0]))
        if node.func is sympy.erf:
            return sympy.erf(_simplified(arguments[0]))
        if node.func in _SMOOTH:
            up = self._exact_power(sympy.E, arguments[0])
            sinh, cosh = (up - 1 / up) / 2, (up + 1 / up) / 2
            return {sympy.exp: up, sympy.sinh: sinh, sympy.cosh: cosh, sympy.tanh: sinh / cosh}[node.func]
        return node.func(*arguments)

    def _exact_power(self, base: sympy.Expr, exponent: sympy.Expr) -> sympy.Expr:
        base, exponent = _simplified(base), _simplified(exponent)
        if base == 0 or base == 1:
            return base if exponent != 0 else sympy.S.One
        if base is sympy.E and exponent.is_Rational:
            return sympy.exp(exponent)
        # Sympy works out powers of rationals in full, and factors the numbers under a root.
        reach = max((max(abs(r.p), r.q) for r in exponent.atoms(sympy.Rational)), default=1)
        numbers = (base * sympy.Dummy()).atoms(sympy.Rational) | exponent.atoms(sympy.Rational)
        if exponent.is_Rational:
            numbers = base.atoms(sympy.Rational)
        bits = max((max(abs(r.p), r.q).bit_length() for r in numbers), default=1)
        if reach * bits > _MAX_BITS or (bits > 1_000 and not exponent.is_Integer):
            raise _Unsettled
        if exponent.is_Rational:
            return base**exponent
        return sympy.exp(_expanded(exponent * self._exact_log(base)))

    def _exact_log(self, number: sympy.Expr) -> sympy.Expr:
        """The log of a positive number, split over its factors so that equal logs look alike."""
        number = _simplified(number)
        if number.is_Rational:
            if max(number.p, number.q).bit_length() > 4_000:
                raise _Unsettled
            primes = sympy.factorrat(number, limit=1_000)
            return sympy.Add(*(times * sympy.log(prime) for prime, times in primes.items()))
        top, bottom = sympy.fraction(sympy.together(number))
        total = sympy.S.Zero
        for side, direction in ((top, 1), (bottom, -1)):
            for factor in sympy.Mul.make_args(side):
                base, exponent = factor.as_base_exp()
                base *= self.sign(base)
                total += (
                    direction * exponent * (self._exact_log(base) if base.is_Rational else sympy.log(base))
                )
        return total


def _minus(left: sympy.Expr, right: sympy.Expr) -> sympy.Expr:
    return sympy.Add(left, sympy.Mul(-1, right, evaluate=False), evaluate=False)


def _simplified(number: sympy.Expr) -> sympy.Expr:
    if number.is_Atom:
        return number
    top, bottom = (_expanded(side) for side in number.as_numer_denom())
    if top == 0 or bottom.is_Rational:
        return top / bottom if top != 0 else top
    # A quotient that is rational shows as a fixed ratio between the terms of its two sides.
    above, below = top.as_coefficients_dict(), bottom.as_coefficients_dict()
    if above.keys() == below.keys() and len(ratios := {above[key] / below[key] for key in above}) == 1:
        return ratios.pop()
    return number


def _expanded(number: sympy.Expr) -> sympy.Expr:
    return sympy.expand(number, log=False) if _terms_in(number) <= _MAX_EXPANDED_TERMS else number


def _terms_in(number: sympy.Expr) -> int:
    """An upper bound on the work of expanding, capped so that it stays cheap to find."""
    counts = [_terms_in(argument) for argument in number.args]
    if number.is_Add:
        return sum(counts)
    if number.is_Pow and number.exp.is_Rational and counts[0] > 1:
        times = abs(number.exp.p) // number.exp.q + 1
        large = max(times, counts[0]) > _MAX_EXPANDED_TERMS
        return _MAX_EXPANDED_TERMS + 1 if large else int(sympy.binomial(counts[0] + times - 1, times))
    if number.is_Mul:
        return min(sympy.prod(counts), _MAX_EXPANDED_TERMS + 1)
    return 1 if max(counts, default=1) <= _MAX_EXPANDED_TERMS else _MAX_EXPANDED_TERMS + 1
