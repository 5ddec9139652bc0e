"""The ways to prove a sign condition, in the order in which they are tried."""

from math import inf, isfinite

from theorycheck.solvers.inequalities.budget import Budget
from theorycheck.solvers.inequalities.facts import Facts
from theorycheck.solvers.inequalities.formulas import Constraint, domain
from theorycheck.solvers.inequalities.intervals import EVERYTHING, Box, Enclosure, Interval
from theorycheck.solvers.inequalities.lemmas import by_arithmetic
from theorycheck.solvers.inequalities.line import explained, survey
from theorycheck.solvers.inequalities.monotone import by_derivative
from theorycheck.solvers.inequalities.proof import ProofTree, brief, stated
from theorycheck.solvers.inequalities.prover import SignProver, Subgoal, Tactic, abs_atoms, signed
from theorycheck.solvers.inequalities.solving import linear_in
from theorycheck.solvers.logic import both, negated
from theorycheck.terms.normal.algebra import derivative, held
from theorycheck.terms.normal.factoring import factored
from theorycheck.terms.normal.signs import NONNEGATIVE, NONZERO, NULL, POSITIVE
from theorycheck.terms.normal.sums import Atom, Term, product

_MAX_SPLITS = 60
_MAX_NESTING = 6
_RLIMIT = 20_000


def _on_the_line(prover: SignProver, subgoal: Subgoal) -> ProofTree | None:
    facts, goal, _, depth = subgoal
    if len(goal.term.variables) != 1:
        return None
    (variable,) = goal.term.variables
    own = [fact for fact in facts.constraints if fact.term.variables == {variable}]
    own += facts.bounds_on(variable) if len(own) < len(facts.constraints) else []
    with prover.limited(300_000 if depth else 40_000):
        points, chart = survey(both(*own, negated(goal)), variable, prover.budget)
        if chart is not None and not points:
            curved = [c.term for c in own if linear_in(c.term, variable) is None]
            where = f" where {stated(both(*own))}" if own else f" for every {variable.name}"
            moves = explained(chart, list(dict.fromkeys([*curved, goal.term])))
            return ProofTree(f"{stated(goal)}{where}, by a chart of signs:", moves, "a chart of signs")
    return None


def _by_arithmetic(prover: SignProver, subgoal: Subgoal) -> ProofTree | None:
    return by_arithmetic(prover.polynomials, subgoal.facts.formula, subgoal.goal, _RLIMIT, prover.budget)


def _by_cases_of_abs(prover: SignProver, subgoal: Subgoal) -> ProofTree | None:
    facts, _, goal, depth = subgoal
    atoms = abs_atoms(facts, goal)
    if not atoms:
        return None
    cases = []
    for sign in (1, -1):
        side = Constraint(atoms[0].argument.scaled(sign), NONNEGATIVE)
        seen = prover.seen(facts, side.term, NONNEGATIVE)
        proof = None if seen else prover.show(facts, Constraint(-side.term, POSITIVE), 0)
        proof = proof or prover.show(*signed(facts, goal, atoms[0], sign), depth)
        if proof is None:
            return None
        cases.append(ProofTree(f"Case {stated(side)}:", (proof,)))
    return ProofTree(f"{stated(goal)}, by cases:", tuple(cases))


def _by_both_signs(prover: SignProver, subgoal: Subgoal) -> ProofTree | None:
    facts, goal, _, depth = subgoal
    if goal.signs == NULL:
        halves = prover.each(facts, (Constraint(goal.term.scaled(s), NONNEGATIVE) for s in (1, -1)), depth)
        text = f"{stated(goal)}, as each side bounds the other:"
        return None if halves is None else ProofTree(text, tuple(halves))
    if goal.signs == NONZERO:
        proofs = (prover.show(facts, Constraint(goal.term.scaled(s), POSITIVE), depth) for s in (1, -1))
        return next((proof for proof in proofs if proof is not None), None)
    return None


def _by_factors(prover: SignProver, subgoal: Subgoal) -> ProofTree | None:
    """Take the smallest factor by itself: it has one sign, or each of its signs is a case."""
    facts, goal, _, depth = subgoal
    form = factored(goal.term)
    if goal.signs == NULL or (len(form.powers) < 2 and all(e == 1 for _, e in form.powers)):
        return None
    (base, exponent), *others = form.powers
    rest = product(held(other, e) for other, e in others).scaled(form.coefficient)
    cases = [] if 0 in goal.signs else prover.each(facts, [Constraint(base, NONZERO)], depth)
    if cases is None:
        return None
    for sign in (1, -1):
        side = Constraint(base.scaled(sign), POSITIVE)
        seen = prover.seen(facts, side.term, POSITIVE)
        proof = None if seen else prover.show(facts, Constraint(-side.term, NONNEGATIVE), depth)
        if proof is None:
            remainder = Constraint(rest.scaled(sign if exponent % 2 == 1 else 1), goal.signs)
            inner = prover.show(facts.plus(side), remainder, depth)
            if inner is None:
                return None
            proof = ProofTree(f"Where {stated(side)}:", (inner,))
        cases.append(proof)
    return ProofTree(f"{stated(goal)}, by the sign of the factor {brief(base)}:", tuple(cases))


def _by_subdivision(prover: SignProver, subgoal: Subgoal) -> ProofTree | None:
    """Interval arithmetic on ever smaller boxes, for several variables and room to spare."""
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
    evaluated = [goal.term, goal.term, *slopes.values(), *(c.term for c in facts.constraints)]
    whole = {v: facts.enclosure.box.get(v, EVERYTHING) for v in variables}
    pending, count = [(whole, 0)], 0
    while pending:
        budget.spend(4 * sum(term.size for term in evaluated))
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
        variable = max(variables, key=lambda v: _relative_width(box[v], whole[v]))
        lo, hi = box[variable]
        middle = _middle(box[variable])
        if splits > _MAX_SPLITS or not lo < middle < hi:
            return None
        halves = Interval(lo, middle), Interval(middle, hi)
        pending += [({**box, variable: half}, splits + 1) for half in halves]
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


# The first two are cheap, and the prover counts on that.
TACTICS: tuple[Tactic, ...] = (
    _on_the_line,
    _by_arithmetic,
    _by_cases_of_abs,
    _by_both_signs,
    _by_factors,
    by_derivative,
    _by_subdivision,
)
