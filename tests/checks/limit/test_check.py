import math

import numpy as np
import pytest
from sympy import Abs, Eq, Rational, exp, log, sqrt

from tests.checks.limit.descents import (
    decay,
    descent,
    eta,
    judged,
    moving,
    noisy_descent,
    on,
    rise,
    small_steps,
    steps,
    x,
)
from tests.toys import suite_of
from theorycheck import (
    Assumption,
    Claim,
    Family,
    Flow,
    InputError,
    Item,
    Limit,
    Motion,
    Observable,
    Options,
    Parameter,
    Setting,
    exact,
    exists,
    first,
    for_all,
    indicator,
    max_over,
    mean_over,
    run_selftest,
    sum_over,
    t,
)

T = 3 / eta
noisy = on(noisy_descent, rise, rate=0.5)


@pytest.mark.parametrize(
    ("true", "false"),
    [
        (x.at(T) <= exact("0.052"), x.at(T) <= exact("0.048")),
        (x.at(10**9 / eta) <= exact("1e-6"), x.at(10**9 / eta) >= exact("1e-6")),
        (first(x <= exact("0.06")) <= T, first(x <= exact("0.04")) <= T),
        (exists(x <= exact("0.06"), during=(0, T + 1)), exists(x <= exact("0.04"), during=(0, T + 1))),
        (for_all(x <= 1 / (2 * eta * t), during=(1, T)), for_all(x <= 1 / (3 * eta * t), during=(1, T))),
        (
            for_all(x <= 2 * (1 - eta) ** t, during=(0, T)),
            for_all(x <= 2 * (1 - 2 * eta) ** t, during=(0, T)),
        ),
        (
            sum_over(x, during=(0, T)) <= exact("0.98") / eta,
            sum_over(x, during=(0, T)) <= exact("0.92") / eta,
        ),
        (x.at(T) <= exact("0.06") + sqrt(eta), x.at(T) <= exact("0.04") + 5 * sqrt(eta)),
    ],
    ids=str,
)
def test_a_bound_on_either_side_of_the_closed_form(true, false):
    found = [judged(each) for each in (true, false)]
    assert [(each.verdict, each.basis) for each in found] == [("pass", "limit"), ("fail", "limit")]
    assert found[0].reach == "at one setting, as eta falls to 0"


def test_quantities_have_their_closed_forms_at_the_settings_own_size():
    shows = {
        "sum": sum_over(x, during=(0, T)),
        "mean": mean_over(x, during=(1 / eta, T)),
        "peak": max_over(x * eta * t, during=(0, T)),
    }
    (batch,) = judged(x.at(T) <= 1, shows=shows).evidence["found"]["runs"]
    expected = {
        "sum": 10 * (1 - math.exp(-3)),
        "mean": (math.exp(-1) - math.exp(-3)) / 2,
        "peak": math.exp(-1),
    }
    assert {name: each["mean"] for name, each in batch["shows"].items()} == pytest.approx(expected, rel=2e-3)
    assert (batch["steps"], batch["closest"]["lhs"]) == (30, pytest.approx(math.exp(-3), rel=1e-8))
    assert abs(batch["closest"]["lhs"] - math.exp(-3)) < batch["closest"]["tolerance"] < 1e-6


def test_noise_in_the_steps_averages_out_at_half_the_rate():
    found = judged(x.at(T) >= exact("0.5"), noisy, probability=exact("0.9"))
    assert found.verdict == "pass"
    exponents = [each["exponent"] for each in found.evidence["approaches"][0]["distances"]]
    assert exponents == pytest.approx([0.5, 0.5], abs=0.2)
    assert judged(x.at(T) <= exact("0.5"), noisy, probability=exact("0.9")).verdict == "fail"
    assert judged(x.at(T) >= exact("0.5"), on(noisy_descent, rise, rate=1)).verdict == "inconclusive"


@pytest.mark.parametrize(
    "setting",
    [
        on(function=moving(1.0, lambda state: -2 * state)),
        on(function=moving(1.0, lambda state: -1.01 * state)),
        on(function=moving(1.0, lambda state: 1e-3 - state)),
        on(function=moving(1.1, lambda state: -state)),
        on(function=moving(1.0, lambda state: -state, rest=lambda state: 0 * state + 1e9 * (state > 0.5))),
        on(unit=2 / eta),
        on(unit=eta**-2 / 10),
        on(noisy_descent, moving(0.0, lambda state: 1.3 - state), rate=0.5),
    ],
)
def test_a_wrong_flow_gives_no_verdict(setting):
    time = 3 * setting.flow.unit
    for relation in x.at(time) <= 5, x.at(time) >= 5:
        found = judged(relation, setting)
        assert found.verdict in ("inconclusive", "error")
        assert "not shown to approach" in found.summary or "rest said" in found.summary


@pytest.mark.parametrize(
    ("assumes", "why"),
    [
        (None, "no assumption gives a range for eta"),
        (Assumption("a", [Item("long", steps >= 1)]), "no assumption gives a range for eta"),
        (Assumption("a", [Item("step", eta >= exact("1e-40"))]), "may not let eta fall"),
        (Assumption("a", [Item("up", eta <= 1), Item("long", steps >= log(1 / eta))]), "(long: "),
        (Assumption("a", [Item("up", eta <= 1), Item("path", x <= 2)]), "path of each run"),
    ],
)
def test_the_claim_must_cover_small_steps(assumes, why):
    found = judged(x.at(T) <= exact("0.01"), assumes=assumes)
    assert found.verdict == "inconclusive"
    assert why in found.summary


@pytest.mark.parametrize("time", [steps, 30, 1 / eta**2, log(1 / eta) / eta, 1 / sqrt(eta)], ids=str)
def test_the_time_must_be_fixed_in_the_flows_units(time):
    found = judged(x.at(time) <= exact("0.01"))
    assert found.verdict == "inconclusive"
    assert "is not a fixed multiple of 1/eta" in found.summary


def still(eta, steps, seed):
    """It has noise alone, so its flow stays at 0."""
    return {"x": noisy_descent(eta, steps, seed)["x"] - 1 + (1 - eta) ** np.arange(steps + 1)}


@pytest.mark.parametrize(
    "relation",
    [
        mean_over(x**2, during=(0, T)) >= eta / 100,
        mean_over(x**2, during=(0, T)) / eta >= Rational(1, 100),
        for_all(x <= 0, during=(0, T)),
        Eq(x.at(T), 0),
        mean_over(indicator(x >= 0), during=(0, T)) >= exact("0.99"),
        exp(x.at(T) ** 2 / eta) >= exact("1.000001"),
        Abs(x.at(T)) * log(1 / eta) >= 1,
    ],
    ids=str,
)
def test_what_lives_at_the_size_of_the_noise_is_not_decided_by_the_flow(relation):
    assert judged(relation, on(still, moving(0.0, lambda state: -state), rate=0.5)).verdict == "inconclusive"


def test_a_margin_that_real_runs_do_not_resolve_decides_nothing():
    assert judged(x.at(T) <= exact("0.94"), noisy).verdict == "inconclusive"
    assert judged(x.at(T) <= exp(-3) * exact("1.001")).verdict == "inconclusive"


def test_real_runs_are_taken_closer_to_the_flow_if_the_margin_needs_that():
    wide = judged(x.at(T) <= 2, noisy)
    bound = (1 - math.exp(-3)) / (1 - 0.8 * wide.evidence["finest"])
    narrow = judged(x.at(T) <= exact(f"{bound:.4f}"), noisy)
    assert (wide.verdict, narrow.verdict) == ("pass", "pass")
    assert narrow.evidence["finest"] < 0.8 * wide.evidence["finest"]


def test_a_value_below_the_solvers_error_decides_nothing():
    for relation in x.at(100 * T) <= exp(-299), x.at(100 * T) >= exp(-301):
        assert judged(relation).verdict != "fail"


@pytest.mark.parametrize(("bound", "verdict"), [("0.1", "pass"), ("0.01", "inconclusive"), ("-0.1", "fail")])
def test_a_time_of_order_t_needs_one_outcome_at_each_multiple(bound, verdict):
    found = judged(x.at(T) <= exact(bound), of_order=T)
    assert found.verdict == verdict
    assert ("fail at 1, pass at 10, pass at 1000" in found.summary) == (verdict == "inconclusive")
    assert not found.scope.varied
    assert "multiple in {1, 10, 1000}" in found.formula


def test_a_hidden_constant_is_outrun_on_the_flow_too():
    n = Parameter("n", whole=True)
    assumption = Assumption("a", [Item("step", eta <= 1), Item("n", n >= 1, hidden=True)], cheapest=[n])
    family = Family("toy", descent, {eta: "0.1", steps: 1}, inside=assumption, flow=on().flow)
    assert judged(x.at(T) >= 1 / n, family, assumption).verdict != "fail"
    assert judged(x.at(T) <= 1 / (30 * n), family, assumption).verdict == "fail"


def lorenz_velocity(state):
    a, b, c = state
    return np.array([10 * (b - a), a * (28 - c) - b, a * b - 8 * c / 3])


def lorenz(eta, steps):
    state = np.ones(3)
    while True:
        yield {"x": state[0]}
        state = state + eta * lorenz_velocity(state)


def test_chaos_is_not_followed():
    from theorycheck.runs.flows.trainer import FlowTrainer

    setting = on(lorenz, moving(np.ones(3), lorenz_velocity))
    function = type(setting.trainer).of(setting.flow.function, {}, None)
    *_, last = FlowTrainer(setting.trainer, function, (0.0, 200.0)).run({}, 0, frozenset())
    assert 10 < last.times[-1] < 100


def test_selftest_plants_errors_in_a_limit():
    check = Limit("it", x.at(T) <= 2, on=on(noisy_descent, rise, rate=0.5))
    suite = suite_of(Claim("a", "", assumes=small_steps, statement=[check]))
    found = run_selftest(suite, options=Options(profile="quick", jobs=1))
    assert [(each.name, each.caught) for each in found.kinds] == [("limit", found.planted)]
    assert "constant" in {each.operator for each in found.catches}
    assert not run_selftest(suite, options=Options(profile="quick", jobs=1), max_work=1e3).planted


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Limit("a", x.at(T) <= 1, on=Setting("s", descent, {eta: 1, steps: 1})), "with flow="),
        (lambda: Limit("a", x.at(T) <= 1, on=on(), horizon=5), "takes no horizon"),
        (lambda: Limit("a", x.at(T) <= 1, on=on(), of_order=1 / eta), "must be a time of its relation"),
        (lambda: Flow(decay, falls=steps, unit=1 / eta), "not whole"),
        (lambda: Flow(decay, falls=eta, unit=10), "such as 1/eta"),
        (lambda: Flow(decay, falls=eta, unit=1 / eta, rate=0), "at least 0.25"),
        (lambda: Setting("s", descent, {eta: 1}, flow=decay), "takes a Flow"),
    ],
)
def test_bad_input_is_refused_where_it_is_written(build, message):
    with pytest.raises(InputError, match=message):
        build()


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda: 1.0, "must return a Motion"),
        (lambda eta: decay(), "cannot take eta"),
        (moving(1.0, lambda state: [1, 2]), "velocity has shape"),
        (moving(math.nan, lambda state: state), "finite numbers"),
        (lambda: Motion(1.0, lambda state: -state, lambda state: {"y": state}), "gives no such array"),
        (lambda: Motion(1.0, lambda state: -state, lambda state: {"x": [state]}), "with shape (1,)"),
    ],
)
def test_a_mistake_in_a_flow_is_an_error_that_names_it(function, message):
    found = judged(x.at(T) <= 1, on(function=function))
    assert found.verdict == "error"
    assert message in found.summary


def test_an_estimate_alone_cannot_hold_runs_to_the_flow():
    found = judged(Observable("x", uncertainty="u").at(T) <= 1)
    assert (found.verdict, "compare=" in found.settled_by) == ("inconclusive", True)
