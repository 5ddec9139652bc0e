"""A mistake in a suite is not a verdict on the paper."""

import random

import numpy as np
import pytest
import toys
from sympy import Rational
from toys import i, steps, x
from unstored import judge

from theorycheck import (
    Assumption,
    Inequality,
    InputError,
    Item,
    MeanBound,
    Observable,
    Parameter,
    Probe,
    Setting,
    define,
    exact,
    first,
    for_all,
    max_over,
    t,
)

eta, L, T = Parameter("eta"), Parameter("L"), Parameter("T", whole=True)
contracts = for_all(x <= (1 - eta) ** t, during=(0, steps))


def descent(rate, steps):
    return {"x": (1 - rate) ** np.arange(steps + 1)}


def with_a_default(steps, lr=0.01):
    return descent(lr, steps)


def with_a_local(eta, steps):
    lr = 0.01
    return descent(lr, steps)


def with_options(steps, **options):
    return descent(options.get("lr", 0.01), steps)


def on(trainer, rate="0.5"):
    return Setting("s", trainer, {eta: rate, L: 3, steps: 10})


@pytest.mark.parametrize("trainer", [with_a_default, with_a_local, with_options])
@pytest.mark.parametrize("rate", ["0.5", "0.001"])
def test_a_trainers_own_step_beside_an_unused_eta_gives_no_verdict(trainer, rate):
    result = judge(Probe("c", contracts, on=on(trainer, rate)))
    assert (result.verdict, "runs with its own lr=0.01" in result.summary) == ("inconclusive", True)


def test_the_same_value_or_a_description_of_the_problem_is_no_mistake():
    assert judge(Probe("c", contracts, on=on(with_a_default, "0.01"))).verdict == "pass"
    assert judge(Probe("c", x.at(1) <= L / 2, on=on(lambda steps: descent(0.5, steps)))).verdict == "pass"
    assert judge(Probe("c", x.at(1) <= define("L", 3) / 2, on=on(with_a_default))).verdict == "pass"


@pytest.mark.parametrize("trainer", [with_a_default, with_a_local, with_options])
def test_a_sweep_of_what_nothing_uses_is_refused(trainer):
    with pytest.raises(InputError, match="moves eta, which neither the formula nor the trainer"):
        judge(Probe("c", x.at(5) <= 1, on=on(trainer), sweep={eta: [1, 3]}))


def test_a_sweep_that_changes_no_number_does_not_pass():
    def trainer(**options):
        return descent(0.5, dict(options)["steps"])

    result = judge(Probe("c", x.at(5) <= 1, on=on(trainer), sweep={eta: [1, 3]}))
    assert (result.verdict, "may ignore it" in result.summary) == ("inconclusive", True)


def every_tenth(T):
    return {"x": descent(0.01, T)["x"][::10]}


def one_short(T):
    return {"x": descent(0.01, T)["x"][1:]}


def yields_every_tenth(T):
    yield from ({"x": each} for each in every_tenth(T)["x"])


@pytest.mark.parametrize("trainer", [every_tenth, one_short, yields_every_tenth])
def test_rows_that_are_not_steps_are_an_error(trainer):
    check = Probe("c", first(x <= exact("0.01")) <= 50, on=Setting("s", trainer, {T: 1000}), horizon=1000)
    result = toys.judge(check)
    assert (result.verdict, "row t is the state after t updates" in result.summary) == ("error", True)


def test_a_run_that_stops_early_is_not_taken_for_that():
    def converges(T):
        return descent(0.5, min(T, 30))

    assert (
        judge(Probe("c", first(x <= exact("0.01")) <= 7, on=Setting("s", converges, {T: 1000}))).verdict
        == "pass"
    )


@pytest.mark.parametrize("bound", [0, 10])
def test_a_hard_coded_seed_says_nothing_of_a_probability(bound):
    setting = Setting("s", lambda: {"x": [np.random.default_rng(3).random()]}, {})
    result = judge(Probe("c", x.at(0) <= bound, on=setting, probability=Rational(1, 2)))
    assert (result.verdict, "takes no seed" in result.summary) == ("inconclusive", True)


@pytest.mark.parametrize("draw", [random.random, np.random.rand, lambda: np.random.default_rng().random()])
def test_rare_randomness_with_no_seed_is_an_error(draw):
    result = toys.judge(Probe("c", x.at(0) <= 1, on=Setting("s", lambda: {"x": [50 * (draw() < 1e-6)]}, {})))
    assert (result.verdict, "needs an argument `seed`" in result.summary) == ("error", True)


curvature = Observable("curvature", [i], fixed=True)
small_step = Assumption("asm", [Item("step", eta <= 1 / max_over(curvature, i))])
stable = for_all(x >= 0, during=(0, steps))


def on_random_data(eta, steps, seed):
    found = np.random.default_rng(seed).uniform(1, 2.2, 3)
    return {"curvature": found, **descent(eta * found.max(), steps)}


@pytest.mark.parametrize("assumption", [small_step, Assumption("asm", [Item("step", eta * curvature <= 1)])])
def test_each_run_is_placed_by_its_own_data(assumption):
    assert judge(Probe("c", stable, on=on(on_random_data))).verdict == "fail"
    result = toys.judge(Probe("c", stable, on=on(on_random_data)), assumption)
    (runs,) = result.evidence["runs"]
    assert (result.verdict, result.regime, runs["runs"], bool(runs["outside_seeds"])) == (
        "pass",
        "inside",
        19,
        True,
    )


def test_where_no_run_meets_it_the_check_is_outside():
    assert judge(Probe("c", stable, on=on(on_random_data, 1)), small_step).regime == "outside"


def test_a_mean_is_not_taken_over_runs_chosen_by_their_path():
    stays_positive = Assumption("asm", [Item("path", x >= 0)])
    result = judge(MeanBound("c", x.at(1) <= 0, on=on(on_random_data)), stays_positive)
    assert (result.verdict, "biased" in result.summary) == ("inconclusive", True)


def test_a_step_is_not_refuted_at_a_point_that_such_an_assumption_may_exclude():
    assert toys.judge(Inequality("c", eta <= 100), small_step).verdict == "inconclusive"


WEIGHTS = np.ones(3)


def goes_on_from_the_last_run(steps, seed):
    found = [WEIGHTS[0]]
    for _ in range(steps):
        WEIGHTS[:] *= 0.99
        found.append(WEIGHTS[0])
    return {"x": found}


def starts_afresh(steps, seed):
    WEIGHTS[:] = 1 + seed
    return goes_on_from_the_last_run(steps, seed)


def test_a_global_that_carries_over_is_an_error_and_one_that_is_reset_is_not():
    check = Probe("c", x.at(steps) <= x.at(0), on=on(goes_on_from_the_last_run))
    result = toys.judge(check)
    assert (result.verdict, "changes the global WEIGHTS" in result.summary) == ("error", True)
    assert judge(Probe("c", check.relation, on=on(starts_afresh))).verdict == "pass"


def test_stopping_one_step_before_the_end_is_no_mistake():
    stops = Setting("s", lambda T: descent(0.5, min(T, 4)), {T: 5})
    assert judge(Probe("c", x.at(2) <= 1, on=stops)).verdict == "pass"


def test_rows_that_are_all_one_array_are_an_error():
    def in_place(steps):
        w, rows = np.ones(2), []
        for _ in range(steps + 1):
            rows.append(w)
            w *= 0.5
        return {"v": rows}

    result = toys.judge(Probe("c", max_over(toys.v.at(0), i) >= 1, on=on(in_place)))
    assert (result.verdict, "append a copy" in result.summary) == ("error", True)
