"""The search for a short exact point of a formula. The caller's `accept` has the last word on each."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache

from flint import ctx, fmpq

from theorycheck.solvers.inequalities.budget import Budget, OutOfSteps
from theorycheck.solvers.inequalities.formulas import Condition, Constraint, having, mapped, variables_in
from theorycheck.solvers.inequalities.lemmas import lemma_sets, with_lemmas
from theorycheck.solvers.inequalities.line import survey
from theorycheck.solvers.inequalities.nlsat import Polynomials
from theorycheck.solvers.inequalities.numbers import height, rounded
from theorycheck.solvers.inequalities.sampling import SIMPLE, Draws, apparent_sign
from theorycheck.solvers.logic import FALSE, leaves, truth
from theorycheck.terms.normal.algebra import substituted
from theorycheck.terms.normal.balls import PRECISION, Balls, dyadic
from theorycheck.terms.normal.sums import ONE, Atom, Term, TooLarge, Undefined, constant

Point = dict[Atom, Term]
Recipe = Sequence[tuple[Atom, Term]]

QUICK_SEARCH = 40_000
MODEL_SEARCH = 150_000
_LONG_SEARCH = 250_000
_ENOUGH = 6
_STEPS_PER_CHECK = 2_000
_STEPS_PER_SLICE = 25_000
_RLIMIT = 40_000


def _restricted(formula: Condition, values: Mapping[Atom, Term]) -> Condition:
    def change(constraint: Constraint) -> Condition:
        try:
            return having(substituted(constraint.term, values), constraint.signs)
        except Undefined:
            return FALSE

    return mapped(formula, change)


class WitnessSearch:
    """Each way of looking has steps of its own."""

    def __init__(
        self, formula: Condition, variables: Sequence[Atom], accept: Callable[[Point], bool]
    ) -> None:
        self._formula, self._variables, self._accept = formula, variables, accept
        self._free = variables_in(formula)
        self._size = sum(constraint.term.size for constraint in leaves(formula))

    def quick(self) -> Point | None:
        point = self._first(self._samples(60 if self._free else 1), QUICK_SEARCH)
        if point is None and len(self._free) == 1:
            point = self._first(self._on_the_only_line(), _LONG_SEARCH)
        return point

    def thorough(self, polynomials: Polynomials, region: Condition) -> Point | None:
        if not self._free:
            return None
        relaxed = with_lemmas(self._formula, next(lemma_sets(self._formula)))
        point = self._first(self._near_model(polynomials, relaxed), MODEL_SEARCH)
        if point is None:
            point = self._first(self._samples(1_000), _LONG_SEARCH)
        if point is None and len(self._free) > 1:
            point = self._first(self._on_lines(region), _LONG_SEARCH)
        if point is None:
            # Far out in a tail, as in 1 - erf(30), the difference is below the usual precision.
            with ctx.workprec(8 * PRECISION):
                point = self._first(self._samples(200), QUICK_SEARCH)
        return point

    def _first(self, recipes: Iterator[Recipe], steps: int) -> Point | None:
        self._budget = Budget(steps)
        self._rejected: set[tuple[Term, ...]] = set()
        with suppress(OutOfSteps, TooLarge):
            for recipe in recipes:
                if (point := self._checked(recipe)) is not None:
                    with suppress(OutOfSteps):
                        for tidier in self._tidied(list(recipe)):
                            point = tidier
                    return point
        return None

    def _samples(self, attempts: int) -> Iterator[Recipe]:
        found: list[Recipe] = []
        with suppress(OutOfSteps):
            share = self._budget.share(self._budget.steps * 2 // 3)
            for sample in Draws(self._formula, self._variables).first(attempts, share):
                found.append(sample.recipe)
                if len(found) == _ENOUGH * (1 + 2 * any(_cost(recipe) >= 1_000 for recipe in found)):
                    break
        yield from sorted(found, key=_cost)

    def _near_model(self, polynomials: Polynomials, relaxed: Condition) -> Iterator[Recipe]:
        """Start from a model of `relaxed`, in which z3 was free to get exp and log wrong."""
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
            again = polynomials.check(_restricted(self._formula, held), _RLIMIT, self._budget).model()
            yield [(v, constant(again[v]) if v in again else value) for v, value in recipe]
        for variable in self._free:
            yield from self._on_line(recipe, variable, self._budget.share(_STEPS_PER_SLICE))

    def _on_the_only_line(self) -> Iterator[Recipe]:
        yield from self._on_line([(v, ONE) for v in self._variables], self._free[0], self._budget)

    def _on_lines(self, region: Condition) -> Iterator[Recipe]:
        """Hold all variables but one at a point of `region`, and decide the formula on that whole line."""
        free, seen = self._free, set()
        for number, start in enumerate(Draws(region, self._variables, seed=1).first(200, self._budget)):
            for variable in free[number % len(free) :][:1] if len(free) > 3 else free:
                others = tuple(entry for entry in start.recipe if entry[0] != variable)
                if (key := frozenset(others)) not in seen:
                    seen.add(key)
                    yield from self._on_line(start.recipe, variable, self._budget.share(_STEPS_PER_SLICE))

    def _on_line(self, recipe: Recipe, variable: Atom, budget: Budget) -> Iterator[Recipe]:
        others = [entry for entry in recipe if entry[0] != variable]
        try:
            budget.spend(30 * self._size)
            line = _restricted(self._formula, _resolved(others))
            cuts, _ = survey(line, variable, budget)
        except (OutOfSteps, TooLarge, Undefined):
            self._budget.spend(0)
            return
        recipes = ([(variable, cut.exact), *others] for cut in cuts if cut.exact is not None)
        yield from sorted(recipes, key=_cost)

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
