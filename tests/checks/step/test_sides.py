import pytest
from sympy import Rational, exp, log, symbols

from theorycheck.checks.step.evidence import sides_at

a, b = symbols("a b")


def test_a_closed_form_with_a_huge_factor_is_not_raised_to_an_exact_power():
    (row,) = sides_at({"a": 10**50 * log(6), "b": Rational(1, 10**38)}, exp(a * b) <= a * b, {})
    assert (row.lhs, row.rhs) == (float("inf"), pytest.approx(1.791759e12))
