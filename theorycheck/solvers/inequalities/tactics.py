"""The ways to prove a sign condition, in the order in which they are tried."""

from theorycheck.solvers.inequalities.formulas import Constraint
from theorycheck.solvers.inequalities.lemmas import by_arithmetic
from theorycheck.solvers.inequalities.line import explained, survey
from theorycheck.solvers.inequalities.monotone import by_derivative
from theorycheck.solvers.inequalities.printing import brief, stated
from theorycheck.solvers.inequalities.proof import ProofTree
from theorycheck.solvers.inequalities.prover import SignProver, Subgoal, Tactic, abs_atoms, signed
from theorycheck.solvers.inequalities.solving import linear_in
from theorycheck.solvers.inequalities.subdivision import by_subdivision
from theorycheck.solvers.logic import both, negated
from theorycheck.terms.normal.algebra import held
from theorycheck.terms.normal.factoring import factored
from theorycheck.terms.normal.signs import NONNEGATIVE, NONZERO, NULL, POSITIVE
from theorycheck.terms.normal.sums import product

_RLIMIT = 20_000


def _on_the_line(prover: SignProver, subgoal: Subgoal) -> ProofTree | None:
    facts, goal, _, depth = subgoal
    if len(goal.term.variables) != 1:
        return None
    (variable,) = goal.term.variables
    own = [fact for fact in facts.constraints if fact.term.variables == {variable}]
    own += facts.bounds_on(variable) if len(own) < len(facts.constraints) else []
    with prover.limited(300_000 if depth else 40_000):
        found = survey(both(*own, negated(goal)), variable, prover.budget)
        if found.chart is not None and found.complete and not found.points:
            curved = [c.term for c in own if linear_in(c.term, variable) is None]
            where = f" where {stated(both(*own))}" if own else f" for every {variable.name}"
            moves = explained(found.chart, list(dict.fromkeys([*curved, goal.term])))
            return ProofTree(f"{stated(goal)}{where}, by a chart of signs:", moves, "a chart of signs")
    return None


def _by_arithmetic(prover: SignProver, subgoal: Subgoal) -> ProofTree | None:
    facts, goal, _, _ = subgoal
    formula = both(facts.formula, negated(goal))
    return by_arithmetic(prover.polynomials, formula, stated(goal), _RLIMIT, prover.budget)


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


# The first two are cheap, and the prover counts on that.
TACTICS: tuple[Tactic, ...] = (
    _on_the_line,
    _by_arithmetic,
    _by_cases_of_abs,
    _by_both_signs,
    _by_factors,
    by_derivative,
    by_subdivision,
)
