"""Interval arithmetic with subdivision, for inequalities in several variables that have room to spare."""

from math import inf, isfinite

from theorycheck.solvers.inequalities.budget import Budget
from theorycheck.solvers.inequalities.facts import Facts
from theorycheck.solvers.inequalities.formulas import Constraint, domain
from theorycheck.solvers.inequalities.intervals import EVERYTHING, Box, Enclosure, Interval
from theorycheck.solvers.inequalities.printing import stated
from theorycheck.solvers.inequalities.proof import ProofTree
from theorycheck.solvers.inequalities.prover import SignProver, Subgoal
from theorycheck.terms.normal.algebra import derivative
from theorycheck.terms.normal.signs import NULL
from theorycheck.terms.normal.sums import Atom, Term

_MAX_SPLITS = 60
_MAX_NESTING = 6


def by_subdivision(prover: SignProver, subgoal: Subgoal) -> ProofTree | None:
    facts, goal, written, _ = subgoal
    suited = subgoal.suits_calculus and goal.term.variables and prover.nesting <= _MAX_NESTING
    if suited and not prover.seen(facts, goal.term, NULL):
        with prover.limited(prover.budget.steps // 2):
            if (count := _boxes_needed(facts, written, prover.budget)) is not None:
                text = f"{stated(goal)}, by interval arithmetic on {count} boxes that cover the range."
                return ProofTree(text, method="interval subdivision")
    return None


def _boxes_needed(facts: Facts, goal: Constraint, budget: Budget) -> int | None:
    """How many boxes cover the facts, if on each the goal holds or a fact fails."""
    variables = sorted({*facts.variables, *goal.term.variables})
    slopes = {v: derivative(goal.term, v) for v in variables if v in goal.term.variables}
    guards = [guard for v in slopes for guard in domain(goal.term, v)]
    cost = 4 * (
        2 * goal.term.size + sum(t.size for t in (*slopes.values(), *(c.term for c in facts.constraints)))
    )
    pending = [({v: facts.enclosure.box.get(v, EVERYTHING) for v in variables}, 0)]
    count = 0
    while pending:
        budget.spend(cost)
        box, splits = pending.pop()
        over = Enclosure(box)
        if (
            over.of(goal.term).signs <= goal.signs
            or any(not over.of(fact.term).signs & fact.signs for fact in facts.constraints)
            or (
                all(over.of(g.term).signs <= g.signs for g in guards)
                and _by_slopes(goal.term, slopes, over).signs <= goal.signs
            )
        ):
            count += 1
            continue
        variable = max(
            variables, key=lambda v: _relative_width(box[v], facts.enclosure.box.get(v, EVERYTHING))
        )
        lo, hi = box[variable]
        middle = _middle(box[variable])
        if splits > _MAX_SPLITS or not lo < middle < hi:
            return None
        pending += [
            ({**box, variable: half}, splits + 1) for half in (Interval(lo, middle), Interval(middle, hi))
        ]
    return count


def _by_slopes(term: Term, slopes: dict[Atom, Term], over: Enclosure) -> Interval:
    """The mean value form, whose error falls as the square of the width."""
    centre: Box = {v: Interval(_middle(side), _middle(side)) for v, side in over.box.items()}
    result = Enclosure(centre).of(term)
    for variable, slope in slopes.items():
        result = result.plus(over.of(slope).times(over.box[variable].plus(centre[variable].negated())))
    return result


def _middle(side: Interval) -> float:
    if isfinite(side.lo) and isfinite(side.hi):
        return min(max(side.lo / 2 + side.hi / 2, side.lo), side.hi)
    if side == EVERYTHING:
        return 0.0
    end = side.lo if side.hi == inf else side.hi
    middle = end + (1 + abs(end)) * (1 if side.hi == inf else -1)
    return middle if isfinite(middle) else end


def _relative_width(side: Interval, whole: Interval) -> float:
    if isfinite(whole.hi - whole.lo):
        return (side.hi - side.lo) / (whole.hi - whole.lo) if whole.hi > whole.lo else 0.0
    lo, hi = (end / (1 + abs(end)) if isfinite(end) else 1.0 if end > 0 else -1.0 for end in side)
    return hi - lo
