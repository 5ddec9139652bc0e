"""Rounding inside a trainer, and deadlines that are not whole."""

from functools import partial

import numpy as np
import pytest
from sympy import log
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
