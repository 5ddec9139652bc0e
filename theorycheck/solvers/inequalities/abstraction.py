"""Proofs by z3 that a formula has no point, citing the few lemmas about exp, log and erf that it needed."""

from contextlib import suppress

from theorycheck.solvers.inequalities.budget import Budget, OutOfSteps
from theorycheck.solvers.inequalities.formulas import Formula, all_of
from theorycheck.solvers.inequalities.lemmas import Lemma, lemma_sets
from theorycheck.solvers.inequalities.polynomial import Polynomials
from theorycheck.solvers.inequalities.proof import Proof

_STEPS_TO_TRIM = 40_000


def with_lemmas(formula: Formula, lemmas: list[Lemma]) -> Formula:
    return all_of([formula, *(lemma.formula for lemma in lemmas)])


def by_arithmetic(
    polynomials: Polynomials, formula: Formula, claim: str, rlimit: int, budget: Budget
) -> Proof | None:
    """A proof of `claim`, which `formula` denies."""
    for lemmas in lemma_sets(formula):
        budget.spend(100 * len(lemmas))
        answer = polynomials.check(with_lemmas(formula, lemmas), rlimit, budget)
        if answer.status == "unsat":
            return _proof(polynomials, formula, lemmas, claim, rlimit)
        if answer.exact or answer.status == "unknown":
            return None
    return None


def _proof(polynomials: Polynomials, formula: Formula, lemmas: list[Lemma], claim: str, rlimit: int) -> Proof:
    def cited() -> tuple[Proof, ...]:
        needed, budget = lemmas, Budget(_STEPS_TO_TRIM)
        with suppress(OutOfSteps):
            for lemma in reversed(lemmas):
                fewer = [other for other in needed if other is not lemma]
                if polynomials.check(with_lemmas(formula, fewer), rlimit, budget).status == "unsat":
                    needed = fewer
        return tuple(Proof(f"Using: {lemma.text}.") for lemma in needed)

    text = f"{claim}, by exact polynomial arithmetic (z3)."
    return Proof(text, method="exact polynomial arithmetic", later=cited if lemmas else None)
