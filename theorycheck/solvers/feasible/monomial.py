"""Relations read as bounds on products of rational powers."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import lcm, prod

import sympy
from sympy.core.relational import Relational

from theorycheck.solvers.feasible import fixedpoint
from theorycheck.terms.exact import rational, undecimal

_MOST_TERMS = 256
_MOST_BITS = 1_000_000


class NotMonomialError(Exception):
    """The expression is not a product of powers of variables, positive constants and logs of such."""


@dataclass(frozen=True)
class Monomial:
    """A product of rational powers. A base is a variable, a positive constant, or the log of a monomial."""

    powers: tuple[tuple[sympy.Expr, Fraction], ...] = ()

    @staticmethod
    def of(powers: Iterable[tuple[sympy.Expr, Fraction]]) -> "Monomial":
        total: dict[sympy.Expr, Fraction] = {}
        for base, power in powers:
            total[base] = total.get(base, 0) + power
        return Monomial(tuple((base, power) for base, power in total.items() if power))

    def __mul__(self, other: "Monomial") -> "Monomial":
        return Monomial.of(self.powers + other.powers)

    def __pow__(self, exponent: Fraction | int) -> "Monomial":
        return Monomial.of((base, power * exponent) for base, power in self.powers)

    def __truediv__(self, other: "Monomial") -> "Monomial":
        return self * other**-1

    @property
    def unknowns(self) -> dict[sympy.Expr, Fraction]:
        return {base: power for base, power in self.powers if not _is_constant(base)}

    @property
    def constant(self) -> "Monomial":
        return Monomial(tuple((base, power) for base, power in self.powers if _is_constant(base)))

    @property
    def logs(self) -> list[sympy.Expr]:
        return [base for base in self.unknowns if isinstance(base, sympy.log)]

    def log_constant(self) -> int:
        """The fixed-point logarithm of the constant factor."""
        return sum(_log(base) * p.numerator // p.denominator for base, p in self.constant.powers)

    def at(self, values: Mapping[sympy.Symbol, Fraction]) -> "Monomial":
        """With these variables replaced by their values, outside logarithms."""
        factors = (number(values[b]) ** p if b in values else Monomial(((b, p),)) for b, p in self.powers)
        return prod(factors, start=Monomial())

    def compare_with_one(self) -> int | None:
        """The sign of the logarithm of a constant, exactly; None if that is out of reach."""
        logarithm = self.log_constant()
        if abs(logarithm) > fixedpoint.POINT:
            return 1 if logarithm > 0 else -1
        if not all(base.is_Integer for base, _ in self.powers):
            return None
        scale = lcm(*(power.denominator for _, power in self.powers))
        if sum(int(base).bit_length() * abs(power) * scale for base, power in self.powers) > _MOST_BITS:
            return None
        value = prod(Fraction(int(base)) ** int(power * scale) for base, power in self.powers)
        return (value > 1) - (value < 1)

    def expression(self) -> sympy.Expr:
        return sympy.Mul(*(base ** rational(power) for base, power in self.powers))


@dataclass(frozen=True)
class Bound:
    """`monomial <= 1`, or `< 1`: one of the parts of the constraint called `name`."""

    name: str
    monomial: Monomial
    strict: bool = False
    logs: tuple[sympy.Expr, ...] = ()
    """Every log of the constraint, even one that cancels. The bound is valid where they are all positive."""


def number(value: Fraction | int) -> Monomial:
    parts = ((value.numerator, 1), (value.denominator, -1))
    return Monomial.of((sympy.Integer(part), Fraction(power)) for part, power in parts if part != 1)


def variable(symbol: sympy.Expr) -> Monomial:
    return Monomial(((symbol, Fraction(1)),))


@lru_cache(maxsize=4096)
def monomial(expression: sympy.Expr) -> Monomial:
    (only,) = _terms(expression, None)
    return only


@lru_cache(maxsize=4096)
def bounds(name: str, relation: Relational) -> tuple[Bound, ...]:
    """Bounds that together say what the relation says, wherever its logarithms are positive."""
    arguments = [part for log in sympy.ordered(relation.atoms(sympy.log)) for part in log.args]
    logs = tuple(sympy.log(part, evaluate=False) for part in arguments if not _is_constant(part))
    if isinstance(relation, sympy.Eq):
        ratio = monomial(relation.lhs) / monomial(relation.rhs)
        return Bound(name, ratio, logs=logs), Bound(name, ratio**-1, logs=logs)
    if not isinstance(relation, sympy.Lt | sympy.Le | sympy.Gt | sympy.Ge):
        raise NotMonomialError
    strict = isinstance(relation, sympy.Lt | sympy.Gt)
    if undecimal(relation.lts) == 0 and not monomial(relation.gts).logs:
        return ()
    smalls, larges = _terms(relation.lts, sympy.Max), _terms(relation.gts, sympy.Min)
    return tuple(Bound(name, small / large, strict, logs) for small in smalls for large in larges)


def _terms(expression: sympy.Expr, join: type | None) -> list[Monomial]:
    """Monomials whose `join` (Max or Min; None asks for just one) is the expression."""
    if isinstance(expression, sympy.Symbol):
        return [variable(expression)]
    if isinstance(expression, sympy.Mul):
        terms = [Monomial()]
        for factor in expression.args:
            terms = [a * b for b in _terms(factor, join) for a in terms]
            if len(terms) > _MOST_TERMS:
                raise NotMonomialError
        return terms
    if isinstance(expression, sympy.Pow) and (power := undecimal(expression.exp).doit()).is_Rational:
        inner = join if power > 0 or join is None else {sympy.Max: sympy.Min, sympy.Min: sympy.Max}[join]
        return [term ** Fraction(power.p, power.q) for term in _terms(expression.base, inner)]
    if join is not None and expression.func is join:
        return [term for part in sympy.ordered(expression.args) for term in _terms(part, join)]
    if _is_constant(expression):
        return [_constant(undecimal(expression).doit())]
    if isinstance(expression, sympy.log) and not monomial(expression.args[0]).logs:
        base = variable(sympy.log(expression.args[0], evaluate=False))
        return [base / monomial(sympy.log(expression.args[1])) if expression.args[1:] else base]
    raise NotMonomialError


def _constant(value: sympy.Expr) -> Monomial:
    if value.has(sympy.Float) or not value.is_positive:
        raise NotMonomialError
    return number(Fraction(value.p, value.q)) if value.is_Rational else variable(value)


@lru_cache(maxsize=4096)
def _is_constant(expression: sympy.Expr) -> bool:
    return not expression.free_symbols


@lru_cache(maxsize=4096)
def _log(base: sympy.Expr) -> int:
    value = base if base.is_Rational else sympy.Rational(base.evalf(fixedpoint.BITS // 3))
    return fixedpoint.log(Fraction(value.p, value.q))
