"""A formula in one variable, decided on each cell of the line on which none of its terms changes sign."""

from functools import partial
from itertools import compress, pairwise, starmap

from theorycheck.solvers.inequalities.budget import Budget
from theorycheck.solvers.inequalities.formulas import Condition, Constraint, constraints_of
from theorycheck.solvers.inequalities.proof import ProofTree, brief
from theorycheck.solvers.inequalities.signchart import (
    Cut,
    Isolation,
    SignChart,
    Unresolved,
    compare,
    cut_at,
    inside,
)
from theorycheck.solvers.inequalities.solving import linear_in
from theorycheck.solvers.logic import leaves, truth
from theorycheck.terms.normal.algebra import closed_sign, is_zero, quotient
from theorycheck.terms.normal.signs import NONNEGATIVE, POSITIVE
from theorycheck.terms.normal.sums import ONE, ZERO, Atom, Term, TooLarge, Undefined

_WORDS = {1: "positive", 0: "zero", -1: "negative", None: "undefined"}


def survey(formula: Condition, variable: Atom, budget: Budget) -> tuple[list[Cut], SignChart | None]:
    """One point of each cell where the formula is true, and the chart if it shows that none is missed."""
    try:
        start, stop = _range(formula, variable)
        chart = SignChart(variable, start, stop, budget)
        if start is not None and stop is not None and compare(start, stop) >= 0:
            samples = [start]
        else:
            ends = [start, *chart.cuts(c.term for c in leaves(formula)), stop]
            samples = [*starmap(inside, pairwise(ends)), *filter(None, ends)]
    except (Unresolved, Undefined, TooLarge):
        return [], None
    truths = [truth(formula, partial(_holds, chart, sample)) for sample in samples]
    return list(compress(samples, truths)), None if None in truths else chart


def _range(formula: Condition, variable: Atom) -> tuple[Cut | None, Cut | None]:
    ends: dict[int, Cut] = {}
    for part in constraints_of(formula):
        line = linear_in(part.term, variable) if part.signs in (POSITIVE, NONNEGATIVE) else None
        if line is not None and (side := closed_sign(line[0])):
            edge = cut_at(quotient(-line[1], line[0]))
            if side not in ends or compare(edge, ends[side]) == side:
                ends[side] = edge
    return ends.get(1), ends.get(-1)


def _holds(chart: SignChart, at: Cut, constraint: Constraint) -> bool | None:
    try:
        return chart.sign(constraint.term, at) in constraint.signs
    except (Unresolved, Undefined, TooLarge):
        return None


def explained(chart: SignChart, terms: list[Term]) -> tuple[ProofTree, ...]:
    """The chart as a reader would draw it: the last derivative first, the signs of `terms` last."""
    moves = [_argument(chart, argument) for argument in chart.arguments]
    if chart.start is None or chart.stop is None or compare(chart.start, chart.stop) < 0:
        moves += [f"So {brief(term)} is {_signs(chart, term)}." for term in terms]
    return tuple(ProofTree(move) for move in moves)


def _argument(chart: SignChart, argument: Isolation) -> str:
    factor, divisor, slope, turns, zeros = argument
    scaled = "It" if divisor == ONE else f"Divided by {brief(divisor)}, it"
    where = f"between the points {_listed(turns)}" if turns else "throughout"
    found = f"vanishes only at {chart.variable.name} = {_listed(zeros)}" if zeros else "has no isolated zero"
    slope = ZERO if is_zero(slope) else slope
    return (
        f"Take {brief(factor)}. {scaled} has derivative {brief(slope)}, so is monotone {where}; "
        f"by the values and limits at the ends, it {found} inside the range."
    )


def _signs(chart: SignChart, term: Term) -> str:
    ends = [chart.start, *chart.cuts([term]), chart.stop]
    cells = []
    for left, right in pairwise(ends):
        if left is not None:
            cells.append(f"{_word(chart, term, left)} at {_place(left)}")
        span = f"({'-inf' if left is None else _place(left)}, {'inf' if right is None else _place(right)})"
        cells.append(f"{_word(chart, term, inside(left, right))} on {span}")
    if chart.stop is not None:
        cells.append(f"{_word(chart, term, chart.stop)} at {_place(chart.stop)}")
    return ", ".join(cells)


def _word(chart: SignChart, term: Term, at: Cut) -> str:
    try:
        return _WORDS[chart.sign(term, at)]
    except (Unresolved, Undefined, TooLarge):
        return "of unknown sign"


def _listed(cuts: tuple[Cut, ...]) -> str:
    return ", ".join(_place(cut) for cut in cuts)


def _place(cut: Cut) -> str:
    return brief(cut.exact) if cut.exact is not None else f"about {cut.ball.str(6, radius=False)}"
