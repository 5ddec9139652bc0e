"""Constants that an assumption hides, and constants that a conclusion says exist."""

from dataclasses import dataclass

import numpy as np
import pytest
from sympy import Rational, exp, log, sqrt
from toys import Toy, large_n, n, steps, x
from unstored import judge

from theorycheck import (
    Assumption,
    BinomialTail,
    Constant,
    Family,
    Inequality,
    Item,
    Observable,
    Parameter,
    Probe,
    Setting,
    TailBound,
    exact,
)

z, delta = Observable("z", fixed=True), Parameter("delta")
enough = Assumption("asm", [Item("n", n >= log(1 / delta), hidden=True)], cheapest=[n])


def inside(value):
    return Family("f", lambda n, delta: {"z": value(n, delta)}, {delta: "0.01"}, inside=enough)


def test_a_hidden_constant_of_fifty_is_outrun():
    tail = BinomialTail(n, Rational(1, 2), exact("0.6") * n) <= delta
    result = judge(TailBound("c", tail, on=inside(None)), enough)
    assert (result.verdict, result.reach.endswith("from depth 64")) == ("pass", True)


def test_a_depth_that_grows_with_a_held_value_is_no_constant():
    """It needs n >= 1/delta, which a constant of 22 would cover at delta = 0.01."""
    result = judge(Probe("c", z <= 1, on=inside(lambda n, delta: 1 / (n * delta))), enough)
    assert (result.verdict, "holds from depth 64" in result.summary) == ("inconclusive", True)


def test_a_violation_that_sets_in_at_depth_refutes():
    assert judge(Probe("c", z <= 100, on=inside(lambda n, delta: n)), enough).verdict == "fail"


@dataclass(frozen=True)
class Costly(Toy):
    def step_cost(self, values):
        return 1e12


@pytest.mark.parametrize(
    ("value", "verdict"),
    [(lambda n: 200 / n, "inconclusive"), (lambda n: 3 - n / 1000, "inconclusive"), (lambda n: 3, "fail")],
)
def test_where_depth_is_too_costly_a_closing_violation_is_no_refutation(value, verdict):
    on = Family("f", Costly(lambda n, **_: {"x": value(n)}), {steps: 1}, inside=large_n)
    result = judge(Probe("c", x.at(1) <= 1, on=on), large_n)
    assert (result.verdict, len(result.evidence.runs)) == (verdict, 3)


@pytest.mark.parametrize(("bound", "verdict"), [(1000, "inconclusive"), (n + 1, "fail")])
def test_an_inequality_on_a_family_is_followed_to_the_greatest_depth(bound, verdict):
    on = Family("f", Toy(None), {}, inside=large_n)
    assert (
        judge(Inequality("c", n >= bound if bound == 1000 else n**2 <= bound, on=on), large_n).verdict
        == verdict
    )


def swept(relation, value):
    on = Setting("s", lambda n: {"z": value(n)}, {n: 10})
    return judge(Probe("c", relation, on=on, sweep={n: [10, 100, 1000]}))


C = Constant("C", "a universal constant", calibrate=z * sqrt(n))


@pytest.mark.parametrize(("relation", "value"), [(z <= C / sqrt(n), 8), (z >= C / sqrt(n), 1.5)])
def test_one_constant_serves_the_sweep_and_is_moved_the_way_that_claims_less(relation, value):
    result = swept(relation, lambda n: (3 + 10 / n) / n**0.5)
    found = result.evidence.data()["constants"]["C"]
    assert (result.verdict, found["value"]) == ("pass", value)
    assert found["needed"] == pytest.approx([4, 3.1, 3.01])


@pytest.mark.parametrize("constant", [C, Constant("C", "ours", value=10**9)])
def test_a_constant_that_runs_away_along_the_sweep_refutes(constant):
    result = swept(z <= constant / sqrt(n), lambda n: 5.0)
    assert (result.verdict, result.measured.startswith("needs a constant of")) == ("fail", True)


def test_a_calibration_that_is_not_the_needed_constant_does_not_refute():
    loose = Constant("C", "far more than is needed", calibrate=z * n**2)
    assert swept(z <= loose / sqrt(n), lambda n: n**-0.5).verdict == "pass"


def test_a_calibrated_constant_at_one_setting_is_tried_at_others():
    result = judge(Probe("c", z <= C / sqrt(n), on=Setting("s", lambda n: {"z": 5.0 + 0 * n}, {n: 10})))
    assert (result.verdict, "may not cover such n" in result.summary) == ("inconclusive", True)


def test_sides_that_nearly_agree_are_still_closing_if_they_are_about_to_cross():
    """The second-order term wins until n is 20,000 times its least value."""
    result = judge(Probe("c", z <= 1, on=inside(lambda n, delta: 1 + 1e-3 * (1 / n**2 - 1e-5 / n))), enough)
    assert result.verdict == "inconclusive"


def test_a_constant_that_runs_away_until_the_values_reach_rounding_does_not_pass():
    def squared_mean(n, seed):
        return {"x": np.r_[1, np.random.default_rng(seed).standard_normal() ** 2 / n]}

    fast = Constant("C", "universal", calibrate=x.at(1) * n**2)
    on = Setting("s", squared_mean, {n: 10})
    check = Probe("c", x.at(1) <= fast / n**2, on=on, sweep={n: [10, 100, 1000]}, probability=exact("0.75"))
    assert judge(check).verdict != "pass"


def test_a_needed_constant_is_not_followed_into_rounding():
    def central(delta):
        return {"z": abs((np.sin(1 + delta) - np.sin(1 - delta)) / (2 * delta) - np.cos(1))}

    bound = z <= Constant("C", "ours", value=1) * delta**2
    on = Setting("s", central, {delta: "0.1"})
    assert judge(Probe("c", bound, on=on, sweep={delta: ["0.1", "0.01", "0.001"]})).verdict == "pass"


def test_a_constant_in_an_exponent_is_solved_for():
    result = swept(z <= exp(-Constant("c", "ours", value=Rational(1, 1000)) * n), lambda n: n**-2.0)
    assert result.verdict != "pass"
    assert result.evidence.data()["constants"]["c"]["needed"] == pytest.approx(
        [2 * np.log(k) / k for k in (10, 100, 1000)]
    )


def test_growth_on_the_few_rungs_before_rounding_withholds_a_pass():
    on = Setting("s", lambda steps: {"x": 25 / (np.arange(steps + 1) + 5) ** 2}, {steps: 1000})
    fast = Constant("C", "universal", calibrate=x.at(steps) * steps**4)
    assert judge(Probe("c", x.at(steps) <= fast / steps**4, on=on)).verdict == "inconclusive"


@pytest.mark.parametrize(("length", "least"), [(10, "0.9999"), (1000, "0.99"), (100_000, "0.5")])
def test_a_claim_that_needs_a_hidden_constant_past_4096_does_not_fail(length, least):
    """(1 - eta)^T nears 1 as eta falls, so each is true for a small enough step."""
    eta, w = Parameter("eta"), Observable("w", fixed=True)
    small = Assumption("asm", [Item("step", eta <= 1, hidden=True)], cheapest=[1 / eta])
    on = Family("s", lambda eta, n: {"w": (1 - eta) ** n}, {n: length}, inside=small)
    assert judge(Probe("c", w >= exact(least), on=on), small).verdict == "inconclusive"
    assert judge(Probe("c", w >= 2, on=on), small).verdict == "fail"
    step = Inequality("c", eta * n <= 1 - exact(least), on=on)
    assert judge(step, small).verdict == "inconclusive"
