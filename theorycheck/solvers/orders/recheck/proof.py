"""Check a certificate with no solver: its cases in exact arithmetic, and its premises along families."""

import random
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial

import sympy

from theorycheck.solvers.logic import Both, leaves, truth
from theorycheck.solvers.orders.recheck.certificate import (
    POLYLOG,
    CaseProof,
    Certificate,
    Clash,
    Linear,
    LinearInequality,
    Premise,
)
from theorycheck.solvers.orders.recheck.family import AlongFamily
from theorycheck.solvers.orders.recheck.series import FLAT, Expansion, Growth, T, UndefinedError, UnknownError
from theorycheck.terms.asymptotic import OrderRelation
from theorycheck.terms.exact import rational
from theorycheck.terms.formula import Quantity, Relation

_HIDDEN_POWER = 10**30
_MIXED = 3


def flaw(
    certificate: Certificate,
    goal: Relation | None,
    given: Collection[Relation],
    trials: Iterable[AlongFamily],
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


def _asserted(formula: Linear) -> set[Linear]:
    return set().union(*map(_asserted, formula.parts)) if isinstance(formula, Both) else {formula}


def _assumptions(proof: CaseProof, seen: dict[int, set[Linear] | None]) -> set[Linear] | None:
    """What a valid proof takes for granted; None if a step is wrong. Cases may share a proof."""
    if id(proof) in seen:
        return seen[id(proof)]
    assumed: set[Linear] | None = None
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


def trial_families(names: Sequence[str]) -> Iterator[dict[str, Quantity]]:
    """Unrelated powers of t, then a few mixtures of shapes; each also inverted, to meet both directions."""
    shapes = [T, T**2, 1 / T, 2 * T, sympy.log(T), sympy.exp(T), 1 + 1 / T, sympy.Integer(2), sympy.S.One]
    chance = random.Random(0)
    families = [{name: T ** (7**index) for index, name in enumerate(names)}]
    families += [{name: chance.choice(shapes) for name in names} for _ in range(_MIXED)]
    for family in families:
        yield family
        yield {name: 1 / value for name, value in family.items()}


def broken_along(premise: Premise, along: AlongFamily) -> bool:
    """Whether this family shows the premise to be false, or to misread its source."""
    if premise.source is not None:
        for row in leaves(premise.formula):
            with suppress(UndefinedError, UnknownError):
                if not _compares_the_sides(row, premise.source, along):
                    return True
        if along.holds(premise.source) is not (not premise.denied):
            return False
    return truth(premise.formula, partial(_holds, along)) is False


def _compares_the_sides(row: LinearInequality, source: Relation, along: AlongFamily) -> bool:
    """A row read from a relation speaks of the ratio of its sides, of their gap, or of one sign."""
    if not row.of_orders and len(row.weights) == 1 and not row.constant:
        return True
    left, right = (along.series(side) for side in source.args[:2])
    if row.of_orders:
        ratio = _order(left) * _order(right) ** -1
        tilde = isinstance(source, OrderRelation) and source.tilde
        return _product(row, along, FLAT if tilde else along.logs) in (ratio, ratio**-1)
    value = _value(row, along)
    return not isinstance(source, OrderRelation) and not all(
        gap.terms and gap.sign() for gap in (value - left + right, value + left - right)
    )


def _holds(along: AlongFamily, row: LinearInequality) -> bool | None:
    """None where it turns on the order of zero, or on a value that is undefined or out of reach."""
    try:
        if row.of_orders:
            sign = _product(row, along, along.logs**_HIDDEN_POWER).direction()
        else:
            sign = _value(row, along).sign()
    except (UndefinedError, UnknownError):
        return None
    return sign < 0 or (sign == 0 and not row.strict)


def _product(row: LinearInequality, along: AlongFamily, polylog: Growth) -> Growth:
    product = FLAT
    for unknown, power in row.weights:
        expression = unknown.expression
        product *= (polylog if expression == POLYLOG else _order(along.series(expression))) ** rational(power)
    return product


def _value(row: LinearInequality, along: AlongFamily) -> Expansion:
    terms = (along.series(u.expression) * Expansion.constant(rational(w)) for u, w in row.weights)
    return sum(terms, Expansion.constant(rational(row.constant)))


def _order(series: Expansion) -> Growth:
    if (growth := series.growth()) is None:
        raise UndefinedError
    return growth
