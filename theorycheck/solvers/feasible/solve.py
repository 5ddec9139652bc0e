"""Find a cheap, readable point that meets constraints on positive variables, or say why there is none."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import prod
from types import MappingProxyType

import sympy
from sympy.core.relational import Relational

from theorycheck.errors import InputError
from theorycheck.solvers.feasible.conflict import smallest_conflict
from theorycheck.solvers.feasible.fixedpoint import POINT, ROUNDING, STRICT
from theorycheck.solvers.feasible.monomial import (
    Bound,
    Monomial,
    NotMonomialError,
    bounds,
    monomial,
    number,
    variable,
)
from theorycheck.solvers.feasible.region import Region
from theorycheck.solvers.feasible.search import Search, Values
from theorycheck.solvers.feasible.simplex import Polyhedron
from theorycheck.solvers.inequalities.witness import truth_at
from theorycheck.terms.exact import rational

_TIDY_STEPS = 60
_STEPS = 300


@dataclass(frozen=True)
class Point:
    values: dict[sympy.Symbol, Fraction]


@dataclass(frozen=True)
class Infeasible:
    conflict: tuple[str, ...]
    """Names of constraints, and held values such as "n=200". A smallest such set if `proved`."""
    explanation: str
    proved: bool
    """False if the search merely gave up."""


def find_point(
    constraints: Mapping[str, Relational],
    *,
    integers: Collection[sympy.Symbol] = (),
    minimise: Sequence[sympy.Expr] = (),
    held: Values = MappingProxyType({}),
) -> Point | Infeasible:
    """A point at which every constraint holds exactly, with `minimise` small, the first entry first.

    Constraints between products of powers and logs guide the search. Any others are only checked.
    """
    for symbol, value in held.items():
        if not isinstance(value, Fraction | int) or value <= 0:
            raise InputError(f"{symbol} must be held at a positive exact number, not {value}")
        if symbol in integers and value.denominator != 1:
            raise InputError(f"{symbol} is an integer and cannot be held at {_text(value)}")
    objectives = [_objective(expression) for expression in minimise]
    held = {symbol: Fraction(held[symbol]) for symbol in sorted(held, key=_name)}
    mentions = [s for item in (*constraints.values(), *minimise) for s in item.free_symbols]
    symbols = sorted({*mentions, *held, *integers}, key=lambda s: (-mentions.count(s), _name(s)))
    problem = _Problem(constraints, held, symbols, integers)
    everything = (*constraints, *(_label(symbol, value) for symbol, value in held.items()))
    if (values := problem.search(objectives)) is not None:
        return Point({symbol: values[symbol] for symbol in sorted(symbols, key=_name)})
    if not problem.impossible(everything):
        unread = [name for name in constraints if _bounds(name, constraints[name]) is None]
        hint = f" ({', '.join(unread)} could only be checked, not solved for)" if unread else ""
        return Infeasible(everything, f"the search found no exact point, but there may be one{hint}", False)
    conflict = smallest_conflict(everything, problem.impossible)
    listed = "; ".join(f"{name}: {constraints[name]}" if name in constraints else name for name in conflict)
    return Infeasible(conflict, f"no positive values satisfy all of {listed}", True)


@dataclass(frozen=True)
class _Problem:
    constraints: Mapping[str, Relational]
    held: Values
    symbols: Sequence[sympy.Symbol]
    integers: Collection[sympy.Symbol]

    def search(self, objectives: Sequence[Monomial]) -> Values | None:
        if not all(_truth(relation, self.held) for relation in self._within(self.held)):
            return None
        rows = self._rows(None)
        arguments = dict.fromkeys(monomial(base.args[0]) for row in rows for base in row.logs)
        # A logarithm that may be zero or negative hides its constraint from the region until late.
        large_logs = [Bound("", number(3) / argument) for argument in arguments]
        for extra in ([], large_logs) if large_logs else ([],):
            region = Region([*rows, *extra], self.symbols, self.integers, strict=True).tighten()
            if region.empty:
                return None
            equations = [r.monomial for r in rows if not r.logs and _pinned(region, r.monomial)]
            for tidy, steps in ((True, _TIDY_STEPS), (False, _STEPS)):
                steps += len(self.symbols)
                search = Search(
                    self.symbols, self.integers, objectives, equations, self._accepts, tidy, steps
                )
                if (values := search.run(region, self.held)) is not None:
                    return values
        return None

    def impossible(self, names: Collection[str]) -> bool:
        """True only if these constraints and held values are proved to have no solution."""
        held = {s: value for s, value in self.held.items() if _label(s, value) in names}
        chosen = (self.constraints[name] for name in names if name in self.constraints)
        if any(r.free_symbols <= held.keys() and _truth(r, held) is False for r in chosen):
            return True
        rows = self._rows(names)
        if not Region(rows, self.symbols, self.integers, strict=True).tighten().empty:
            return False
        return Region(rows, self.symbols, self.integers, strict=False).tighten().empty or self._tied(rows)

    def _tied(self, rows: Sequence[Bound]) -> bool:
        """Whether a product of bounds reads 1 < 1, which no finite precision can show."""
        rows = [row for row in rows if not row.logs]
        rows += [Bound("", variable(s) ** -1) for s in self.symbols if s in self.integers]
        polyhedron = Polyhedron(len(self.symbols))
        for row in rows:
            vector = [row.monomial.unknowns.get(symbol, 0) for symbol in self.symbols]
            polyhedron.add(vector, ROUNDING - row.monomial.log_constant() - STRICT * row.strict)
        weights = polyhedron.conflict or {}
        product = prod((rows[i].monomial ** weight for i, weight in weights.items()), start=Monomial())
        sign = product.compare_with_one()
        return sign == 1 or (sign == 0 and any(rows[i].strict for i in weights))

    def _rows(self, names: Collection[str] | None) -> list[Bound]:
        rows = []
        for symbol, value in self.held.items():
            ratio = variable(symbol) / number(value)
            rows += [Bound(_label(symbol, value), ratio**way) for way in (1, -1)]
        rows += [row for name, relation in self.constraints.items() for row in _bounds(name, relation) or ()]
        return [row for row in rows if names is None or row.name in names]

    def _within(self, values: Values) -> list[Relational]:
        return [r for r in self.constraints.values() if _symbols(r) <= values.keys()]

    def _accepts(self, values: Values) -> bool:
        last = next(reversed(list(values)))
        return all(_truth(r, values) for r in self._within(values) if last in _symbols(r))


def _pinned(region: Region, of: Monomial) -> bool:
    low, _ = region.range(of)
    return low is not None and low > -POINT


def _bounds(name: str, relation: Relational) -> tuple[Bound, ...] | None:
    try:
        return bounds(name, relation)
    except NotMonomialError:
        return None


def _objective(expression: sympy.Expr) -> Monomial:
    try:
        if not (objective := monomial(expression)).logs:
            return objective
    except NotMonomialError:
        pass
    raise InputError(f"cannot minimise {expression}: it is not a product of powers of variables")


@lru_cache(maxsize=1024)
def _symbols(relation: Relational) -> frozenset[sympy.Symbol]:
    return frozenset(relation.free_symbols)


def _truth(relation: Relational, values: Values) -> bool | None:
    return _truth_at(relation, frozenset((symbol, values[symbol]) for symbol in _symbols(relation)))


@lru_cache(maxsize=4096)
def _truth_at(relation: Relational, point: frozenset[tuple[sympy.Symbol, Fraction]]) -> bool | None:
    values = dict(point)
    truth = truth_at(relation, {symbol: rational(value) for symbol, value in values.items()})
    if truth is None and (parts := _bounds("", relation)) and not any(p.logs for p in parts):
        # Two irrational roots that tie are compared by raising both to a power.
        signs = [(part.monomial.at(values).compare_with_one(), part.strict) for part in parts]
        return all(sign == -1 or (sign == 0 and not strict) for sign, strict in signs) or None
    return truth


def _name(symbol: sympy.Symbol) -> str:
    return str(symbol.name)


def _label(symbol: sympy.Symbol, value: Fraction) -> str:
    return f"{symbol.name}={_text(value)}"


def _text(value: Fraction | int) -> str:
    if value.denominator > 1 and value < 1e15 and Fraction(decimal := repr(float(value))) == value:
        return decimal
    return str(value)
