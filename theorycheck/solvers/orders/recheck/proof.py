"""Check a certificate with no solver: its cases in exact arithmetic, and its premises along families."""

from collections.abc import Collection, Iterable
from fractions import Fraction

from sympy.logic.boolalg import Boolean

from theorycheck.solvers.orders.recheck.certificate import Both, Certificate, Clash, Formula, Proof
from theorycheck.solvers.orders.recheck.family import Along
from theorycheck.solvers.orders.recheck.premises import broken_along


def flaw(
    certificate: Certificate, goal: Boolean | None, given: Collection[Boolean], trials: Iterable[Along]
) -> str | None:
    """Why the certificate does not derive the goal from the hypotheses (with no goal, a contradiction)."""
    for premise in certificate.premises:
        if premise.source not in ([goal] if premise.denied else [None, *given]):
            return f"it assumes {'the opposite of ' * premise.denied}{premise.source}"
    assumed = _assumptions(certificate.proof, {})
    if assumed is None:
        return "a case is missing, or does not add up"
    if not assumed <= _asserted(Both(tuple(premise.formula for premise in certificate.premises))):
        return "it uses something that is not among its premises"
    for along in trials:
        for premise in certificate.premises:
            if broken_along(premise, along):
                return "a fact is false" if premise.source is None else f"it misreads {premise.source}"
    return None


def _asserted(formula: Formula) -> set[Formula]:
    return set().union(*map(_asserted, formula.parts)) if isinstance(formula, Both) else {formula}


def _assumptions(proof: Proof, seen: dict[int, set[Formula] | None]) -> set[Formula] | None:
    """What a valid proof takes for granted; None if a step is wrong. Cases may share a proof."""
    if id(proof) in seen:
        return seen[id(proof)]
    assumed: set[Formula] | None = None
    if isinstance(proof, Clash):
        assumed = {row for row, _ in proof.weights} if _absurd(proof) else None
    elif len(proof.cases) == len(proof.on.parts):
        assumed = {proof.on}
        for part, case in zip(proof.on.parts, proof.cases, strict=True):
            if (inner := _assumptions(case, seen)) is None:
                return None
            assumed |= inner - _asserted(part)
    seen[id(proof)] = assumed
    return assumed


def _absurd(clash: Clash) -> bool:
    if any(weight <= 0 for _, weight in clash.weights):
        return False
    totals: dict[object, Fraction] = {}
    for row, weight in clash.weights:
        for unknown, own in row.weights:
            totals[unknown] = totals.get(unknown, 0) + weight * own
    constant = sum(weight * row.constant for row, weight in clash.weights)
    strict = any(row.strict for row, _ in clash.weights)
    return not any(totals.values()) and (constant > 0 or (constant == 0 and strict))
