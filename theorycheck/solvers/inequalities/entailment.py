"""Whether one formula follows from another, by breaking both down to single sign conditions."""

from contextlib import suppress

from theorycheck.solvers.inequalities.budget import Budget, OutOfSteps
from theorycheck.solvers.inequalities.facts import Facts
from theorycheck.solvers.inequalities.formulas import Condition, Constraint, constraints_of, domain, mapped
from theorycheck.solvers.inequalities.lemmas import by_arithmetic
from theorycheck.solvers.inequalities.nlsat import Polynomials
from theorycheck.solvers.inequalities.proof import ProofTree, stated
from theorycheck.solvers.inequalities.prover import DrawsByFacts, SignProver
from theorycheck.solvers.inequalities.tactics import TACTICS
from theorycheck.solvers.logic import FALSE, TRUE, Both, Either, both, conjuncts, negated
from theorycheck.terms.normal.signs import ANY_SIGN
from theorycheck.terms.normal.sums import TooLarge

_DEPTH = 4
_RLIMIT = 30_000


def entailed(
    known: Condition,
    goal: Condition,
    polynomials: Polynomials,
    draws: DrawsByFacts,
    budget: Budget,
    *,
    hasty: bool = False,
) -> ProofTree | None:
    """The goal must be defined wherever `known` holds. FALSE asks for a contradiction.

    A `hasty` attempt gives up on the word of a sample, which is wrong only where rounding misleads it.
    """
    with suppress(OutOfSteps, TooLarge):
        prover = SignProver(TACTICS, polynomials, draws, budget.share(budget.steps * 3 // 4))
        if (proof := _entailed(prover, known, goal)) is not None:
            return proof
        if hasty and _seen_false(prover, known, goal):
            return None
    with suppress(OutOfSteps, TooLarge):
        return by_arithmetic(polynomials, known, goal, max(budget.steps, 1), budget)
    return None


def _seen_false(prover: SignProver, known: Condition, goal: Condition) -> bool:
    constraints = constraints_of(known)
    if not isinstance(goal, Constraint) or len(constraints) < len(conjuncts(known)):
        return False
    return prover.seen(Facts([*constraints, *domain(goal.term)]), goal.term, ANY_SIGN - goal.signs)


def _entailed(prover: SignProver, known: Condition, goal: Condition) -> ProofTree | None:
    prover.budget.spend(100)
    if goal == TRUE or known == FALSE or goal in conjuncts(known):
        return ProofTree("")
    constraints = constraints_of(known)
    choices = [part for part in conjuncts(known) if isinstance(part, Either)]
    if choices or isinstance(goal, Either):
        facts = Facts(constraints)
        fewer = both(*constraints, *(_pruned(choice, facts, prover.budget) for choice in choices))
        narrower = _pruned(goal, facts, prover.budget) if isinstance(goal, Either) else goal
        if set(conjuncts(fewer)) != set(conjuncts(known)) or narrower != goal:
            return _entailed(prover, fewer, narrower)
        if (proof := by_arithmetic(prover.polynomials, known, goal, _RLIMIT, prover.budget)) is not None:
            return proof
    if isinstance(goal, Both):
        parts = []
        for part in goal.parts:
            # An earlier part may be the guard of a later one.
            if (proof := _entailed(prover, known, part)) is None:
                return None
            parts.append(proof)
            known = both(known, part)
        return ProofTree("", tuple(parts))
    if choices:
        return _by_cases(prover, known, choices[0], goal)
    if isinstance(goal, Constraint):
        return prover.show(Facts(constraints), goal, _DEPTH)
    if goal == FALSE:
        return _contradiction(prover, constraints)
    for part in sorted(goal.parts, key=lambda part: not isinstance(part, Constraint)):
        denied = both(*(negated(other) for other in goal.parts if other is not part))
        if (proof := _entailed(prover, both(known, denied), part)) is not None:
            return ProofTree(f"Suppose {stated(denied)}. Then:", (proof,))
    return None


def _pruned(choice: Either, facts: Facts, budget: Budget) -> Condition:
    """Without the cases that the facts exclude, such as a zero base where it is known to be positive."""

    def possible(constraint: Constraint) -> Condition:
        budget.spend(50 + 10 * constraint.term.size)
        return FALSE if facts.excludes(constraint) else constraint

    return mapped(choice, possible)


def _by_cases(prover: SignProver, known: Condition, choice: Either, goal: Condition) -> ProofTree | None:
    rest = [part for part in conjuncts(known) if part is not choice]
    cases = []
    for case in choice.parts:
        if (proof := _entailed(prover, both(*rest, case), goal)) is None:
            return None
        cases.append(ProofTree(f"Case {stated(case)}:", (proof,)))
    return ProofTree("", tuple(cases))


def _contradiction(prover: SignProver, constraints: list[Constraint]) -> ProofTree | None:
    for target in sorted(constraints, key=lambda c: -c.term.size)[:3]:
        denial = negated(target)
        if isinstance(denial, Constraint):
            facts = Facts([*(c for c in constraints if c is not target), *domain(target.term)])
            if (proof := prover.show(facts, denial, _DEPTH)) is not None:
                return ProofTree(
                    f"{stated(target)} cannot hold, since the rest gives the opposite:", (proof,)
                )
    return None
