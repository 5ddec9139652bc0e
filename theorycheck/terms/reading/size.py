"""Estimate how large an expression would be if it were computed, without computing it."""

import math
from dataclasses import dataclass
from typing import Any

import sympy
from sympy import Expr

from theorycheck.terms.exact import Decimal
from theorycheck.terms.reading import limits


@dataclass(frozen=True)
class _Size:
    digits: float
    degree: float


class TooLargeError(Exception):
    """Its message says which limit was passed."""


class Scale:
    """Weighs the parts of one statement, each once, from the inside out."""

    def __init__(self) -> None:
        self._sizes: dict[Expr, _Size] = {}
        self._balls: dict[Expr, Any] = {}

    def weigh(self, expression: Expr) -> _Size:
        if expression not in self._sizes:
            size = self._estimate(expression)
            if size.digits > limits.DIGITS:
                raise TooLargeError(f"this number would have more than {limits.DIGITS:,} digits")
            if size.degree > limits.DEGREE:
                raise TooLargeError(f"this has a degree above {limits.DEGREE:,}")
            self._sizes[expression] = size
        return self._sizes[expression]

    def _estimate(self, expression: Expr) -> _Size:
        if isinstance(expression, Decimal):
            return self._estimate(expression.value)
        if expression.is_Rational:
            return _Size(math.log10(max(abs(expression.p), expression.q)), 0)
        if expression.is_Atom:
            return _Size(0, 1) if expression.is_Symbol else _Size(0.5, 0)
        parts = [self.weigh(argument) for argument in expression.args]
        digits, degree = sum(part.digits for part in parts), max(part.degree for part in parts)
        if expression.is_Pow:
            times = self._magnitude(expression.exp)
            return _Size(parts[0].digits * times, parts[0].degree * times)
        if expression.is_Mul:
            return _Size(digits, sum(part.degree for part in parts))
        if expression.is_Add:
            return _Size(digits + math.log10(len(parts)), degree)
        if isinstance(expression, sympy.exp | sympy.sinh | sympy.cosh):
            argument = self._magnitude(expression.args[0])
            if argument > limits.EXP_ARGUMENT:
                raise TooLargeError(f"this exponential has an argument above {limits.EXP_ARGUMENT:g}")
            # exp(k log 2) is the integer 2^k, and sympy would compute it.
            return _Size(max(digits, argument / math.log(10) if expression.has(sympy.log) else 0), degree)
        return _Size(digits, degree)

    def _magnitude(self, exponent: Expr) -> float:
        """An upper bound on |exponent|, with the variables near 1 so that 9^9 + x - x hides nothing."""
        if exponent.is_Atom and not exponent.is_Rational and not isinstance(exponent, Decimal):
            return 1 if exponent.is_Symbol else float(exponent)
        from flint import ctx

        precision, ctx.prec = ctx.prec, 256
        try:
            ball = self._ball(exponent)
        finally:
            ctx.prec = precision
        if ball.is_finite():
            return min(float(ball.abs_upper()), 1e300)
        if exponent.free_symbols:
            return 1
        raise TooLargeError("this exponent is undefined, or too large to bound")

    def _ball(self, expression: Expr) -> Any:
        if expression not in self._balls:
            self._balls[expression] = self._enclose(expression)
        return self._balls[expression]

    def _enclose(self, expression: Expr) -> Any:
        from flint import arb

        if isinstance(expression, Decimal):
            return self._enclose(expression.value)
        if expression.is_Rational:
            return arb(expression.p) / expression.q
        if expression.is_Atom:
            return arb(17 / 16 if expression.is_Symbol else float(expression))
        first, *rest = (self._ball(argument) for argument in expression.args)
        if expression.is_Add:
            return sum(rest, first)
        if expression.is_Mul:
            return math.prod(rest, start=first)
        if expression.is_Pow:
            return first ** rest[0]
        if isinstance(expression, sympy.Max | sympy.Min):
            for other in rest:
                first = first.max(other) if isinstance(expression, sympy.Max) else first.min(other)
            return first
        return abs(first) if isinstance(expression, sympy.Abs) else getattr(first, expression.func.__name__)()
