"""Rounding inside a trainer, and deadlines that are not whole."""

from functools import partial

import numpy as np
import pytest
from sympy import Eq, Rational, log
from toys import steps, x
from unstored import judge

from theorycheck import Probe, Setting, exact, exists, first, for_all, t

halves = for_all(x <= x.at(0) / 2**t, during=(0, steps))


def distance(steps, kind, stall=0.0):
    """The distance is a float64, whatever the weights are."""
    target, w, found = np.array([0.3, 0.7]), np.zeros(2, kind), []
    for _ in range(steps + 1):
        found.append(float(np.linalg.norm(w - target)) + stall)
        w = w - kind(0.6) * (w - target.astype(kind))
    return {"x": found}


def difference_of_losses(steps):
    offset = 1e6 / 3
    return {"x": [(offset + 1e-4 / 2**k + 3e-11 * (k % 2)) - offset for k in range(steps + 1)]}


@pytest.mark.parametrize(
    "trainer", [partial(distance, kind=np.float32), partial(distance, kind=np.float16), difference_of_losses]
)
def test_a_floor_that_rounding_could_explain_is_inconclusive(trainer):
    result = judge(Probe("c", halves, on=Setting("s", trainer, {steps: 40})))
    assert (result.verdict, "rounding" in result.summary) == ("inconclusive", True)


def test_a_stall_far_above_that_refutes():
    trainer = partial(distance, kind=np.float32, stall=1e-3)
    assert judge(Probe("c", halves, on=Setting("s", trainer, {steps: 40}))).verdict == "fail"


def test_a_slack_of_minus_1e_13_is_no_violation():
    on = Setting("s", lambda: {"x": [-1e-13]}, {})
    assert judge(Probe("c", x.at(0) >= 0, on=on)).verdict == "inconclusive"


small, deadline = x <= exact("0.001"), log(1000) / log(2)


@pytest.mark.parametrize(
    ("relation", "verdict"),
    [
        (first(small) <= deadline, "pass"),
        (exists(small, during=(0, deadline)), "pass"),
        (first(small) <= deadline - 1, "fail"),
        (first(small) >= deadline + exact("0.5"), "fail"),
        (for_all(~small, during=(0, deadline)), "pass"),
        (first(x <= 0) <= 5, "fail"),
    ],
)
def test_a_deadline_rounds_up_and_a_for_all_never_widens(relation, verdict):
    on = Setting("s", lambda steps: {"x": 0.5 ** np.arange(steps + 1)}, {steps: 15})
    assert judge(Probe("c", relation, on=on)).verdict == verdict


def halving(length):
    return Setting("s", lambda steps: {"x": 0.5 ** np.arange(steps + 1)}, {steps: length})


def test_a_violation_that_comes_from_rounding_a_time_up_is_inconclusive():
    result = judge(Probe("c", x.at(deadline) >= exact("0.001"), on=halving(15)))
    assert (result.verdict, "the step before" in result.summary) == ("inconclusive", True)
    assert judge(Probe("c", x.at(deadline) >= exact("0.01"), on=halving(15))).verdict == "fail"


@pytest.mark.parametrize(
    ("relation", "verdict"),
    [
        (exists(Eq(x, 0), during=(0, steps)), "inconclusive"),
        (x.at(steps) <= Rational(1, 4) ** steps, "inconclusive"),
        (for_all(x <= 2 * Rational(3, 5) ** t, during=(0, steps)), "pass"),
    ],
)
def test_underflow_is_not_zero(relation, verdict):
    assert judge(Probe("c", relation, on=halving(2000))).verdict == verdict


def test_what_lay_in_an_empty_array_is_no_size_of_the_trainer():
    def trainer(steps):
        np.full(steps + 1, 1e300)
        found = np.empty(steps + 1)
        for k in range(steps + 1):
            found[k] = 1.5
        return {"x": found}

    assert judge(Probe("c", x.at(3) <= 1, on=Setting("s", trainer, {steps: 20}))).verdict == "fail"
