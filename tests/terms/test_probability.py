import pytest
import sympy
from sympy import Rational, exp

from theorycheck.errors import InputError
from theorycheck.terms.exact import exact, undecimal
from theorycheck.terms.probability import expectation

flip, p, x = sympy.symbols("flip p x", real=True)


def test_a_flipped_label_gives_the_mixture_of_its_two_steps():
    step = flip / (1 + exp(flip * x))
    mean = expectation(step, flip, [(1, 1 - p), (-1, p)])
    assert sympy.simplify(mean - (1 / (1 + exp(x)) - p)) == 0


def test_a_die_has_its_second_moment():
    assert expectation(x**2, x, [(face, Rational(1, 6)) for face in range(1, 7)]) == Rational(91, 6)


def test_decimal_probabilities_are_exact():
    outcomes = [(0, exact("0.1")), (10, exact("0.2")), (20, exact("0.7"))]
    assert undecimal(expectation(x, x, outcomes)) == 16


@pytest.mark.parametrize(
    ("outcomes", "message"),
    [
        ([], "sum to 0"),
        ([(1, p), (-1, p)], "sum to 2\\*p"),
        ([(1, 2), (-1, -1)], "-1 is not a probability"),
        ([(1, 0.5), (-1, 0.5)], "float"),
        ([(flip, 1)], "cannot depend"),
        ([("1", 1)], "not a number"),
    ],
)
def test_outcomes_that_are_not_a_distribution_are_refused(outcomes, message):
    with pytest.raises(InputError, match=message):
        expectation(flip * x, flip, outcomes)
