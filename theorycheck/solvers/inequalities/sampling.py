"""Seeded points that appear to satisfy a formula. They guide the search and never prove anything."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise
from random import Random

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


@dataclass(frozen=True)
class Draw:
    values: tuple[tuple[Atom, Term | fmpq], ...]
    """Each variable as a number, or as a term in those before it, which keeps it on a boundary."""
    balls: dict[Atom, arb]
    at: Balls

    @cached_property
    def recipe(self) -> tuple[tuple[Atom, Term], ...]:
        return tuple((v, value if isinstance(value, Term) else constant(value)) for v, value in self.values)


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
                order = list(self._variables)
                self._random.shuffle(order)
                constraints = list(_branch(self._formula, self._random))
                self._drawn.append(_draw(constraints, order, self._random, attempt, self._tries, budget))
            if (sample := self._drawn[attempt]) is not None:
                yield sample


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


def _draw(
    waiting: list[Constraint], order: list[Atom], random: Random, attempt: int, tries: int, budget: Budget
) -> Draw | None:
    values: list[tuple[Atom, Term | fmpq]] = []
    balls: dict[Atom, arb] = {}
    at, placed = Balls({}), set()
    for variable in order:
        placed.add(variable)
        ready = [c for c in waiting if c.term.variables <= placed]
        if ready:
            waiting = [c for c in waiting if not c.term.variables <= placed]
            ready.sort(key=lambda c: c.term.size)
        for value, ball in _candidates(variable, ready, balls, at, random, attempt, tries, budget):
            trial = at.plus(variable, ball)
            if _satisfied(ready, trial, budget):
                values.append((variable, value))
                balls[variable], at = ball, trial
                break
        else:
            return None
    return Draw(tuple(values), balls, at) if _satisfied(waiting, at, budget) else None


def _satisfied(constraints: list[Constraint], at: Balls, budget: Budget) -> bool:
    for constraint in constraints:
        budget.spend(1 + constraint.term.size)
        if apparent_sign(at.of(constraint.term)) not in constraint.signs:
            return False
    return True


class _Landmarks:
    """Where constraints change sign, and other places to come close to. Most candidates need neither."""

    def __init__(self, marks: list[tuple[Term, arb]], balls: dict[Atom, arb]) -> None:
        self._marks, self._balls = marks, balls

    @cached_property
    def edges(self) -> list[fmpq]:
        edges = sorted(edge for _, ball in self._marks if (edge := dyadic(ball)) is not None)
        return [edge for edge, _ in groupby(edges)]

    @cached_property
    def anchors(self) -> list[fmpq]:
        others = (value for ball in self._balls.values() if (value := dyadic(ball)) is not None)
        return [fmpq(0), *self.edges, *self.edges, *others]


def _candidates(
    variable: Atom,
    ready: list[Constraint],
    balls: dict[Atom, arb],
    at: Balls,
    random: Random,
    attempt: int,
    tries: int,
    budget: Budget,
) -> Iterator[tuple[Term | fmpq, arb]]:
    equations = [c for c in ready if c.signs == NULL]
    marks = [(m, at.of(m)) for c in equations or ready for m in zeros(c.term, variable)]
    budget.spend(10 + sum(mark.size for mark, _ in marks))
    marks = [(mark, ball) for mark, ball in marks if ball.is_finite()]
    random.shuffle(marks)
    if equations or random.random() < 0.15:
        yield from marks
    landmarks = _Landmarks(marks, balls)
    for _ in range(tries):
        value = _number(random, attempt, landmarks)
        budget.spend(4)
        yield value, arb(value)
    for lo, hi in pairwise([None, *landmarks.edges, None]):
        if lo is None or hi is None or hi - lo > (abs(lo) + abs(hi)) * _HAIR:
            value = _within(lo, hi, random)
            yield value, arb(value)
    yield from marks


def _within(lo: fmpq | None, hi: fmpq | None, random: Random) -> fmpq:
    if lo is None or hi is None:
        margin = max(abs(lo or hi or fmpq(0)) * _HAIR, _HAIR)
        return simplest_between(None if lo is None else lo + margin, None if hi is None else hi - margin)
    step = (hi - lo) / 18
    start = lo + step * random.randint(1, 16)
    return simplest_between(start, start + step)


def _number(random: Random, attempt: int, landmarks: _Landmarks) -> fmpq:
    kind = random.random()
    if attempt < 4 or kind < 0.3:
        return random.choice(SIMPLE[: 5 + 3 * attempt])
    reach = min(1 + attempt // 8, 12)
    side = random.choice((-1, 1))
    if kind < 0.55:
        return side * random.randint(1, 9) * fmpq(10) ** random.randint(-reach, reach)
    if kind < 0.7 and len(edges := landmarks.edges) > 1 and edges[-1] - edges[0] > abs(edges[0]) * _HAIR:
        return _within(edges[0], edges[-1], random)
    anchor = random.choice(landmarks.anchors)
    step = (abs(anchor) or fmpq(1)) * fmpq(side * random.randint(1, 9), 2 * 10 ** random.randint(0, reach))
    near = anchor + step
    return simplest_between(near, near + step) if side > 0 else simplest_between(near + step, near)
