"""Where a formula is defined is read once, for both shapes of the normal form."""

import pytest
import sympy
from sympy import Pow, Rational, log

from theorycheck.terms.normal.holding import ProductReader
from theorycheck.terms.normal.reading import TermReader, Unreadable

x, y = sympy.symbols("x y")
pytestmark = pytest.mark.parametrize("kind", [TermReader, ProductReader])


@pytest.mark.parametrize(
    ("formula", "needs"),
    [
        ((x - y) ** 2, []),
        (sympy.Mul(x, 1 / x, evaluate=False), [(x, "!=", None)]),
        (sympy.sqrt(log(x)), [(x, ">", None), (log(x), ">=", None)]),
        (Pow(x - y, Rational(-1, 3)), [(x - y, ">", "<")]),
        (x**y, [(x, ">", "<=")]),
    ],
    ids=str,
)
def test_needs_come_innermost_first_and_outlast_cancellation(kind, formula, needs):
    reader = kind()
    reader.read(formula)
    assert [(need.part, need.sign, need.disputed) for need in reader.needs] == needs


def test_a_log_to_a_base_is_a_quotient_whose_base_is_not_one(kind):
    reader = kind()
    (quotient,) = reader.read(log(x) / log(y))
    assert reader.read(log(x, y, evaluate=False)) == [quotient]
    assert [need.sign for need in reader.needs] == [">", ">", "!="]
    assert reader.needs[-1].part.subs(y, 1).doit() == 0


def test_an_unknown_function_is_named(kind):
    with pytest.raises(Unreadable) as refusal:
        kind().read(1 + sympy.sin(x))
    assert refusal.value.part == sympy.sin(x)
