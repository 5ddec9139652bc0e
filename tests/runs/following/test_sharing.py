"""Measurements share a run's work, and none is changed by the others."""

import math
import pickle
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import pytest
from sympy import Abs, Max, exp
from toys import Toy, base, i, n, setting, v, x

from theorycheck import Axis, Observable, at, exists, first, for_all, max_over, snapshots, sum_over, t
from theorycheck.runs.following import fusing
from theorycheck.runs.following.record import record
from theorycheck.runs.request import Crashed, Measurement
from theorycheck.runs.trainer import needed

k = Axis("k")
w = Observable("w", [k, i])


def wandering(t, seed, **_):
    rng = np.random.default_rng([seed, t])
    fixed = np.random.default_rng(seed).normal(size=3)
    return {"x": t / 10 + rng.normal(), "v": rng.normal(size=3), "w": rng.normal(size=(2, 3)), "base": fixed}


TOP = max_over(v + Abs(base), i)
LATE = first(x >= 3)
FORMULAS = [
    for_all(exp(t / n) + 2 >= TOP, during=(0, 40)),
    for_all(exp(t / n) + 2 >= TOP, during=(9, 30)),
    for_all(Max(TOP, x) <= 2, during=snapshots(0, 40)),
    for_all(sum_over(w * v, k) <= TOP, i, during=(0, 40)),
    exists((TOP >= 2) & (x >= 1), during=(LATE, 40)),
    sum_over(TOP * x, during=(0, 20)),
    max_over(TOP - at(TOP, 8), during=(8, 40)),
    at(TOP, 8),
    at(TOP, LATE) >= max_over(Abs(base), i),
    LATE,
    x.at(LATE - 10),
    at(TOP * Observable("typo"), 8),
]


@pytest.mark.parametrize("patience", [math.inf, 0], ids=["numpy", "compiled"])
@pytest.mark.parametrize("seed", range(3))
def test_a_result_does_not_depend_on_the_other_measurements(monkeypatch, seed, patience):
    run = setting(wandering).run(seed)
    measurements = [Measurement(each, *ends) for each in FORMULAS for ends in ((10,), (50,), (50, 2))]
    monkeypatch.setattr(fusing, "_patience", math.inf)
    alone = [record(run, [each])[0] for each in measurements]
    monkeypatch.setattr(fusing, "_patience", patience)
    order = np.random.default_rng(seed).permutation(len(measurements))
    assert repr(record(run, [measurements[index] for index in order])) == repr(
        [alone[each] for each in order]
    )
    assert {type(each) is Crashed for each in alone} == {True, False}


def test_a_constant_is_that_of_the_run_in_hand():
    measurements = [Measurement(x.at(0) + n**2, 0)]
    runs = [setting(lambda **_: {"x": 0}, size).run(0) for size in (3, 4, 3)]
    assert [record(run, measurements)[0].value for run in runs] == [9, 16, 9]


def test_a_trainer_is_asked_once_for_a_value_at_a_time():
    reads = Counter()

    def counting(t, **_):
        reads[t] += 1
        return {"x": t}

    results = record(setting(counting).run(0), [Measurement(at(x * each, 12), 20) for each in (1, 2, 3)])
    assert ([each.value for each in results], reads) == ([12, 24, 36], {12: 1})


def test_a_series_is_needed_only_while_a_window_on_it_is_open():
    told = {}

    @dataclass(frozen=True)
    class Thrifty(Toy):
        def run(self, values, seed, series):
            assert series == {"x", "v"}
            for stretch in super().run(values, seed, series):
                told[stretch.start] = needed(series, stretch.stop)
                yield stretch

    run = replace(setting(wandering).run(0), trainer=Thrifty(wandering, stretch=10))
    formulas = [sum_over(x, during=(0, 10)), max_over(v, i, during=(39, 45)), at(sum_over(w, k, i), 55)]
    record(run, [Measurement(each, 60) for each in formulas])
    # A window's start is read from the first stretch.
    assert told == {0: {"x", "v"}, 10: {"x"}, 20: set(), 30: {"v"}, 40: {"v"}, 50: set()}


def test_a_worker_rebuilds_a_formula_once():
    sent = Measurement(FORMULAS[0], 40, 3)
    one, another = (pickle.loads(pickle.dumps(sent)) for _ in range(2))
    assert one == sent
    assert one.formula is another.formula
