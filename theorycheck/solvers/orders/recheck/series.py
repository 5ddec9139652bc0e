"""Asymptotic expansions, as t grows, of expressions in powers, exp and log of t. All of it is exact."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cmp_to_key, lru_cache, reduce
from itertools import islice

import sympy

from theorycheck.terms.exact import Decimal
from theorycheck.terms.formula import Quantity

T = sympy.Dummy("t", dummy_index=0, positive=True)

_TERMS = 8
_TAYLOR = 4
_MOST_NODES = 60
_LARGEST_POWER = 10_000


class UnknownError(Exception):
    """The expansion is too short to tell, or the expression is beyond it."""


class UndefinedError(Exception):
    """For all large t the expression has no real value."""


@dataclass(frozen=True)
class Growth:
    """exp(sum of coefficient * scale). A scale is an unbounded Growth, or k for log applied k times to t."""

    logarithm: frozenset[tuple["Growth | int", Quantity]] = frozenset()

    def __mul__(self, other: "Growth") -> "Growth":
        if not self.logarithm or not other.logarithm:
            return self if self.logarithm else other
        return _product(self, other)

    def __pow__(self, power: Quantity | int) -> "Growth":
        return _raised(self, power)

    def leading(self) -> tuple["Growth | int", Quantity]:
        """The term that dominates the logarithm."""
        coefficients = dict(self.logarithm)
        scale = max(coefficients, key=cmp_to_key(compare))
        return scale, coefficients[scale]

    def direction(self) -> int:
        """1 if it tends to infinity, -1 if to zero, 0 if it is constant."""
        return sign_of(self.leading()[1]) if self.logarithm else 0

    def expression(self) -> Quantity:
        factors = []
        for scale, c in self.logarithm:
            if isinstance(scale, int):
                scale = reduce(lambda inner, _: sympy.log(inner), range(scale), T)
            factors.append(sympy.exp(c * (scale.expression() if isinstance(scale, Growth) else scale)))
        return sympy.Mul(*factors)


FLAT = Growth()


# Sympy's arithmetic is slow, and a check meets the same few growths and constants again and again.
@lru_cache(maxsize=8192)
def _product(left: Growth, right: Growth) -> Growth:
    total = dict(left.logarithm)
    for scale, coefficient in right.logarithm:
        total[scale] = _tidy(total.get(scale, 0) + coefficient)
    return Growth(frozenset(item for item in total.items() if item[1]))


@lru_cache(maxsize=4096)
def _raised(growth: Growth, power: Quantity | int) -> Growth:
    return Growth(frozenset((scale, _tidy(c * power)) for scale, c in growth.logarithm if power != 0))


@lru_cache(maxsize=4096)
def compare(left: Growth | int, right: Growth | int) -> int:
    if isinstance(left, int) and isinstance(right, int):
        return (left < right) - (left > right)
    return (_as_growth(left) * _as_growth(right) ** -1).direction()


def _as_growth(scale: Growth | int) -> Growth:
    return Growth(frozenset({(scale + 1, sympy.S.One)})) if isinstance(scale, int) else scale


def _as_scale(growth: Growth) -> Growth | int:
    (inner, coefficient), *rest = growth.logarithm
    return inner - 1 if not rest and isinstance(inner, int) and inner > 0 and coefficient == 1 else growth


def _tidy(constant: Quantity) -> Quantity:
    return constant if constant.is_Rational else _multiplied_out(constant)


@lru_cache(maxsize=4096)
def _multiplied_out(constant: Quantity) -> Quantity:
    # Multiplying out constants such as 1/(1 - log(2)) again and again takes exponential time.
    if next(islice(sympy.preorder_traversal(constant), _MOST_NODES, None), None) is not None:
        raise UnknownError
    return constant.expand()


@lru_cache(maxsize=4096)
def sign_of(constant: Quantity) -> int:
    if not constant.is_Rational:
        try:
            constant = constant.evalf(20, strict=True)
        except ArithmeticError:
            raise UnknownError from None
        if not constant.is_Float or not constant:
            raise UnknownError
        return 1 if constant > 0 else -1
    return int(constant.p > 0) - int(constant.p < 0)


@dataclass(frozen=True)
class Expansion:
    """The sum of the terms, largest first, plus O(error), which is smaller than all of them."""

    terms: tuple[tuple[Growth, Quantity], ...] = ()
    error: Growth | None = None

    @staticmethod
    def of(terms: Iterable[tuple[Growth, Quantity]], errors: Iterable[Growth | None] = ()) -> "Expansion":
        total: dict[Growth, Quantity] = {}
        for growth, coefficient in terms:
            total[growth] = _tidy(total[growth] + coefficient if growth in total else coefficient)
        ranked = sorted((g for g in total if total[g]), key=cmp_to_key(compare), reverse=True)
        bounds = [error for error in (*errors, *ranked[_TERMS:]) if error is not None]
        error = max(bounds, key=cmp_to_key(compare), default=None)
        return Expansion(
            tuple((g, total[g]) for g in ranked if error is None or compare(g, error) > 0), error
        )

    @staticmethod
    def constant(value: Quantity | int) -> "Expansion":
        value = _tidy(sympy.sympify(value))
        return Expansion(((FLAT, value),) if value else ())

    def __add__(self, other: "Expansion") -> "Expansion":
        return Expansion.of(self.terms + other.terms, (self.error, other.error))

    def __sub__(self, other: "Expansion") -> "Expansion":
        return self + other * Expansion.constant(-1)

    def __mul__(self, other: "Expansion") -> "Expansion":
        if len(other.terms) == 1 and other.error is None:
            # One exact term keeps the others apart and in order.
            ((h, e),) = other.terms
            return Expansion(
                tuple((g * h, _tidy(c * e)) for g, c in self.terms), self.error and self.error * h
            )
        errors = [a.error * size for a, b in ((self, other), (other, self)) if a.error for size in b._size()]
        return Expansion.of(((g * h, c * e) for g, c in self.terms for h, e in other.terms), errors)

    def __abs__(self) -> "Expansion":
        return self * Expansion.constant(self.sign()) if self.terms else self

    def _size(self) -> list[Growth]:
        return [self.terms[0][0]] if self.terms else [self.error] if self.error else []

    def sign(self) -> int:
        """The sign for all large t."""
        if not self.terms and self.error is not None:
            raise UnknownError
        return sign_of(self.terms[0][1]) if self.terms else 0

    def growth(self) -> Growth | None:
        """The order of magnitude; None for zero."""
        return self.terms[0][0] if self.sign() else None

    def power(self, exponent: sympy.Rational) -> "Expansion":
        sign = self.sign()
        if (sign == 0 and exponent < 0) or (sign < 0 and not exponent.is_Integer):
            raise UndefinedError
        if sign == 0:
            return self if exponent else Expansion.constant(1)
        if exponent.is_Integer and 0 < exponent <= _TERMS and len(self.terms) > 1:
            return reduce(Expansion.__mul__, [self] * int(exponent))
        growth, coefficient, rest = self._factored()
        if abs(exponent) > _LARGEST_POWER and abs(coefficient) != 1:
            raise UnknownError
        lead = Expansion.of([(growth**exponent, coefficient**exponent)])
        return lead * rest._taylor(lambda j: sympy.binomial(exponent, j))

    def log(self) -> "Expansion":
        if self.sign() <= 0:
            raise UndefinedError
        growth, coefficient, rest = self._factored()
        lead = [(_as_growth(scale), c) for scale, c in growth.logarithm]
        constant = sympy.expand_log(sympy.log(coefficient), force=False, factor=True)
        tail = rest._taylor(lambda j: sympy.Rational((-1) ** (j + 1), j) if j else sympy.S.Zero)
        return Expansion.of([*lead, (FLAT, constant)]) + tail

    def exp(self) -> "Expansion":
        if self.error is not None and self.error.direction() >= 0:
            raise UnknownError
        growth = Growth(frozenset((_as_scale(g), c) for g, c in self.terms if g.direction() > 0))
        limit = dict(self.terms).get(FLAT, sympy.S.Zero)
        if abs(limit.evalf(3)) > _LARGEST_POWER:
            raise UnknownError
        constant = sympy.exp(limit)
        small = Expansion(tuple(term for term in self.terms if term[0].direction() < 0), self.error)
        return Expansion.of([(growth, constant)]) * small._taylor(lambda j: 1 / sympy.factorial(j))

    def _factored(self) -> tuple[Growth, Quantity, "Expansion"]:
        """g, c and r, which tends to 0, such that this is c * g * (1 + r)."""
        growth, coefficient = self.terms[0]
        inverse = Expansion(((growth**-1, 1 / coefficient),))
        return growth, coefficient, Expansion(self.terms[1:], self.error) * inverse

    def _taylor(self, coefficient: Callable[[int], Quantity]) -> "Expansion":
        if not self._size():
            return Expansion.constant(coefficient(0))
        total, power = Expansion((), self._size()[0] ** _TAYLOR), Expansion.constant(1)
        for j in range(_TAYLOR):
            total += power * Expansion.constant(coefficient(j))
            power *= self
            power = Expansion.of(power.terms, [power.error, total.error])
        return total


def expand(expression: Quantity, of_part: Callable[[Quantity], Expansion]) -> Expansion:
    """The expansion of an expression, from those of its parts."""
    if isinstance(expression, Decimal):
        return Expansion.constant(expression.value)
    if expression.is_Rational or expression in (sympy.E, sympy.pi):
        return Expansion.constant(expression)
    if expression == T:
        return Expansion(((_as_growth(0), sympy.S.One),))
    parts = tuple(map(of_part, expression.args))
    # A variable power is read as an exponential, even where it happens to be a whole number.
    if isinstance(expression, sympy.Pow) and expression.exp.free_symbols and parts[0].sign() <= 0:
        raise UndefinedError
    return _applied(expression.func, parts)


@lru_cache(maxsize=8192)
def _applied(function: type, parts: tuple[Expansion, ...]) -> Expansion:
    if issubclass(function, sympy.Add | sympy.Mul):
        return reduce(Expansion.__add__ if issubclass(function, sympy.Add) else Expansion.__mul__, parts)
    if issubclass(function, sympy.Pow):
        exponent = dict(parts[1].terms).get(FLAT, sympy.S.Zero)
        if exponent.is_Rational and parts[1] == Expansion.constant(exponent):
            return parts[0].power(exponent)
        return (parts[0].log() * parts[1]).exp()
    if issubclass(function, sympy.log):
        return parts[0].log() * parts[1].log().power(sympy.S.NegativeOne) if parts[1:] else parts[0].log()
    if issubclass(function, sympy.exp):
        return parts[0].exp()
    if issubclass(function, sympy.Abs):
        return abs(parts[0])
    if issubclass(function, sympy.Max | sympy.Min):
        way = 1 if issubclass(function, sympy.Max) else -1
        return reduce(lambda a, b: _extreme(a, b, way), parts)
    raise UnknownError


def _extreme(a: Expansion, b: Expansion, way: int) -> Expansion:
    gap = a - b
    if not gap.terms:
        return a + gap
    return a if gap.sign() == way else b
