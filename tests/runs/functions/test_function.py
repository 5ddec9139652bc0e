"""An ordinary function as a trainer."""

from functools import partial

import numpy as np
import pytest
from sympy import Eq, Rational
from toys import base, i, judge, large_n, n, steps, v, x

from theorycheck import (
    Assumption,
    Family,
    InputError,
    Item,
    Ladder,
    MeanBound,
    O,
    Parameter,
    Probe,
    Scaling,
    Setting,
    first,
    for_all,
    sum_over,
    t,
)
from theorycheck.runs.store.held import held_by

rate = Parameter("rate")


def on(function):
    return Setting("own", function, {steps: 20, n: 3, rate: 1})


def with_arrays(steps, n, seed):
    times = np.arange(steps + 1)
    return {"x": times, "v": np.outer(times, np.ones(n)), "base": np.arange(n), "unused": "words"}


def with_lists(steps, n, seed):
    return {"x": list(range(steps + 1)), "v": [[k] * n for k in range(steps + 1)], "base": [0, 1, 2]}


def with_tensors(steps, n, seed):
    import torch

    times = torch.arange(steps + 1.0, requires_grad=True)
    return {"x": list(times), "v": times[:, None].expand(-1, n), "base": torch.arange(n)}


def in_place_for_ever(n, seed):
    state = np.zeros(n)
    while True:
        yield {"x": state[0], "v": state, "base": np.arange(n)}
        state += 1


@pytest.mark.parametrize(
    "trainer",
    [with_arrays, with_lists, pytest.param(with_tensors, marks=pytest.mark.torch), in_place_for_ever],
)
def test_every_form_gives_the_same_values(trainer):
    true = for_all(Eq(sum_over(v + base, i), 3 * t + 3), during=(0, 20)) & Eq(first(x >= 7), 7)
    assert judge(Probe("c", true, on=on(trainer))).verdict == "pass"
    false = judge(Probe("c", for_all(x <= 19, during=(0, 20)), on=on(trainer)))
    assert (false.verdict, false.evidence["runs"][0]["closest"]["first_violation"]) == ("fail", 20)


def test_whole_parameters_are_ints_and_the_others_floats():
    def typed(n, rate, seed, unset=5):
        return {"x": [(type(n), type(rate), unset) == (int, float, 5)]}

    assert judge(Probe("c", x.at(0) >= 1, on=on(typed))).verdict == "pass"


@pytest.mark.parametrize("last", [[], [np.nan], [np.inf]])
def test_a_run_that_ends_early_or_is_not_finite_does_not_pass(last):
    check = Probe("c", for_all(x >= 0, during=(0, 20)), on=on(lambda seed: {"x": [1.0] * 20 + last}))
    assert judge(check).verdict == "inconclusive"


def test_arrays_need_no_horizon():
    setting = Setting("own", lambda n, seed: {"x": np.arange(n + 1)}, {n: 30})
    assert judge(Probe("c", x.at(n) >= 30, on=setting)).verdict == "pass"


@pytest.mark.parametrize(("kind", "verdict"), [(np.float32, "inconclusive"), (np.float64, "fail")])
def test_rounding_in_float32_refutes_nothing(kind, verdict):
    def nearly_a_third(seed):
        return {"x": [float(kind(1 / 3 + 2e-8))]}

    assert judge(Probe("c", x.at(0) <= Rational(1, 3), on=on(nearly_a_third))).verdict == verdict
    assert judge(Probe("c", x.at(0) <= Rational(33, 100), on=on(nearly_a_third))).verdict == "fail"


@pytest.mark.parametrize(("bound", "verdict"), [(1, "pass"), (0, "fail")])
def test_without_a_seed_one_run_decides(bound, verdict):
    result = judge(Probe("c", x.at(0) <= bound, on=on(lambda: {"x": [0.5]})))
    assert (result.verdict, result.evidence["runs"][0]["runs"]) == (verdict, 1)
    assert "no randomness" in result.summary


@pytest.mark.parametrize("draw", [np.random.rand, lambda: np.random.default_rng().random()])
def test_randomness_without_a_seed_is_an_error(draw):
    result = judge(Probe("c", x.at(0) <= 1, on=on(lambda: {"x": [draw()]})))
    assert (result.verdict, "needs an argument `seed`" in result.summary) == ("error", True)


def test_the_global_generators_follow_the_seed(tmp_path):
    torch = pytest.importorskip("torch")
    check = Probe("c", x.at(0) <= 2, on=on(lambda seed: {"x": [np.random.rand() + torch.rand(()).item()]}))
    once, again = judge(check), judge(check, store=tmp_path / "other")
    assert once == again
    assert len(set(once.evidence["runs"][0]["each_run"]["margin"])) > 15


def test_only_hidden_constants_call_for_depths():
    check = Probe("c", x.at(0) <= 0, on=Setting("own", lambda seed: {"x": [1]}, {n: 8}))
    plain = Assumption("asm", [Item("size", n >= 4)])
    assert [judge(check, each).verdict for each in (plain, large_n)] == ["fail", "inconclusive"]


@pytest.mark.parametrize(
    ("result", "told"),
    [
        ({"xs": [1], "v": [[1]]}, "unknown observable 'x'; did you mean 'xs'?"),
        ({"x": [[1, 2]], "v": [[1]]}, "gave x with shape (1, 2), but its axes are (t)"),
        ({"x": 1, "v": [[1]]}, "declare it fixed=True"),
        ({"x": [], "v": [[1]]}, "with shape (0,)"),
        ({"x": [1, 2], "v": [[1]]}, "the axis t has length 1 in v"),
        ({"x": [1], "v": [[1], [1, 2]]}, "gave v as values that make no array"),
        ({"x": [1j], "v": [[1]]}, "not real numbers"),
        ([1, 2], "must give a dict of named arrays, not list"),
        (iter(()), "yields nothing"),
    ],
)
def test_a_wrong_result_is_an_error_with_both_lines(result, told):
    found = judge(Probe("c", x.at(9) <= sum_over(v.at(9), i), on=on(lambda seed: result)))
    assert (found.verdict, told in found.summary) == ("error", True)
    assert found.summary.count("test_function.py, line") == 2


def test_what_a_trainer_prints_or_raises_stays_out_of_the_report(capsys):
    def loud(seed):
        print("epoch 1")
        raise SystemExit("no data")

    result = judge(Probe("c", x.at(0) <= 1, on=on(loud)))
    line = loud.__code__.co_firstlineno + 2
    assert f"raised SystemExit in test_function.py, line {line}: no data" in result.summary
    assert capsys.readouterr().out == ""


def test_a_parameter_that_the_setting_lacks_is_refused_where_the_check_is_written():
    with pytest.raises(InputError, match="setting own has no value for eta, width"):
        Probe("c", x.at(0) <= Parameter("eta"), on=on(lambda width, seed: {}))


def test_data_that_a_function_holds_tells_its_runs_apart():
    data = np.zeros(5000)
    other = np.where(np.arange(5000) == 2500, 1e-12, 0)
    names = [held_by(on(partial(with_arrays, n=each)).trainer) for each in (data, data.copy(), other)]
    assert names[0] == names[1] != names[2]


def towards(minimum, kind):
    def descend(steps):
        w = [kind(0)]
        for _ in range(steps):
            w.append(w[-1] - kind(0.1) * (w[-1] - kind(minimum)))
        return {"x": [abs(float(each - kind(minimum))) for each in w]}

    return Setting("own", descend, {steps: 600})


@pytest.mark.parametrize("kind", [np.float32, np.float64])
def test_a_run_that_has_converged_to_its_rounding_refutes_no_rate(kind):
    def verdict(factor):
        relation = for_all(x <= 3 * Rational(factor) ** t, during=(0, steps))
        return judge(Probe("c", relation, on=towards(1.1, kind))).verdict

    assert (verdict("0.9"), verdict("0.8")) == ("inconclusive", "fail")
    order = Scaling(
        "c", x.at(steps), O(1 / steps), on=towards(1.1, kind), ladders=[Ladder(steps, [1, 2, 4, 8])]
    )
    assert judge(order).verdict == "inconclusive"


def test_a_rate_that_holds_below_the_floor_passes():
    halving = Setting("own", lambda steps: {"x": 0.3 * 0.5 ** np.arange(steps + 1)}, {steps: 600})
    assert (
        judge(Probe("c", for_all(x <= Rational(1, 2) ** t, during=(0, steps)), on=halving)).verdict == "pass"
    )


@pytest.mark.parametrize(
    ("relation", "verdict"),
    [
        (x.at(3) < 3, "fail"),
        (x.at(3) <= 3, "pass"),
        (Eq(first(x > 3), 4), "pass"),
        (x.at(3) / 10 < Rational(3, 10), "inconclusive"),
    ],
)
def test_a_tie_does_not_satisfy_a_strict_inequality(relation, verdict):
    assert judge(Probe("c", relation, on=on(with_arrays))).verdict == verdict


@pytest.mark.parametrize("shape", [(20, 3), (22, 3), (3, 21)])
def test_a_time_axis_that_does_not_match_the_steps_is_an_error(shape):
    result = judge(Probe("c", sum_over(v.at(0), i) <= 1, on=on(lambda steps, seed: {"v": np.zeros(shape)})))
    assert (result.verdict, "so 21 rows" in result.summary) == ("error", True)


def test_a_trainer_that_ignores_its_seed_is_one_run():
    forgetful = on(lambda seed: {"x": [np.random.default_rng(0).random()]})
    likely = Probe("c", x.at(0) <= Rational(4, 5), on=forgetful, probability=Rational(19, 20))
    assert judge(likely).verdict == judge(MeanBound("c", x.at(0) <= Rational(3, 5), on=forgetful)).verdict
    assert judge(likely).verdict == "inconclusive"
    sure = judge(Probe("c", x.at(0) <= 1, on=forgetful))
    assert (sure.verdict, "one run" in sure.summary, "95%" in sure.summary) == ("pass", True, False)
    with pytest.raises(InputError, match="called `seed`, and not `random_state`"):
        on(lambda random_state=0: {})


def test_a_bound_model_starts_each_run_afresh():
    def count(seed, calls):
        calls.append(seed)
        return {"x": [len(calls)]}

    assert judge(Probe("c", x.at(0) <= 1, on=on(partial(count, calls=[])))).verdict == "pass"


SCALES = {"k": 1}


class Scaled:
    k = 1

    @classmethod
    def train(cls, seed, model=None):
        return {"x": [cls.k * SCALES["k"]]}


def test_weights_globals_and_class_attributes_tell_runs_apart(monkeypatch):
    torch = pytest.importorskip("torch")

    def name(weight):
        model = torch.nn.Linear(1, 1, bias=False)
        torch.nn.init.constant_(model.weight, weight)
        return held_by(on(partial(Scaled.train, model=model)).trainer)

    names = [name(1), name(1), name(5)]
    monkeypatch.setitem(SCALES, "k", 5)
    names.append(name(1))
    monkeypatch.setattr(Scaled, "k", 5)
    assert (names[0], len({*names, name(1)})) == (names[1], 4)


def test_a_short_ladder_does_not_refute_a_ratio_that_is_levelling_off():
    falling = Setting("own", lambda steps: {"x": 1 / (np.arange(steps + 1) + 1)}, {steps: 1})

    def verdict(order):
        return judge(
            Scaling("c", x.at(steps), order, on=falling, ladders=[Ladder(steps, [1, 2, 4, 8])])
        ).verdict

    assert (verdict(O(1 / steps)), verdict(O(1 / steps**2))) == ("pass", "fail")


hops = Parameter("hops", whole=True)


def judged_with_length(function):
    setting = Setting("own", function, {hops: 20, steps: 3}, length=hops)
    return judge(Probe("c", x.at(hops) >= 20, on=setting.but({steps: 4}), horizon=hops))


def test_a_setting_names_its_length_and_steps_is_then_like_any_other_parameter():
    assert judged_with_length(lambda hops, steps: {"x": np.arange(hops + 1)}).verdict == "pass"

    def endless(steps):
        yield from ({"x": time} for time in range(3))

    assert judged_with_length(endless).verdict == "inconclusive"


@pytest.mark.parametrize(("extra", "told"), [(0, "20 rows for hops = 20"), (2, "t = 0 to hops, so 21 rows")])
def test_rows_are_counted_against_the_length_that_is_named(extra, told):
    result = judged_with_length(lambda hops, steps: {"x": np.arange(hops + extra)})
    assert (result.verdict, told in result.summary) == ("error", True)


def test_a_family_hands_its_length_to_its_settings():
    found = Family("own", lambda n, hops: {}, {hops: 5}, inside=large_n, length=hops).at(2)
    assert (found.length_name, found.trainer.length, on(with_arrays).length_name) == ("hops", "hops", "steps")
    with pytest.raises(InputError, match="takes a Parameter, not 'hops'"):
        Setting("own", with_arrays, {}, length="hops")
