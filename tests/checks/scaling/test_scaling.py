import math

import numpy as np
import pytest
from sympy import oo, sqrt
from toys import large_n, n, steps, uniform
from unstored import judge

from theorycheck import (
    Family,
    InputError,
    Ladder,
    O,
    Observable,
    Omega,
    Parameter,
    Scaling,
    Setting,
    Theta,
    first,
)

z, err = Observable("z", fixed=True), Observable("err")
eps, a = Parameter("eps"), Parameter("a")
in_n = Ladder(n, [1, 2, 4, 8])


def check(value, order, **options):
    on = Family("toy", lambda n, seed: {"z": value(n) * (1 + 0.02 * uniform(seed, n))}, {}, inside=large_n)
    return judge(Scaling("s", z, order, on=on, ladders=[in_n], **options), large_n)


def test_a_true_order_passes_and_a_loose_one_says_how_loose():
    assert check(lambda n: 9 * n, O(n)).verdict == "pass"
    loose = check(lambda n: 9 * n, O(100 * n**2))
    assert (loose.verdict, loose.basis, loose.regime) == ("pass", "scaling", "inside")
    assert "times smaller or more" in loose.measured
    assert (loose.scope, loose.reach.startswith("n to ")) == ({"varied": ["n"], "held": []}, True)


def test_a_wrong_order_fails_at_every_depth_and_gives_its_constant():
    result = check(lambda n: 9 * n, Omega(n**2))
    assert (result.verdict, [each["depth"] for each in result.evidence.data()["ladders"]][:3]) == (
        "fail",
        [1, 2, 4],
    )
    assert result.measured.startswith("needs a constant of ")


def test_the_ladder_is_lengthened_past_a_plateau():
    result = check(lambda n: 20 * min(n, 500), O(n**0))
    assert (result.verdict, result.evidence.data()["ladders"][0]["rungs"][-1]["value"] > 500) == (
        "pass",
        True,
    )


@pytest.mark.parametrize(("order", "leans"), [(O(n), "pass"), (Omega(n**2), "fail")])
def test_an_extrapolation_only_leans(order, leans):
    result = check(lambda n: 9 * n, order, extrapolates="the rate lasts")
    assert (result.verdict, result.leans, result.basis) == ("inconclusive", leans, "extrapolation")


@pytest.mark.parametrize("factors", [[1, 2, 4], [1, 2, 2, 4], [1, 4, 2, 8], [0, 1, 2, 3]])
def test_a_ladder_needs_four_ordered_rungs(factors):
    with pytest.raises(InputError, match="ladder in n"):
        Ladder(n, factors)


def waiting(order, ladder, foot, length=200):
    """It takes 1/eps^2 steps to reach eps."""
    on = Setting(
        "s", lambda steps: {"err": 1 / np.sqrt(np.arange(steps + 1) + 1)}, {steps: length, eps: foot}
    )
    return judge(Scaling("s", first(err <= eps), order, on=on, ladders=[ladder]))


def test_a_censored_time_is_inconclusive():
    result = waiting(O(eps**-2), Ladder(eps, [1, "1/2", "1/4", "1/8"]), "0.1")
    assert (result.verdict, "ended before" in result.summary) == ("inconclusive", True)


def test_a_ladder_that_leads_towards_1_has_both_ends_tried():
    unsure = waiting(O(1 / eps), Ladder(eps, [1, 2, 4, 8]), "0.02", 5000)
    assert (unsure.verdict, "towards=0" in unsure.settled_by) == ("inconclusive", True)
    assert waiting(O(eps**-3), Ladder(eps, [1, 2, 4, 8], towards=0), "0.02", 5000).verdict == "pass"


@pytest.mark.parametrize(("towards", "verdict"), [(0, "fail"), (oo, "pass")])
def test_exponents_keep_their_sign_whichever_end_is_meant(towards, verdict):
    on = Setting("s", lambda a: {"z": a**-2}, {a: "0.01"})
    result = judge(Scaling("s", z, O(1 / a), on=on, ladders=[Ladder(a, [1, 2, 4, 8], towards=towards)]))
    assert (result.verdict, result.measured.endswith("a -2 (-1)")) == (verdict, True)


@pytest.mark.parametrize(
    ("between", "power", "verdict"), [(None, 1, "pass"), (None, 3, "inconclusive"), ((0, 1), 3, "fail")]
)
def test_the_other_parameters_are_moved_and_refute_only_in_a_declared_range(between, power, verdict):
    a = Parameter("a", between=between)
    on = Setting("s", lambda n, a: {"z": a / n}, {n: 10, a: "0.5"})
    result = judge(Scaling("s", z, O(a**power / n), on=on, ladders=[in_n]))
    assert (result.verdict, result.scope["varied"]) == (verdict, ["a", "n"])


def test_a_crash_on_a_rung_that_the_engine_added_is_only_noted():
    on = Setting("s", lambda n, a: {"z": a / n + 0 * math.sqrt(1 - a)}, {n: 10, a: "0.5"})
    result = judge(Scaling("s", z, O(a / n), on=on, ladders=[in_n]))
    assert (result.verdict, "crashed" in result.summary) == ("pass", True)


def test_an_order_in_expectation_is_not_that_of_a_typical_run():
    def lottery(n, seed):
        return {"z": n**-0.5 if uniform(seed, n) < 0.3 else 1 / n}

    def verdict(order):
        on = Setting("s", lottery, {n: 100})
        return judge(
            Scaling("s", z, order, on=on, ladders=[in_n], in_expectation=True), profile="standard"
        ).verdict

    assert (verdict(O(1 / sqrt(n))) != "fail", verdict(O(1 / n)) != "pass", verdict(O(n**0))) == (
        True,
        True,
        "pass",
    )


@pytest.mark.parametrize(("power", "kind", "verdict"), [(2, O, "pass"), (3, O, "fail"), (1, Omega, "fail")])
def test_a_ladder_ends_before_a_small_step_magnifies_rounding(power, kind, verdict):
    on = Setting(
        "s", lambda a: {"z": abs((math.exp(1 + a) - math.exp(1 - a)) / (2 * a) - math.e)}, {a: "0.1"}
    )
    assert (
        judge(Scaling("s", z, kind(a**power), on=on, ladders=[Ladder(a, [1, "1/2", "1/4", "1/8"])])).verdict
        == verdict
    )


def in_the_mean(trainer, order, foot=100):
    on = Setting("s", trainer, {n: foot})
    return judge(Scaling("s", z, order, on=on, ladders=[in_n], in_expectation=True))


@pytest.mark.parametrize("order", [O(n**0), Omega(n)])
def test_a_mean_that_no_run_shows_gives_no_order(order):
    assert (
        in_the_mean(lambda n, seed: {"z": 16 + n * (uniform(seed) < 1e-6)}, order).verdict == "inconclusive"
    )


def test_a_mean_that_diverges_while_every_run_vanishes_does_not_pass():
    def product(n, seed):
        return {"z": np.prod((1 - 0.8 * np.random.default_rng(seed).standard_normal(n) ** 2) ** 2)}

    assert in_the_mean(product, O(n**0), 10).verdict == "inconclusive"


def test_a_floor_after_a_steep_fall_does_not_pass():
    floor = in_the_mean(lambda n, seed: {"z": 0.8**n + 1e-7 * uniform(seed, n)}, O(1 / n), 2)
    assert floor.verdict == "inconclusive"


@pytest.mark.parametrize(("order", "verdict"), [(Theta(1 / sqrt(a)), "pass"), (O(a**0), "inconclusive")])
def test_a_ladder_ends_at_the_trainers_own_cap(order, verdict):
    def counts(a, max_iter=1000):
        return {"z": min(5 / math.sqrt(a), max_iter)}

    ladder = Ladder(a, [1, "1/2", "1/4", "1/8"])
    result = judge(Scaling("s", z, order, on=Setting("s", counts, {a: "0.01"}), ladders=[ladder]))
    assert (result.verdict, "max_iter = 1000" in result.summary) == (verdict, True)
