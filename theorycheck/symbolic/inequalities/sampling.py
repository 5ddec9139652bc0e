"""Seeded points that appear to satisfy a formula. They guide the search and never prove anything."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from random import Random

from flint import arb, fmpq

from theorycheck.symbolic.inequalities.balls import Balls, ball_sign, dyadic
from theorycheck.symbolic.inequalities.budget import Budget
from theorycheck.symbolic.inequalities.formulas import NULL, AllOf, Constraint, Formula
from theorycheck.symbolic.inequalities.numbers import simplest_between
from theorycheck.symbolic.inequalities.solving import zeros
from theorycheck.symbolic.inequalities.terms import Atom, Term, constant

SIMPLE = tuple(
    map(fmpq, ("1", "0", "2", "1/2", "-1", "3", "1/4", "-2", "4", "-1/2", "10", "1/10", "1/3", "3/2"))
)
_TRIES = 12


@dataclass(frozen=True)
class Sample:
    recipe: tuple[tuple[Atom, Term], ...]
    """Each variable as a number, or as a term in those before it, which keeps it on a boundary."""
    balls: dict[Atom, arb]


def apparent_sign(ball: arb) -> int | None:
    """A tiny ball around zero is taken for zero."""
    sign = ball_sign(ball)
    return 0 if sign is None and ball.is_finite() and ball.rad() < 1e-50 else sign


def samples(
    formula: Formula, variables: Sequence[Atom], attempts: int, budget: Budget, seed: int = 0
) -> Iterator[Sample]:
    """The early attempts use the simplest numbers, the later ones reach far out and close in."""
    random = Random(seed)
    for attempt in range(attempts):
        order = list(variables)
        random.shuffle(order)
        sample = _draw(list(_branch(formula, random)), order, random, attempt, budget)
        if sample is not None:
            yield sample


def _branch(formula: Formula, random: Random) -> Iterator[Constraint]:
    if isinstance(formula, Constraint):
        yield formula
    elif isinstance(formula, AllOf):
        for part in formula.parts:
            yield from _branch(part, random)
    elif formula.parts:
        yield from _branch(random.choice(formula.parts), random)
    else:
        yield Constraint(constant(1), NULL)


def _draw(
    waiting: list[Constraint], order: list[Atom], random: Random, attempt: int, budget: Budget
) -> Sample | None:
    recipe: list[tuple[Atom, Term]] = []
    balls: dict[Atom, arb] = {}
    for variable in order:
        ready = [c for c in waiting if c.term.variables <= {variable, *balls}]
        waiting = [c for c in waiting if not c.term.variables <= {variable, *balls}]
        ready.sort(key=lambda c: c.term.size)
        for value, ball in _candidates(variable, ready, balls, random, attempt, budget):
            at = Balls({**balls, variable: ball})
            if all(_satisfied(c, at, budget) for c in ready):
                recipe.append((variable, value if isinstance(value, Term) else constant(value)))
                balls[variable] = ball
                break
        else:
            return None
    return Sample(tuple(recipe), balls) if all(_satisfied(c, Balls(balls), budget) for c in waiting) else None


def _satisfied(constraint: Constraint, at: Balls, budget: Budget) -> bool:
    budget.spend(1 + constraint.term.size)
    return apparent_sign(at.of(constraint.term)) in constraint.signs


def _candidates(
    variable: Atom,
    ready: list[Constraint],
    balls: dict[Atom, arb],
    random: Random,
    attempt: int,
    budget: Budget,
) -> Iterator[tuple[Term | fmpq, arb]]:
    at = Balls(balls)
    equations = [c for c in ready if c.signs == NULL]
    marks = [(m, at.of(m)) for c in equations or ready for m in zeros(c.term, variable)]
    budget.spend(10 + sum(mark.size for mark, _ in marks))
    marks = [(mark, ball) for mark, ball in marks if ball.is_finite()]
    random.shuffle(marks)
    if equations or random.random() < 0.15:
        yield from marks
    edges = sorted({edge for _, ball in marks if (edge := dyadic(ball)) is not None})
    anchors = [fmpq(0), *edges, *edges, *(v for ball in balls.values() if (v := dyadic(ball)) is not None)]
    for _ in range(_TRIES):
        value = _number(random, attempt, anchors, edges)
        budget.spend(4)
        yield value, arb(value)
    for lo, hi in pairwise([None, *edges, None]):
        if lo is None or hi is None or hi - lo > (abs(lo) + abs(hi)) / 2**100:
            value = _within(lo, hi, random)
            yield value, arb(value)
    yield from marks


def _within(lo: fmpq | None, hi: fmpq | None, random: Random) -> fmpq:
    if lo is None or hi is None:
        margin = max(abs(lo or hi or fmpq(0)) / 2**100, fmpq(1, 2**100))
        return simplest_between(None if lo is None else lo + margin, None if hi is None else hi - margin)
    cell = random.randint(1, 16)
    return simplest_between(lo + (hi - lo) * cell / 18, lo + (hi - lo) * (cell + 1) / 18)


def _number(random: Random, attempt: int, anchors: list[fmpq], edges: list[fmpq]) -> fmpq:
    kind = random.random()
    if attempt < 4 or kind < 0.3:
        return random.choice(SIMPLE[: 5 + 3 * attempt])
    reach = min(1 + attempt // 8, 12)
    side = random.choice((-1, 1))
    if kind < 0.55:
        return side * random.randint(1, 9) * fmpq(10) ** random.randint(-reach, reach)
    if kind < 0.7 and len(edges) > 1 and edges[-1] - edges[0] > abs(edges[0]) / 2**100:
        return _within(edges[0], edges[-1], random)
    anchor = random.choice(anchors)
    step = side * (abs(anchor) or fmpq(1)) * random.randint(1, 9) / fmpq(10) ** random.randint(0, reach)
    return simplest_between(*sorted((anchor + step / 2, anchor + step)))
