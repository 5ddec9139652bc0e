import pytest
from sympy import Rational
from toys import family, judge, large_n, n

from theorycheck import BinomialTail, GaussianTail, TailBound, exact

all_heads = BinomialTail(n, Rational(1, 2), n)


@pytest.mark.parametrize(
    ("relation", "verdict"),
    [
        (all_heads <= Rational(1, 16), "pass"),
        (all_heads <= exact("0.01"), "inconclusive"),
        (all_heads <= exact("1e-9"), "fail"),
        (GaussianTail(6 + 0 * n) <= exact("1e-9"), "pass"),
        (GaussianTail(6 - 1 / n) <= exact("1e-9"), "fail"),
    ],
    ids=str,
)
def test_a_bound_meets_the_true_probability_at_every_depth(relation, verdict):
    assert judge(TailBound("b", relation, on=family(None)), large_n).verdict == verdict
