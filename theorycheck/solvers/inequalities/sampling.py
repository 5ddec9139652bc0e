"""Seeded points that appear to satisfy a formula. They guide the search and never prove anything."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from random import Random
from typing import NamedTuple

from flint import arb, fmpq

from theorycheck.solvers.inequalities.budget import Budget
from theorycheck.solvers.inequalities.formulas import Condition, Constraint
from theorycheck.solvers.inequalities.numbers import simplest_between
from theorycheck.solvers.inequalities.solving import zeros
from theorycheck.solvers.logic import Both
from theorycheck.terms.normal.balls import Balls, ball_sign, dyadic
from theorycheck.terms.normal.signs import NULL
from theorycheck.terms.normal.sums import Atom, Term, constant

SIMPLE = tuple(
    map(fmpq, ("1", "0", "2", "1/2", "-1", "3", "1/4", "-2", "4", "-1/2", "10", "1/10", "1/3", "3/2"))
)
_TRIES = 12
FEW_TRIES = 3
"""Enough where nobody reads the numbers: a variable that misses these is put between its bounds."""
_HAIR = fmpq(1, 2**100)


class Draw(NamedTuple):
    recipe: tuple[tuple[Atom, Term], ...]
    """Each variable as a number, or as a term in those before it, which keeps it on a boundary."""
    balls: dict[Atom, arb]
    at: Balls


def apparent_sign(ball: arb) -> int | None:
    """A tiny ball around zero is taken for zero."""
    sign = ball_sign(ball)
    return 0 if sign is None and ball.is_finite() and ball.rad() < 1e-50 else sign


class Draws:
    """The samples of one formula, each drawn when it is first wanted and then kept.

    The early attempts use the simplest numbers, the later ones reach far out and close in.
    """

    def __init__(
        self, formula: Condition, variables: Sequence[Atom], seed: int = 0, tries: int = _TRIES
    ) -> None:
        self._formula, self._variables, self._random = formula, variables, Random(seed)
        self._tries = tries
        self._drawn: list[Draw | None] = []

    def first(self, attempts: int, budget: Budget) -> Iterator[Draw]:
        """What the first so many attempts give."""
        for attempt in range(attempts):
            if attempt == len(self._drawn):
                self._drawn.append(self._draw(budget))
            if (sample := self._drawn[attempt]) is not None:
                yield sample

    def _draw(self, budget: Budget) -> Draw | None:
        order = list(self._variables)
        self._random.shuffle(order)
        waiting, draw = list(_branch(self._formula, self._random)), Draw((), {}, Balls({}))
        for variable in order:
            placed = {*draw.balls, variable}
            ready = sorted((c for c in waiting if c.term.variables <= placed), key=lambda c: c.term.size)
            waiting = [c for c in waiting if not c.term.variables <= placed]
            for value, ball in self._candidates(variable, ready, draw, budget):
                if _satisfied(ready, at := draw.at.plus(variable, ball), budget):
                    term = value if isinstance(value, Term) else constant(value)
                    draw = Draw((*draw.recipe, (variable, term)), {**draw.balls, variable: ball}, at)
                    break
            else:
                return None
        return draw if _satisfied(waiting, draw.at, budget) else None

    def _candidates(
        self, variable: Atom, ready: list[Constraint], so_far: Draw, budget: Budget
    ) -> Iterator[tuple[Term | fmpq, arb]]:
        equations = [c for c in ready if c.signs == NULL]
        marks = [(m, so_far.at.of(m)) for c in equations or ready for m in zeros(c.term, variable)]
        budget.spend(10 + sum(mark.size for mark, _ in marks))
        marks = [(mark, ball) for mark, ball in marks if ball.is_finite()]
        self._random.shuffle(marks)
        if equations or self._random.random() < 0.15:
            yield from marks
        edges = [edge for edge, _ in groupby(sorted(_midpoints(ball for _, ball in marks)))]
        for _ in range(self._tries):
            value = _number(self._random, len(self._drawn), edges, so_far)
            budget.spend(4)
            yield value, arb(value)
        for lo, hi in pairwise([None, *edges, None]):
            if lo is None or hi is None or hi - lo > (abs(lo) + abs(hi)) * _HAIR:
                value = _within(lo, hi, self._random)
                yield value, arb(value)
        yield from marks


def _branch(formula: Condition, random: Random) -> Iterator[Constraint]:
    if isinstance(formula, Constraint):
        yield formula
    elif isinstance(formula, Both):
        for part in formula.parts:
            yield from _branch(part, random)
    elif formula.parts:
        yield from _branch(random.choice(formula.parts), random)
    else:
        yield Constraint(constant(1), NULL)


def _satisfied(constraints: list[Constraint], at: Balls, budget: Budget) -> bool:
    for constraint in constraints:
        budget.spend(1 + constraint.term.size)
        if apparent_sign(at.of(constraint.term)) not in constraint.signs:
            return False
    return True


def _midpoints(balls: Iterable[arb]) -> list[fmpq]:
    return [value for value in map(dyadic, balls) if value is not None]


def _within(lo: fmpq | None, hi: fmpq | None, random: Random) -> fmpq:
    if lo is None or hi is None:
        margin = max(abs(lo or hi or fmpq(0)) * _HAIR, _HAIR)
        return simplest_between(None if lo is None else lo + margin, None if hi is None else hi - margin)
    step = (hi - lo) / 18
    start = lo + step * random.randint(1, 16)
    return simplest_between(start, start + step)


def _number(random: Random, attempt: int, edges: list[fmpq], so_far: Draw) -> fmpq:
    """`edges` are where constraints change sign."""
    kind = random.random()
    if attempt < 4 or kind < 0.3:
        return random.choice(SIMPLE[: 5 + 3 * attempt])
    reach = min(1 + attempt // 8, 12)
    side = random.choice((-1, 1))
    if kind < 0.55:
        return side * random.randint(1, 9) * fmpq(10) ** random.randint(-reach, reach)
    if kind < 0.7 and len(edges) > 1 and edges[-1] - edges[0] > abs(edges[0]) * _HAIR:
        return _within(edges[0], edges[-1], random)
    anchor = random.choice([fmpq(0), *edges, *edges, *_midpoints(so_far.balls.values())])
    step = (abs(anchor) or fmpq(1)) * fmpq(side * random.randint(1, 9), 2 * 10 ** random.randint(0, reach))
    near = anchor + step
    return simplest_between(near, near + step) if side > 0 else simplest_between(near + step, near)
