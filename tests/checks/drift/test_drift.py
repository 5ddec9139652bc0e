import pytest
from sympy import Integer, Rational
from toys import judge, setting, x

from theorycheck import ExpectedDrift

HALF, ONE = Rational(1, 2), Integer(1)


@pytest.mark.parametrize(
    ("changes", "verdict"),
    [
        ([(ONE, HALF), (-ONE, HALF)], "fail"),
        ([(-x / 2, ONE)], "pass"),
        ([(-x / 2 + 2, HALF), (-x / 2 - 2, HALF)], "fail"),
        ([(-x / 2 + HALF, HALF), (-x / 2 - HALF, HALF)], "pass"),
    ],
    ids=["a random walk", "a contraction", "noise wider than the states", "noise narrower than the states"],
)
def test_the_exact_drift_at_states_of_one_and_minus_one(changes, verdict):
    on = setting(lambda t, **_: {"x": (-1) ** t})
    check = ExpectedDrift("d", x, on=on, during=(0, 20), rest=Integer(0), unit=ONE, changes=changes)
    assert judge(check).verdict == verdict
