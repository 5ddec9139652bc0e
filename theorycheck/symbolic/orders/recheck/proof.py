"""Check a proof by cases in exact arithmetic, with no solver."""

from collections.abc import Iterable
from fractions import Fraction

from theorycheck.symbolic.orders.logic import Both, Clash, Formula, Proof


def refutes(proof: Proof, premises: Iterable[Formula]) -> bool:
    """Whether the proof shows that the premises cannot all hold."""
    assumed = _assumptions(proof, {})
    return assumed is not None and assumed <= _asserted(Both(tuple(premises)))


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
