"""Expectations over finite random variables."""

from collections.abc import Sequence

import sympy

from theorycheck.errors import InputError
from theorycheck.terms.exact import exact_formula, undecimal
from theorycheck.terms.formula import Amount, Quantity


def expectation(
    expression: Quantity, variable: sympy.Symbol, outcomes: Sequence[tuple[Amount, Amount]]
) -> Quantity:
    """The mean of `expression` when `variable` takes each value of the (value, probability) `outcomes`."""
    pairs = [
        (exact_formula(value, "an outcome"), exact_formula(chance, "a probability"))
        for value, chance in outcomes
    ]
    chances = [undecimal(chance).doit() for _, chance in pairs]
    if any(part.has(variable) for pair in pairs for part in pair):
        raise InputError(f"the outcomes of {variable} cannot depend on {variable} itself")
    total = sympy.Add(*chances)
    if sympy.cancel(total - 1) != 0 and sympy.simplify(total - 1) != 0:
        raise InputError(f"the probabilities of {variable} sum to {total}, not 1")
    for chance in chances:
        if chance.is_number and not chance.is_nonnegative:
            raise InputError(f"{chance} is not a probability")
    expression = exact_formula(expression, "the expression")
    return sympy.Add(*(chance * expression.xreplace({variable: value}) for value, chance in pairs))
