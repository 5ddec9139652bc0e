"""The search for a short exact point of a formula. The caller's `accept` has the last word on each."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache

from flint import ctx, fmpq

from theorycheck.solvers.inequalities.budget import Budget, OutOfSteps
from theorycheck.solvers.inequalities.formulas import Condition, Constraint, having, mapped, variables_in
from theorycheck.solvers.inequalities.line import survey
from theorycheck.solvers.inequalities.numbers import height, rounded
from theorycheck.solvers.inequalities.polynomial import Polynomials
from theorycheck.solvers.inequalities.sampling import SIMPLE, Draw, Draws, apparent_sign
from theorycheck.solvers.logic import FALSE, leaves, truth
from theorycheck.terms.normal.algebra import substituted
from theorycheck.terms.normal.balls import PRECISION, Balls, dyadic
from theorycheck.terms.normal.sums import ONE, Atom, Term, TooLarge, Undefined, constant

Point = dict[Atom, Term]
Recipe = Sequence[tuple[Atom, Term]]

_ENOUGH = 6
_STEPS_PER_CHECK = 2_000
_STEPS_PER_SLICE = 25_000
_RLIMIT = 40_000


def restricted(formula: Condition, values: Mapping[Atom, Term]) -> Condition:
    def change(constraint: Constraint) -> Condition:
        try:
            return having(substituted(constraint.term, values), constraint.signs)
        except Undefined:
            return FALSE

    return mapped(formula, change)


class WitnessSearch:
    def __init__(
        self, formula: Condition, variables: Sequence[Atom], accept: Callable[[Point], bool], budget: Budget
    ) -> None:
        self._formula, self._variables, self._accept, self._budget = formula, variables, accept, budget
        self._size = sum(constraint.term.size for constraint in leaves(formula))
        self._rejected: set[tuple[Term, ...]] = set()

    def by_sampling(self, attempts: int) -> Point | None:
        found: list[Recipe] = []
        with suppress(OutOfSteps):
            share = self._budget.share(self._budget.steps * 2 // 3)
            for sample in Draws(self._formula, self._variables).first(attempts, share):
                found.append(sample.recipe)
                if len(found) == _ENOUGH * (1 + 2 * any(_cost(recipe) >= 1_000 for recipe in found)):
                    break
        return self._first(sorted(found, key=_cost))

    def along_lines(self, region: Condition, attempts: int) -> Point | None:
        """Hold all variables but one at a point of `region`, and decide the formula on that whole line."""
        free = variables_in(self._formula)
        if len(free) == 1:
            return self._first(self._on_line([(v, ONE) for v in self._variables], free[0], self._budget))
        starts = Draws(region, self._variables, seed=1).first(attempts, self._budget)
        return self._first(self._on_lines(starts, free))

    def from_models(self, polynomials: Polynomials, relaxed: Condition) -> Point | None:
        """Start from a model of `relaxed`, in which z3 was free to get exp and log wrong."""
        return self._first(self._near_model(polynomials, relaxed))

    def _near_model(self, polynomials: Polynomials, relaxed: Condition) -> Iterator[Recipe]:
        answer = polynomials.check(relaxed, 10 * _RLIMIT, self._budget)
        if answer.status != "sat":
            return
        model = answer.model()
        recipe = [(variable, constant(model.get(variable, 1))) for variable in self._variables]
        yield recipe
        powers = (power for c in leaves(self._formula) for power in c.term.powers)
        hard = {v for atom, _ in powers if atom.kind in ("exp", "log", "erf") for v in atom.variables}
        if hard and len(hard) < len(recipe):
            held = {variable: value for variable, value in recipe if variable in hard}
            again = polynomials.check(restricted(self._formula, held), _RLIMIT, self._budget).model()
            yield [(v, constant(again[v]) if v in again else value) for v, value in recipe]
        for variable in variables_in(self._formula):
            yield from self._on_line(recipe, variable, self._budget.share(_STEPS_PER_SLICE))

    def _on_lines(self, starts: Iterable[Draw], free: list[Atom]) -> Iterator[Recipe]:
        seen = set()
        for number, start in enumerate(starts):
            for variable in free[number % len(free) :][:1] if len(free) > 3 else free:
                others = tuple(entry for entry in start.recipe if entry[0] != variable)
                if (key := frozenset(others)) not in seen:
                    seen.add(key)
                    yield from self._on_line(start.recipe, variable, self._budget.share(_STEPS_PER_SLICE))

    def _on_line(self, recipe: Recipe, variable: Atom, budget: Budget) -> Iterator[Recipe]:
        others = [entry for entry in recipe if entry[0] != variable]
        try:
            budget.spend(30 * self._size)
            line = restricted(self._formula, _resolved(others))
            cuts = survey(line, variable, budget).points
        except (OutOfSteps, TooLarge, Undefined):
            self._budget.spend(0)
            return
        yield from sorted(
            ([(variable, cut.exact), *others] for cut in cuts if cut.exact is not None), key=_cost
        )

    def _first(self, recipes: Iterable[Recipe]) -> Point | None:
        with suppress(OutOfSteps, TooLarge):
            for recipe in recipes:
                point = self._checked(recipe)
                if point is not None:
                    with suppress(OutOfSteps):
                        for tidier in self._tidied(list(recipe)):
                            point = tidier
                    return point
        return None

    def _checked(self, recipe: Recipe) -> Point | None:
        self._budget.spend(self._size + 5)
        at = Balls({})
        for variable, value in recipe:
            at = at.plus(variable, at.of(value))
        if not truth(self._formula, lambda c: apparent_sign(at.of(c.term)) in {*c.signs, None}):
            return None
        try:
            point = _resolved(recipe)
        except (Undefined, TooLarge):
            return None
        key = tuple(point[variable] for variable in self._variables)
        if key in self._rejected:
            return None
        self._budget.spend(_STEPS_PER_CHECK)
        if self._accept(point):
            return point
        self._rejected.add(key)
        return None

    def _tidied(self, recipe: list[tuple[Atom, Term]]) -> Iterator[Point]:
        """Ever shorter accepted points, changing one variable at a time."""
        self._budget = Budget(60_000)
        for place in [*range(len(recipe))] * 2:
            variable, old = recipe[place]
            for value in _shorter(_resolved(recipe)[variable]):
                trial = [*recipe[:place], (variable, constant(value)), *recipe[place + 1 :]]
                if constant(value) != old and (point := self._checked(trial)) is not None:
                    recipe = trial
                    yield point
                    break


def _resolved(recipe: Recipe) -> Point:
    point: Point = {}
    for variable, value in recipe:
        point[variable] = substituted(value, point) if value.variables else value
    return point


def _cost(recipe: Recipe) -> int:
    try:
        values = _resolved(recipe).values()
    except (Undefined, TooLarge):
        return 10**9
    return sum(1_000 * v.size if v.rational is None else height(v.rational) for v in values)


@lru_cache(maxsize=1024)
def _shorter(value: Term) -> tuple[fmpq, ...]:
    number = value.rational
    limit = 10**9 if number is None else height(number)
    if number is None:
        with ctx.workprec(PRECISION):
            number = dyadic(Balls({}).of(value))
    near = [] if number is None else [rounded(number, n, up=up) for n in range(13) for up in (False, True)]
    far = [fmpq(10) ** n for n in (2, -2, 3, -3, 6, -6)]
    return tuple(sorted((c for c in dict.fromkeys([*SIMPLE, *near, *far]) if height(c) < limit), key=height))
