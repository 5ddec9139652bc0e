"""Errors in an order of magnitude that is judged on ladders. The survey gives the true exponents."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import compress
from typing import Any

import sympy

from theorycheck.auditing.selftest.model import Operator
from theorycheck.auditing.selftest.mutant import Mutant, Subject
from theorycheck.auditing.selftest.sites import power_of
from theorycheck.checks.scaling.rule import SIGNS_AGAINST
from theorycheck.terms.operators import expanded
from theorycheck.terms.printing import text
from theorycheck.terms.symbols import Parameter


def _in_halves(exponent: float) -> sympy.Rational:
    return sympy.Rational(round(2 * exponent), 2)


def in_ladders(
    subject: Subject, climbs: Sequence[Mapping[str, Any]], affordable: Sequence[bool]
) -> Iterator[Mutant]:
    """`climbs` is the evidence of a passing check, whose first climb of each ladder is towards its limit."""
    check = subject.check
    printed = expanded(sympy.sympify(check.order.of, strict=True))
    powers = dict(filter(None, (power_of(each, Parameter) for each in sympy.Mul.make_args(printed))))

    def times(factor: Any, operator: Operator, change: str) -> Mutant:
        order = replace(check.order, of=printed * factor)
        return Mutant(subject, operator, change, replace(check, order=order))

    for ladder in compress(check.ladders, affordable):
        climb = next(each for each in climbs if each["parameter"] == ladder.name)
        if "measured_exponent" not in climb:
            continue
        towards = 1 if climb["rungs"][-1]["value"] > climb["rungs"][0]["value"] else -1
        excess = _in_halves(climb["measured_exponent"] - climb["printed_exponent"])
        for against in SIGNS_AGAINST[check.order.kind]:
            own = powers.get(ladder.varies)
            if own and against * towards * (excess + own) >= sympy.S.Half:
                yield times(ladder.varies**-own, "factor", f"{text(ladder.varies**own)} is dropped")
            factor = expanded(ladder.varies) ** (excess - against * towards)
            yield times(factor, "exponent", f"the order is multiplied by {text(factor)}")
