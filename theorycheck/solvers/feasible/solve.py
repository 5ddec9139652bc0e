"""Find a cheap, readable point that meets constraints on positive variables, or say why there is none."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import islice
from types import MappingProxyType

import sympy
from sympy.core.relational import Relational

from theorycheck.errors import InputError
from theorycheck.solvers.conflict import smallest_conflict
from theorycheck.solvers.feasible.candidates import CLOSE, candidates, lattice
from theorycheck.solvers.feasible.fixedpoint import POINT, STRICT, log
from theorycheck.solvers.feasible.monomial import (
    Bound,
    Values,
    bounds,
    clashing_product,
    has_logs,
    monomial,
    unknowns,
    variable,
)
from theorycheck.solvers.feasible.region import Region
from theorycheck.terms.exact import rational
from theorycheck.terms.formula import Quantity
from theorycheck.terms.normal.algebra import quotient
from theorycheck.terms.normal.reading import Unreadable
from theorycheck.terms.normal.sums import Atom, Term, TooLarge, constant, raised
from theorycheck.terms.truth import truth_at

_CAPS = (CLOSE, Fraction(11, 10), 2, 10, 1000)
_TIDY_COST = Fraction(106, 100)
_MOST_BRANCHES = 4
_TIDY_STEPS = 60
_STEPS = 300

_Move = tuple[Region, Values, int]


class NoPoint(InputError):
    """No point satisfies what was asked, or the search found none."""

    def __init__(self, explanation: str, conflict: Sequence[str]) -> None:
        super().__init__(explanation)
        self.conflict = tuple(conflict)
        """Names of constraints, and held values such as "n=200": a smallest set that has no point, or all."""


def find_point(
    constraints: Mapping[str, Relational],
    *,
    integers: Collection[sympy.Symbol] = (),
    minimise: Sequence[Quantity] = (),
    held: Mapping[sympy.Symbol, Fraction] = MappingProxyType({}),
) -> dict[sympy.Symbol, Fraction]:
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
        return {symbol: values[variable(symbol.name)] for symbol in symbols}
    if not problem.impossible(everything):
        unread = [name for name in constraints if bounds(constraints[name]) is None]
        hint = f" ({', '.join(unread)} could only be checked, not solved for)" if unread else ""
        raise NoPoint(f"the search found no exact point, but there may be one{hint}", everything)
    conflict = smallest_conflict(everything, problem.impossible)
    listed = "; ".join(f"{name}: {constraints[name]}" if name in constraints else name for name in conflict)
    raise NoPoint(f"no positive values satisfy all of {listed}".replace("**", "^"), conflict)


@dataclass(frozen=True)
class _System:
    constraints: Mapping[str, Relational]
    held: Values
    variables: Sequence[Atom]
    """Those that most constraints mention come first."""
    integers: Collection[Atom]

    def search(self, objectives: Sequence[Term]) -> Values | None:
        if not all(_truth(relation, self.held) for relation in self._within(self.held)):
            return None
        rows = self._rows(self.constraints, self.held)
        logs = dict.fromkeys(each for row in rows for each in row.logs)
        # A logarithm that may be zero or negative hides its constraint from the region until late.
        large_logs = [Bound(quotient(constant(3), each.argument)) for each in logs]
        for extra in ([], large_logs) if large_logs else ([],):
            if (region := self._region([*rows, *extra], strict=True)).empty:
                return None
            equations = [r.monomial for r in rows if not r.logs and _pinned(region, r.monomial)]
            for tidy, steps in ((True, _TIDY_STEPS), (False, _STEPS)):
                search = _Backtracking(self, objectives, equations, tidy, steps + len(self.variables))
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
        return Region(rows, self.variables, self.integers, strict=strict)

    @staticmethod
    def _rows(constraints: Mapping[str, Relational], held: Values) -> list[Bound]:
        rows = [Bound(raised(x, way).scaled(value**-way)) for x, value in held.items() for way in (1, -1)]
        return rows + [row for relation in constraints.values() for row in bounds(relation) or ()]

    def _within(self, values: Values) -> list[Relational]:
        return [r for r in self.constraints.values() if _variables(r).keys() <= values.keys()]

    def accepts(self, values: Values, last: Atom) -> bool:
        """Whether the constraints that the `last` of these values completes hold exactly."""
        return all(_truth(r, values) for r in self._within(values) if last in _variables(r))


def _pinned(region: Region, of: Term) -> bool:
    low = region.end(of, -1)
    return low is not None and low > -POINT


def _objective(expression: Quantity) -> Term:
    with suppress(Unreadable):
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
    if truth is None and (parts := bounds(relation)) and not any(part.logs for part in parts):
        return all(part.holds_at(values) for part in parts) or None
    return truth


def _label(held: Atom, value: Fraction) -> str:
    return f"{held.name}={_text(value)}"


def _text(value: Fraction | int) -> str:
    if value.denominator > 1 and value < 1e15 and Fraction(decimal := repr(float(value))) == value:
        return decimal
    return str(value)


@dataclass
class _Backtracking:
    """Fix one variable at a time, in the order of the objectives, and back up when the rest has no room."""

    system: _System
    objectives: Sequence[Term]
    equations: Sequence[Term]
    tidy: bool
    """Insist on short decimals, at the price of a few percent on any variable."""
    steps: int

    def run(self, region: Region, values: Values, reached: int = 0) -> Values | None:
        """Complete `values`. The first `reached` objectives are already held near their best."""
        if len(values) == len(self.system.variables):
            return values
        for child, more, further in islice(self._moves(region, values, reached), _MOST_BRANCHES):
            if (found := self.run(child, more, further)) is not None:
                return found
        return None

    def _moves(self, region: Region, values: Values, reached: int) -> Iterator[_Move]:
        for index, objective in enumerate(self.objectives):
            open_powers = {s: power for s, power in unknowns(objective).items() if s not in values}
            if not open_powers or (index < reached and len(open_powers) > 1):
                continue
            best = region.end(objective, -1)
            if best is None and (scale := self._free_scale(region, values)) is not None:
                return self._fix(region, values, reached, scale, 0)
            if len(open_powers) == 1:
                ((atom, power),) = open_powers.items()
                return self._fix(region, values, reached, atom, -1 if power > 0 else 1)
            if best is not None:
                return self._cap(region, values, index, best)
        rest = [atom for atom in self.system.variables if atom not in values]
        return self._fix(region, values, reached, min(rest, key=lambda s: s not in self.system.integers), 0)

    def _free_scale(self, region: Region, values: Values) -> Atom | None:
        """A variable that only sets the units, and so leaves an objective unbounded until it is fixed."""
        wanted = [set(unknowns(objective)) for objective in self.objectives]
        others = (s for s in self.system.variables if s not in values and {s} not in wanted)
        return next((s for s in others if region.range(raised(s)) == (None, None)), None)

    def _cap(self, region: Region, values: Values, index: int, best: Fraction) -> Iterator[_Move]:
        objective = self.objectives[index]
        for factor in _CAPS[:1] if self.tidy else _CAPS:
            if self._spend() and not (child := region.capped(objective, best + log(factor))).empty:
                yield child, values, index + 1

    def _fix(self, region: Region, values: Values, reached: int, atom: Atom, lean: int) -> Iterator[_Move]:
        low, high = region.range(raised(atom))
        on, whole = lattice(atom, self.equations, values), atom in self.system.integers
        first = None
        for value in candidates(low, high, lean, integer=whole, on=on, tidy=self.tidy):
            too_dear = first and self.tidy and lean and max(value / first, first / value) > _TIDY_COST
            if too_dear or not self._spend():
                return
            more = {**values, atom: value}
            if not (child := region.fixed(atom, value)).empty and self.system.accepts(more, atom):
                first = first or value
                yield child, more, reached

    def _spend(self) -> bool:
        self.steps -= 1
        return self.steps >= 0
