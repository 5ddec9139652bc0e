import math
from fractions import Fraction

import pytest
from sympy import Rational, exp, log, symbols

from theorycheck.terms.values import exact_value, value

a, b = symbols("a b")
POINT = {"a": Fraction(123_456_789, 10**21 + 7), "b": Fraction(7919, 104_729)}


@pytest.mark.parametrize("power", [exp(a * log(b)), b**a, 1 / (1 / b) ** a], ids=str)
def test_a_power_whose_exponent_has_many_digits_is_found_at_once(power):
    expected = math.expm1(POINT["a"] * math.log(POINT["b"]))
    assert float(exact_value(power - 1, POINT)) == pytest.approx(expected, rel=1e-14, abs=0)


def test_a_large_whole_power_is_not_written_out():
    growth = exact_value((1 + a) ** (10**13), POINT)
    assert float(growth) == pytest.approx(math.exp(1.23456789))


def test_a_small_power_stays_exact():
    assert exact_value(a**2 * b ** Rational(1, 2), {"a": Fraction(1, 3), "b": Fraction(4)}) == Rational(2, 9)


@pytest.mark.parametrize(
    "formula", [a / b, log(b) * exp(a), 1 - exp(-a), exp(1 / a), exp(-1 / a), log(-a), a - a], ids=str
)
def test_a_float_is_the_exact_value_rounded_even_where_balls_cannot_tell(formula):
    assert repr(value(formula, POINT)) == repr(float(exact_value(formula, POINT)))
