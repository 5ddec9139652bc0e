"""Find a cheap, readable point that meets constraints on positive variables, or say why there is none."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from types import MappingProxyType

import sympy
from sympy.core.relational import Relational

from theorycheck.errors import InputError
from theorycheck.solvers.conflict import smallest_conflict
from theorycheck.solvers.feasible.fixedpoint import POINT, STRICT
from theorycheck.solvers.feasible.monomial import (
    Bound,
    NotMonomialError,
    Values,
    bounds,
    clashing_product,
    has_logs,
    monomial,
    variable,
)
from theorycheck.solvers.feasible.region import Region
from theorycheck.solvers.feasible.search import Backtracking
from theorycheck.terms.exact import rational
from theorycheck.terms.formula import Quantity
from theorycheck.terms.normal.algebra import quotient
from theorycheck.terms.normal.sums import Atom, Term, TooLarge, constant, raised
from theorycheck.terms.truth import truth_at

_TIDY_STEPS = 60
_STEPS = 300


@dataclass(frozen=True)
class Feasible:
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
    minimise: Sequence[Quantity] = (),
    held: Mapping[sympy.Symbol, Fraction] = MappingProxyType({}),
) -> Feasible | Infeasible:
    """A point at which every constraint holds exactly, with `minimise` small, the first entry first.

    Constraints between products of powers and logs guide the search. Any others are only checked.
    """
    for symbol, value in held.items():
        if not isinstance(value, Fraction | int) or value <= 0:
            raise InputError(f"{symbol} must be held at a positive exact number, not {value}")
        if symbol in integers and value.denominator != 1:
            raise InputError(f"{symbol} is an integer and cannot be held at {_text(value)}")
    objectives = [_objective(expression) for expression in minimise]
    fixed = {variable(s.name): Fraction(held[s]) for s in sorted(held, key=lambda s: s.name)}
    mentions = [s for item in (*constraints.values(), *minimise) for s in item.free_symbols]
    symbols = sorted({*mentions, *held, *integers}, key=lambda symbol: symbol.name)
    variables = dict.fromkeys(variable(s.name) for s in sorted(symbols, key=lambda s: -mentions.count(s)))
    problem = _System(constraints, fixed, list(variables), {variable(s.name) for s in integers})
    everything = (*constraints, *(_label(*each) for each in fixed.items()))
    if (values := problem.search(objectives)) is not None:
        return Feasible({symbol: values[variable(symbol.name)] for symbol in symbols})
    if not problem.impossible(everything):
        unread = [name for name in constraints if bounds(name, constraints[name]) is None]
        hint = f" ({', '.join(unread)} could only be checked, not solved for)" if unread else ""
        return Infeasible(everything, f"the search found no exact point, but there may be one{hint}", False)
    conflict = smallest_conflict(everything, problem.impossible)
    listed = "; ".join(f"{name}: {constraints[name]}" if name in constraints else name for name in conflict)
    return Infeasible(conflict, f"no positive values satisfy all of {listed}", True)


@dataclass(frozen=True)
class _System:
    constraints: Mapping[str, Relational]
    held: Values
    variables: Sequence[Atom]
    integers: Collection[Atom]

    def search(self, objectives: Sequence[Term]) -> Values | None:
        if not all(_truth(relation, self.held) for relation in self._within(self.held)):
            return None
        rows = self._rows(self.constraints, self.held)
        logs = dict.fromkeys(log for row in rows for log in row.logs)
        # A logarithm that may be zero or negative hides its constraint from the region until late.
        large_logs = [Bound(quotient(constant(3), log.argument)) for log in logs]
        for extra in ([], large_logs) if large_logs else ([],):
            if (region := self._region([*rows, *extra], strict=True)).empty:
                return None
            equations = [r.monomial for r in rows if not r.logs and _pinned(region, r.monomial)]
            for tidy, steps in ((True, _TIDY_STEPS), (False, _STEPS)):
                steps += len(self.variables)
                search = Backtracking(
                    self.variables, self.integers, objectives, equations, self._accepts, tidy, steps
                )
                if (values := search.run(region, self.held)) is not None:
                    return values
        return None

    def impossible(self, names: Collection[str]) -> bool:
        """True only if these constraints and held values are proved to have no solution."""
        held = {each: value for each, value in self.held.items() if _label(each, value) in names}
        chosen = {name: relation for name, relation in self.constraints.items() if name in names}
        if any(_variables(r).keys() <= held.keys() and _truth(r, held) is False for r in chosen.values()):
            return True
        rows = self._rows(chosen, held)
        if not self._region(rows, strict=True).empty:
            return False
        return self._region(rows, strict=False).empty or self._tied(rows)

    def _tied(self, rows: Sequence[Bound]) -> bool:
        """Whether a product of bounds reads 1 < 1, which no finite precision can show."""
        rows = [row for row in rows if not row.logs]
        rows += [Bound(raised(each, -1)) for each in self.variables if each in self.integers]
        with suppress(TooLarge):
            product = clashing_product(rows, self.variables, STRICT)
            return product is not None and product.holds_at({}) is False
        return False

    def _region(self, rows: Sequence[Bound], *, strict: bool) -> Region:
        return Region(rows, self.variables, self.integers, strict=strict).tighten()

    @staticmethod
    def _rows(constraints: Mapping[str, Relational], held: Values) -> list[Bound]:
        rows = [Bound(raised(x, way).scaled(value**-way)) for x, value in held.items() for way in (1, -1)]
        return rows + [row for name, relation in constraints.items() for row in bounds(name, relation) or ()]

    def _within(self, values: Values) -> list[Relational]:
        return [r for r in self.constraints.values() if _variables(r).keys() <= values.keys()]

    def _accepts(self, values: Values) -> bool:
        last = next(reversed(list(values)))
        return all(_truth(r, values) for r in self._within(values) if last in _variables(r))


def _pinned(region: Region, of: Term) -> bool:
    low, _ = region.range(of)
    return low is not None and low > -POINT


def _objective(expression: Quantity) -> Term:
    with suppress(NotMonomialError):
        if not has_logs(objective := monomial(expression)):
            return objective
    raise InputError(f"cannot minimise {expression}: it is not a product of powers of variables")


@lru_cache(maxsize=1024)
def _variables(relation: Relational) -> Mapping[Atom, sympy.Symbol]:
    return {variable(symbol.name): symbol for symbol in relation.free_symbols}


def _truth(relation: Relational, values: Values) -> bool | None:
    return _truth_at(relation, frozenset((each, values[each]) for each in _variables(relation)))


@lru_cache(maxsize=4096)
def _truth_at(relation: Relational, point: frozenset[tuple[Atom, Fraction]]) -> bool | None:
    values = dict(point)
    truth = truth_at(relation, {symbol: rational(values[x]) for x, symbol in _variables(relation).items()})
    if truth is None and (parts := bounds("", relation)) and not any(part.logs for part in parts):
        return all(part.holds_at(values) for part in parts) or None
    return truth


def _label(held: Atom, value: Fraction) -> str:
    return f"{held.name}={_text(value)}"


def _text(value: Fraction | int) -> str:
    if value.denominator > 1 and value < 1e15 and Fraction(decimal := repr(float(value))) == value:
        return decimal
    return str(value)
