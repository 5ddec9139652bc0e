"""Errors in an order of magnitude that is judged on ladders. The survey gives the true exponents."""

from collections.abc import Iterator
from dataclasses import replace

import sympy

from theorycheck.checks.check import Asking
from theorycheck.checks.planting import cost
from theorycheck.checks.planting.plantable import Mutant
from theorycheck.checks.planting.sites import power_of
from theorycheck.checks.scaling.evidence import Fitted
from theorycheck.checks.scaling.rule import SIGNS_AGAINST
from theorycheck.checks.scaling.rungs import Question
from theorycheck.errors import InputError
from theorycheck.settings.ladder import Ladder
from theorycheck.settings.setting import Setting
from theorycheck.terms.asymptotic import Order
from theorycheck.terms.formula import Quantity
from theorycheck.terms.operators import expanded
from theorycheck.terms.printing.plain import text
from theorycheck.terms.symbols import Parameter
from theorycheck.verdicts import Mutation


def climbable(question: Question, ladder: Ladder, depth: int, max_work: float) -> Asking[bool]:
    try:
        on, factors = question.on, ladder.steps
        rungs = ladder.climb(on, factors) if isinstance(on, Setting) else ladder.inside(on, depth, factors)
    except InputError:  # That is a weakness of the check, which its mutants are to show.
        return True
    return (yield from cost.within(question.quantity, question.horizon, rungs, max_work))


def past_the_exponent(order: Order, ladder: Ladder, climb: Fitted) -> Iterator[Mutant]:
    """`climb` is that ladder of a passing check, towards its limit."""
    printed = expanded(sympy.sympify(order.of, strict=True))
    powers = dict(filter(None, (power_of(each, Parameter) for each in sympy.Mul.make_args(printed))))

    def times(factor: Quantity, operator: Mutation, change: str) -> Mutant:
        return Mutant(operator, change, {"order": replace(order, of=printed * factor)})

    if climb.rule is None:
        return
    towards = 1 if climb.rungs[-1].value > climb.rungs[0].value else -1
    excess = sympy.Rational(round(2 * (climb.measured_exponent - climb.printed_exponent)), 2)
    for against in SIGNS_AGAINST[order.kind]:
        own = powers.get(ladder.varies)
        if own and against * towards * (excess + own) >= sympy.S.Half:
            yield times(ladder.varies**-own, "factor", f"{text(ladder.varies**own)} is dropped")
        factor = expanded(ladder.varies) ** (excess - against * towards)
        yield times(factor, "exponent", f"the order is multiplied by {text(factor)}")
