"""The normal form, enclosures, derivatives and limits, against the oracle's values."""

from fractions import Fraction
from math import inf
from random import Random

import pytest
import sympy
from flint import arb, ctx
from solvers.inequalities import oracle
from solvers.inequalities.problems import formula

from theorycheck.errors import InputError
from theorycheck.solvers.inequalities.budget import Budget
from theorycheck.solvers.inequalities.formulas import Constraint, read
from theorycheck.solvers.inequalities.intervals import Enclosure, Interval
from theorycheck.solvers.inequalities.limits import limit
from theorycheck.terms.normal.algebra import closed_sign, derivative
from theorycheck.terms.normal.balls import PRECISION, ball_sign
from theorycheck.terms.normal.printing import show
from theorycheck.terms.normal.signs import NULL
from theorycheck.terms.normal.sums import ZERO, Atom

X, Y = (Atom("variable", name=name) for name in "xy")


@pytest.fixture(autouse=True)
def _working_precision():
    with ctx.workprec(PRECISION):
        yield


def term_of(expression):
    """None where the reading has cases, or needs no term."""
    claim = read(sympy.Eq(expression, 0, evaluate=False)).claim
    return claim.term if isinstance(claim, Constraint) and claim.signs == NULL else None


def value(expression, **point):
    return oracle.interval(oracle.value(expression, point))


def examples(count):
    """Expressions, their terms, and a point at which each is defined."""
    random = Random(0)
    while count:
        point = {name: oracle.random_number(random) for name in "xy"}
        try:
            expression = oracle.expression(formula(random, "xy", 3))
            usable = abs(value(expression, **point)) < 1e9 and (term := term_of(expression)) is not None
        except (oracle.NoAnswer, InputError):
            continue
        if usable:
            count -= 1
            yield expression, term, point


def test_the_printed_normal_form_has_the_value_of_the_expression():
    for expression, term, point in examples(200):
        assert abs(value(oracle.expression(show(term)), **point) - value(expression, **point)) < 1e-40


def test_an_enclosure_holds_the_value_at_any_point_of_its_box():
    random = Random(1)
    for expression, term, point in examples(300):
        point = {name: Fraction(float(number)) for name, number in point.items()}
        reach = [0, 0, 1e-3, 1, inf]
        box = {
            atom: Interval(float(at) - random.choice(reach), float(at) + random.choice(reach))
            for atom, at in zip((X, Y), point.values(), strict=True)
        }
        try:
            found = value(expression, **point)
        except oracle.NoAnswer:
            continue
        lo, hi = Enclosure(box).of(term)
        assert found.b >= lo and found.a <= hi, expression


def test_a_derivative_matches_a_difference_quotient():
    step, compared = Fraction(1, 10**30), 0
    for expression, term, point in examples(150):
        x, y = point["x"] + Fraction(1, 997), point["y"] + Fraction(1, 1009)
        try:
            rise = value(expression, x=x + step, y=y) - value(expression, x=x, y=y)
            slope = value(oracle.expression(show(derivative(term, X))), x=x, y=y)
        except oracle.NoAnswer:
            continue
        compared += 1
        assert abs(rise * 10**30 - slope) < 1e-15 * (1 + abs(slope)), expression
    assert compared > 100


@pytest.mark.parametrize(
    ("text", "towards", "expected"),
    [
        ("x*log(x)", ZERO, "0"),
        ("log(1 + x)/x", ZERO, "1"),
        ("(exp(x) - 1 - x)/x^2", ZERO, "1/2"),
        ("erf(x)/x", ZERO, "2/sqrt(pi)"),
        ("log(x)", ZERO, -1),
        ("log(1 + 2x) - log(x)", None, "log(2)"),
        ("x*log(1 + 3/x)", None, "3"),
        ("x*(log(2x + 1) - log(x) - log(2))", None, "1/2"),
        ("x*log(x + 1) - x*log(x) - log(log(x))", None, -1),
        ("exp(x)/x^9", None, 1),
        ("log(1 + exp(x)) - x", None, "0"),
        ("log(x)^3/sqrt(x)", None, "0"),
    ],
)
def test_limit(text, towards, expected):
    side = 1 if towards is None else -1
    found = limit(term_of(oracle.expression(text)), X, towards, side, closed_sign, Budget(100_000))
    assert (found if isinstance(found, int) else show(found)) == expected


def test_a_ball_that_overlaps_zero_has_no_sign():
    assert [ball_sign(arb(middle, radius)) for middle, radius in ((1, 2), (1, 1), (0, 0))] == [None, None, 0]
    assert ball_sign(arb.nan()) is None
