"""Whether one formula follows from another, by breaking both down to single sign conditions."""

from contextlib import suppress

from theorycheck.solvers.inequalities.abstraction import by_arithmetic
from theorycheck.solvers.inequalities.budget import Budget, OutOfSteps, TooLarge
from theorycheck.solvers.inequalities.facts import Facts
from theorycheck.solvers.inequalities.formulas import (
    ANY_SIGN,
    FALSE,
    TRUE,
    AllOf,
    AnyOf,
    Constraint,
    Formula,
    all_of,
    conjuncts,
    domain,
    mapped,
    negation,
)
from theorycheck.solvers.inequalities.polynomial import Polynomials
from theorycheck.solvers.inequalities.printing import stated
from theorycheck.solvers.inequalities.proof import Proof
from theorycheck.solvers.inequalities.prover import DrawsByFacts, Prover

_DEPTH = 4
_RLIMIT = 30_000


def entailed(
    known: Formula,
    goal: Formula,
    polynomials: Polynomials,
    draws: DrawsByFacts,
    budget: Budget,
    *,
    hasty: bool = False,
) -> Proof | None:
    """The goal must be defined wherever `known` holds. FALSE asks for a contradiction.

    A `hasty` attempt gives up on the word of a sample, which is wrong only where rounding misleads it.
    """
    with suppress(OutOfSteps, TooLarge):
        prover = Prover(polynomials, draws, budget.share(budget.steps * 3 // 4))
        if (proof := _entailed(prover, known, goal)) is not None:
            return proof
        if hasty and _seen_false(prover, known, goal):
            return None
    with suppress(OutOfSteps, TooLarge):
        formula = all_of([known, negation(goal)])
        return by_arithmetic(polynomials, formula, _claim(goal), max(budget.steps, 1), budget)
    return None


def _seen_false(prover: Prover, known: Formula, goal: Formula) -> bool:
    constraints = [part for part in conjuncts(known) if isinstance(part, Constraint)]
    if not isinstance(goal, Constraint) or len(constraints) < len(conjuncts(known)):
        return False
    return prover.seen(Facts([*constraints, *domain(goal.term)]), goal.term, ANY_SIGN - goal.signs)


def _claim(goal: Formula) -> str:
    return "This is impossible" if goal == FALSE else stated(goal)


def _entailed(prover: Prover, known: Formula, goal: Formula) -> Proof | None:
    prover.budget.spend(100)
    if goal == TRUE or known == FALSE or goal in conjuncts(known):
        return Proof("")
    constraints = [part for part in conjuncts(known) if isinstance(part, Constraint)]
    choices = [part for part in conjuncts(known) if isinstance(part, AnyOf)]
    if choices or isinstance(goal, AnyOf):
        facts = Facts(constraints)
        fewer = all_of([*constraints, *(_pruned(choice, facts, prover.budget) for choice in choices)])
        narrower = _pruned(goal, facts, prover.budget) if isinstance(goal, AnyOf) else goal
        if set(conjuncts(fewer)) != set(conjuncts(known)) or narrower != goal:
            return _entailed(prover, fewer, narrower)
        formula = all_of([known, negation(goal)])
        proof = by_arithmetic(prover.polynomials, formula, _claim(goal), _RLIMIT, prover.budget)
        if proof is not None:
            return proof
    if isinstance(goal, AllOf):
        parts = []
        for part in goal.parts:
            # An earlier part may be the guard of a later one.
            if (proof := _entailed(prover, known, part)) is None:
                return None
            parts.append(proof)
            known = all_of([known, part])
        return Proof("", tuple(parts))
    if choices:
        return _by_cases(prover, known, choices[0], goal)
    if isinstance(goal, Constraint):
        return prover.show(Facts(constraints), goal, _DEPTH)
    if goal == FALSE:
        return _contradiction(prover, constraints)
    for part in sorted(goal.parts, key=lambda part: not isinstance(part, Constraint)):
        denied = all_of(negation(other) for other in goal.parts if other is not part)
        if (proof := _entailed(prover, all_of([known, denied]), part)) is not None:
            return Proof(f"Suppose {stated(denied)}. Then:", (proof,))
    return None


def _pruned(choice: AnyOf, facts: Facts, budget: Budget) -> Formula:
    """Without the cases that the facts exclude, such as a zero base where it is known to be positive."""

    def possible(constraint: Constraint) -> Formula:
        budget.spend(50 + 10 * constraint.term.size)
        return FALSE if facts.excludes(constraint) else constraint

    return mapped(choice, possible)


def _by_cases(prover: Prover, known: Formula, choice: AnyOf, goal: Formula) -> Proof | None:
    rest = [part for part in conjuncts(known) if part is not choice]
    cases = []
    for case in choice.parts:
        if (proof := _entailed(prover, all_of([*rest, case]), goal)) is None:
            return None
        cases.append(Proof(f"Case {stated(case)}:", (proof,)))
    return Proof("", tuple(cases))


def _contradiction(prover: Prover, constraints: list[Constraint]) -> Proof | None:
    for target in sorted(constraints, key=lambda c: -c.term.size)[:3]:
        denial = negation(target)
        if isinstance(denial, Constraint):
            facts = Facts([*(c for c in constraints if c is not target), *domain(target.term)])
            if (proof := prover.show(facts, denial, _DEPTH)) is not None:
                return Proof(f"{stated(target)} cannot hold, since the rest gives the opposite:", (proof,))
    return None
