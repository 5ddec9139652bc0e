"""What constraints between products of powers imply, by Fourier-Motzkin elimination in logarithms."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from math import gcd, lcm

import sympy
from sympy.core.relational import Relational

from theorycheck.errors import InputError
from theorycheck.solvers.feasible.fixedpoint import POINT, ROUNDING
from theorycheck.solvers.feasible.monomial import Monomial, NotMonomialError, bounds, monomial, variable
from theorycheck.solvers.feasible.simplex import Polyhedron


@dataclass(frozen=True)
class Implication:
    relation: Relational
    certificate: dict[str, Fraction]
    """The relation is the product of these constraints (of one part, for a Max or Min) to these powers."""


@dataclass(frozen=True)
class _Row:
    """`monomial <= 1`, and the powers of the constraints that it is the product of."""

    monomial: Monomial
    strict: bool
    powers: Mapping[str, Fraction]
    derived: bool = False

    def __pow__(self, power: Fraction) -> "_Row":
        powers = {name: own * power for name, own in self.powers.items()}
        return _Row(self.monomial**power, self.strict, powers, self.derived)

    def __mul__(self, other: "_Row") -> "_Row":
        names = {**self.powers, **other.powers}
        powers = {name: self.powers.get(name, Fraction()) + other.powers.get(name, 0) for name in names}
        return _Row(self.monomial * other.monomial, self.strict or other.strict, powers, True)

    def power_of(self, symbol: sympy.Expr) -> Fraction:
        return self.monomial.unknowns.get(symbol, Fraction())


def implications(
    constraints: Mapping[str, Relational], *, keep: Sequence[sympy.Expr] = ()
) -> list[Implication]:
    """What must hold for each variable that is bounded on both sides to have room; then bounds on `keep`.

    Constraints with logs or sums take no part. If the rest are contradictory, the one result says so.
    """
    rows = []
    for name, relation in constraints.items():
        with suppress(NotMonomialError):
            parts = (part for part in bounds(name, relation) if not part.logs)
            rows += [_Row(part.monomial, part.strict, {name: Fraction(1)}) for part in parts]
    if (absurd := _contradiction(rows)) is not None:
        return [_tidy(absurd)]
    squeezed = _squeezed(constraints.values(), rows)
    groups = [*([symbol] for symbol in squeezed), *([squeezed] if len(squeezed) > 1 else [])]
    found = [row for group in groups for row in _project(rows, group) if row.derived]
    kept = [bound for expression in keep for bound in _upper_bounds(expression, rows)]
    return [*map(_tidy, _irredundant(found)), *kept]


def _squeezed(relations: Iterable[Relational], rows: Sequence[_Row]) -> list[sympy.Symbol]:
    """Variables written with a lower and an upper bound; failing those, the cheapest to eliminate."""
    ordered = [r for r in relations if isinstance(r, sympy.Lt | sympy.Le | sympy.Gt | sympy.Ge)]
    subjects = {r.lts for r in ordered} & {r.gts for r in ordered}
    two_sided = [symbol for symbol in _symbols(rows) if _pairs(rows, symbol)]
    written = [symbol for symbol in two_sided if symbol in subjects]
    return written or sorted(two_sided, key=lambda symbol: len(_pairs(rows, symbol)))[:1]


def _upper_bounds(expression: sympy.Expr, rows: Sequence[_Row]) -> list[Implication]:
    try:
        of = monomial(expression)
    except NotMonomialError:
        raise InputError(f"cannot bound {expression}: it is not a product of powers") from None
    value = sympy.Dummy("value")
    found = []
    for symbol in _symbols(rows):
        if set(of.unknowns) == {symbol}:
            continue
        others = [other for other in _symbols(rows) if other != symbol]
        for row in _project([*rows, _Row(variable(value) / of, False, {})], others):
            if row.power_of(value) > 0 and set(row.monomial.unknowns) == {value, symbol} and row.powers:
                row **= 1 / row.power_of(value)
                bound = (variable(value) / row.monomial).expression()
                relation = (sympy.Lt if row.strict else sympy.Le)(expression, bound, evaluate=False)
                found.append(Implication(relation, dict(row.powers)))
    return found


def _project(rows: Sequence[_Row], symbols: Sequence[sympy.Symbol]) -> list[_Row]:
    left, result = list(symbols), list(rows)
    while left:
        symbol = min(left, key=lambda candidate: len(_pairs(result, candidate)))
        left.remove(symbol)
        products = [a ** -b.power_of(symbol) * b ** a.power_of(symbol) for a, b in _pairs(result, symbol)]
        result = [row for row in result if not row.power_of(symbol)]
        if products:
            result = _irredundant([*result, *products])
    return result


def _pairs(rows: Sequence[_Row], symbol: sympy.Symbol) -> list[tuple[_Row, _Row]]:
    return [(a, b) for a in rows if a.power_of(symbol) > 0 for b in rows if b.power_of(symbol) < 0]


def _irredundant(rows: Sequence[_Row]) -> list[_Row]:
    """Drop rows that the others imply. Of two alike, the earlier stays, or the strict one."""
    symbols = _symbols(rows)
    kept = sorted((row for row in rows if row.monomial.unknowns), key=lambda row: not row.strict)
    for row in kept[::-1]:
        others = [other for other in kept if other is not row]
        most = _polyhedron(others, symbols).maximum([row.power_of(symbol) for symbol in symbols])
        if most is not None and most + row.monomial.log_constant() < POINT:
            kept = others
    return [row for row in rows if any(row is other for other in kept)]


def _polyhedron(rows: Sequence[_Row], symbols: Sequence[sympy.Expr]) -> Polyhedron:
    polyhedron = Polyhedron(len(symbols))
    for row in rows:
        polyhedron.add([row.power_of(symbol) for symbol in symbols], ROUNDING - row.monomial.log_constant())
    return polyhedron


def _contradiction(rows: Sequence[_Row]) -> _Row | None:
    weights = _polyhedron(rows, _symbols(rows)).conflict
    if weights is None:
        return None
    product = _Row(Monomial(), False, {})
    for index in sorted(weights):
        product *= rows[index] ** weights[index]
    return product


def _symbols(rows: Sequence[_Row]) -> list[sympy.Expr]:
    return sorted(dict.fromkeys(base for row in rows for base in row.monomial.unknowns), key=str)


def _tidy(row: _Row) -> Implication:
    """In coprime integer powers, with one variable alone on the left where one has power 1."""
    if powers := list(row.monomial.unknowns.values()):
        row **= Fraction(lcm(*(p.denominator for p in powers)), gcd(*(p.numerator for p in powers)))
    unknowns = row.monomial.unknowns
    alone = sorted((s for s in unknowns if abs(unknowns[s]) == 1), key=lambda s: (unknowns[s], str(s)))
    if alone and unknowns[alone[0]] < 0:
        left = variable(alone[0])
        sides, kind = (left, row.monomial * left), sympy.Gt if row.strict else sympy.Ge
    else:
        left = variable(alone[0]) if alone else Monomial.of((s, p) for s, p in unknowns.items() if p > 0)
        sides, kind = (left, left / row.monomial), sympy.Lt if row.strict else sympy.Le
    return Implication(kind(*(side.expression() for side in sides), evaluate=False), dict(row.powers))
