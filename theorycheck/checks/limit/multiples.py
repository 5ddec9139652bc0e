"""A time that is given only as an order may hide any constant, so a claim is judged at several."""

from collections.abc import Sequence

import sympy

from theorycheck.checks.rules.ruling import Ruling, unsettled
from theorycheck.terms import operators as op
from theorycheck.terms.formula import Formula, Quantity, Relation
from theorycheck.terms.symbols import Parameter

MULTIPLE = Parameter("multiple", "of a time that is given only as an order")
MULTIPLES = (1, 10, 1000)
FRACTIONS = ("0.1", "0.001")
"""A failure must show at these too, since the constant may be small."""

THE_CONSTANT = "the constant in the time"


def multiplied(formula: Formula, time: Quantity) -> Formula:
    """Wherever `time` is a time of it, or a deadline."""

    def moved(parts: Sequence[Formula]) -> list[Formula]:
        return [MULTIPLE * each if each == time else each for each in parts]

    def rebuilt(part: Formula) -> Formula:
        if isinstance(part, op.Reduction | op.Quantifier):
            return part.func(*part.args[:2], sympy.Tuple(*moved(part.args[2])))
        if isinstance(part, op.At):
            return op.At(part.args[0], *moved(part.args[1:]))
        return part.func(*moved(part.args), evaluate=False) if part.has(op.First) else part

    return formula.replace(lambda part: isinstance(part, op.Binder | op.At | sympy.Rel), rebuilt)


def is_a_deadline(relation: Relation, time: Quantity) -> bool:
    """Then what is missed by that time is missed by every earlier one."""
    waits = isinstance(relation, op.Exists) and relation.window[1:] == (time,) and relation.window[0] != time
    return waits and multiplied(relation.body, time) == relation.body


def in_agreement(rulings: Sequence[Ruling], multiples: Sequence[object]) -> list[Ruling]:
    """Of the cases of a sweep whose last parameter is the multiple."""
    found: list[Ruling] = []
    for start in range(0, len(rulings), len(multiples)):
        alike = list(rulings[start : start + len(multiples)])
        if len({each.verdict for each in alike}) > 1:
            told = ", ".join(f"{each.verdict} at {k}" for k, each in zip(multiples, alike, strict=True))
            by = next((each.settled_by for each in alike if each.settled_by), THE_CONSTANT)
            alike = [unsettled(f"the outcome turns on the multiple of the time: {told}", by=by)] * len(alike)
        found += alike
    return found
