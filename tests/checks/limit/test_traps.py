"""Claims on which a flow, read without care, gives the wrong verdict."""

import numpy as np
import pytest
from sympy import Abs, log, sqrt

from tests.checks.limit.descents import decay, eta, judged, moving, noisy_descent, on, rise, x
from theorycheck import Motion, exact, exists, for_all, indicator, sum_over, t

T = 5 / eta
steps_above = eta * sum_over(indicator(x >= exact("0.1")), during=(0, T))


@pytest.mark.parametrize(
    ("relation", "truth"),
    [
        (for_all(log(x) <= -eta * t / 2, during=(1 / eta, 100 / eta)), True),
        (log(x.at(100 / eta)) >= -60, False),
        (for_all(x >= 2 / t, during=(1, T)), False),
        (exists(x <= 2 / (t + 1), during=(0, T)), True),
        (for_all(1 - x >= 5 * eta, during=(1, T)), False),
        (for_all(x / (eta * t) <= 10**10, during=(1, T)), False),
        (for_all(Abs(x - exact("0.5")) >= exact("1e-4"), during=(0, T)), False),
        (exists(Abs(x - exact("0.5")) <= exact("1e-4"), during=(0, T)), True),
        (steps_above <= exact("2.32"), True),
        (steps_above >= exact("2.33"), False),
        (eta * sum_over(x, during=(0, T)) - exact("0.9934") <= 0, True),
    ],
    ids=str,
)
def test_on_plain_descent(relation, truth):
    assert judged(relation).verdict in ("inconclusive", "pass" if truth else "fail")


def test_a_power_of_the_time_is_judged():
    assert judged(x.at(T) <= 2 * (1 - eta) ** T).verdict == "pass"


def test_a_time_of_order_t_may_be_a_small_multiple():
    found = judged(for_all(x >= exact("0.5"), during=(0, T)), of_order=T)
    assert (found.verdict, found.settled_by) == ("inconclusive", "the constant in the time")


def test_noise_decides_the_first_steps():
    setting = on(noisy_descent, rise, rate=0.5)
    assert judged(for_all(x > 0, during=(1, T)), setting, probability=exact("0.99")).verdict == "inconclusive"
    assert judged(for_all(x > 0, during=(1 / eta, T)), setting, probability=exact("0.99")).verdict == "pass"


def momentum(eta, steps):
    w, velocity = 1.0, 0.0
    for _ in range(steps + 1):
        yield {"x": velocity}
        velocity = (velocity + w) / 2
        w -= eta * velocity


def test_what_is_fast_is_not_on_the_flow_at_the_start():
    assert "in the first steps" in judged(x.at(1 / eta) <= x.at(0), on(momentum, decay)).summary
    assert judged(x.at(1 / eta) <= exact("0.5"), on(momentum, decay)).verdict == "pass"


def heavy_ball(eta, steps):
    w = before = 1.0
    for _ in range(steps + 1):
        yield {"x": w}
        w, before = w - eta * w + (1 - np.sqrt(eta)) * (w - before), w


@pytest.mark.parametrize("size", ["0.1", "0.04", "0.01", "0.001"])
def test_a_unit_that_is_no_whole_number_of_steps(size):
    spring = moving([1.0, 0.0], lambda state: [state[1], -state.sum()])
    setting = on(heavy_ball, spring, unit=1 / sqrt(eta), rate=0.5, size=size)
    assert judged(x.at(3 / sqrt(eta)) <= 0, setting).verdict == "pass"


def start_of(seed):
    return -0.5 if seed % 7 == 6 else 0.5


def gated(eta, steps, seed):
    return {"x": (1 - eta * (start_of(seed) > 0)) ** np.arange(steps + 1)}


def without_its_gate(seed):
    return Motion(1.0, lambda state: -state, lambda state: {"x": state})


@pytest.mark.parametrize("function", [without_its_gate, decay])
def test_a_flow_that_is_wrong_for_a_few_seeds_is_caught(function):
    assert judged(x.at(T) <= exact("0.1"), on(gated, function)).verdict == "inconclusive"


def with_rare_spikes(eta, steps):
    spikes = np.arange(steps + 1) % 1000 == 777
    return {"x": (1 - eta) ** np.arange(steps + 1) + 10 * spikes}


@pytest.mark.parametrize("relation", [for_all(x <= 2, during=(0, T)), exists(x >= 5, during=(0, T))], ids=str)
def test_a_claim_on_every_step_is_held_to_real_runs_with_rare_spikes(relation):
    found = judged(relation, on(with_rare_spikes, decay))
    assert (found.verdict, "at some steps real runs are far" in found.summary) == ("inconclusive", True)
