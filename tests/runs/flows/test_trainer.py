import collections
import gc
import itertools
import weakref

import numpy as np
import pytest

from theorycheck import Motion
from theorycheck.runs.flows.trainer import FlowTrainer

STOPS = (0.0, 0.7, 3.0, 1e6)


def stretches(start, observe=lambda x: {"x": x, "u": 0.25}, series=("x",)):
    class Settling(FlowTrainer):
        def motion(self, values, seed):
            return Motion(start, lambda x: 1 - x, observe, lambda x: np.abs(x - 1).max())

    return Settling(None, None, STOPS).run({}, 0, frozenset(series))


@pytest.mark.parametrize("shape", [(), (2, 3), (40, 500)])
def test_a_rows_error_covers_the_true_value_up_to_halfway_to_its_neighbours(shape):
    start = np.random.default_rng(0).uniform(2, 3, shape)
    corner = (slice(None), *[-1] * len(shape))
    parts = [[x.series(name)[corner] for name in ("x", "±x")] + [x.times] for x in stretches(start)]
    values, errors, times = map(np.concatenate, zip(*parts, strict=True))
    assert set(STOPS) <= set(times)
    halfway = (times[1:] + times[:-1]) / 2
    true = 1 + (start[corner[1:]] - 1) * np.exp(-halfway)
    for side in slice(1, None), slice(-1):
        stands = ~np.isin(times[side], STOPS)
        assert (np.abs(values[side] - true) <= errors[side] + 2e-9)[stands].all()
    assert errors[np.isin(times, STOPS)].max() < 1e-3


def test_one_row_reads_as_it_does_in_its_series():
    names = ("x", "±x±u", "±flow time", "flow stage", "flow before", "flow after", "flow followed")
    for stretch, name in itertools.product(list(stretches(np.array([2.0, 3.0]))), names):
        rows = range(stretch.start, stretch.stop)[::7]
        assert np.array_equal([stretch.at(name, t) for t in rows], stretch.series(name)[::7])


def test_no_value_depends_on_which_series_are_expected():
    start = np.linspace(2, 3, 400)
    told, untold = (next(stretches(start, series=each)) for each in (["x"], ["flow stage"]))
    assert np.array_equal(told.times, untold.times)
    for t in range(0, 80, 9):
        assert np.array_equal(told.at("±x", t), untold.at("±x", t))


def test_reading_the_stops_solves_nothing_again(monkeypatch):
    run = list(stretches(np.linspace(2, 3, 400), series=["flow stage"]))
    monkeypatch.delattr("theorycheck.runs.flows.path.Path.advance")
    read = [x.at("±x", x.start + k) for x in run for k in np.flatnonzero(np.isin(x.times, STOPS))]
    assert len(read) == len(STOPS)


def test_a_lazy_observable_is_worked_out_once_for_each_state_and_only_twice_at_rest():
    asked = []

    class Lazy(collections.UserDict):
        def __contains__(self, name):
            return self[name] is not None

        def __getitem__(self, name):
            asked.append(self)
            return self.data[name].max()

    at_rest = 0
    for stretch in stretches(np.full(400, 3.0), lambda x: Lazy(x=x)):
        stretch.series("x"), stretch.series("±x"), stretch.at("x", stretch.start)
        at_rest += np.count_nonzero(stretch.series("flow followed") < stretch.times)
    assert at_rest > 100
    assert len({id(each) for each in asked}) == len(asked) <= 2 * (stretch.stop - at_rest + 1)


def test_a_large_run_frees_its_arrays_without_a_collection():
    run = stretches(np.full(400, 3.0))
    gc.disable()
    try:
        motion = weakref.ref(next(run).rows[0].sight.motion)
        assert motion()
        del run
        assert motion() is None
    finally:
        gc.enable()
