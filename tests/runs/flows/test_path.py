import math

import numpy as np
import pytest

from theorycheck import InputError, Motion
from theorycheck.runs.flows.path import Lost, Path


def at(time, start, velocity, rest=None, **options):
    path = Path(Motion(start, velocity, lambda state: {"state": state}, rest), time, **options)
    return path.at(time)["state"], path


def test_a_stiff_flow_is_followed_for_a_long_time():
    rates = np.array([1e3, 1e-9])
    assert at(1e9, np.ones(2), lambda state: -rates * state)[0] == pytest.approx([0, math.exp(-1)], abs=1e-8)


def test_an_entry_that_starts_tiny_still_leaves_its_saddle():
    state, _ = at(2e6, [1.0, 1e-30], lambda state: state * [-1, 1e-4 * (1 - state[1] ** 2)])
    assert state == pytest.approx([0, 1], abs=1e-6)


def test_a_flow_that_blows_up_is_lost():
    with pytest.raises(Lost):
        at(2, 1.0, lambda state: state**2)


def test_a_large_state_stops_once_its_bound_says_that_it_is_at_rest():
    def follow(**options):
        return at(1e15, np.full((20, 20), 3.0), lambda x: 1 - x, lambda x: np.abs(x - 1).max(), **options)

    (state, path), (rough, _) = follow(), follow(rough=True)
    assert 10 < path.rests_from < 40
    assert np.abs(state - 1).max() < np.abs(state - rough).max() < 1e-3


def test_a_bound_that_the_flow_breaks_is_an_error():
    with pytest.raises(InputError, match="rest said that it would move by"):
        at(1e6, np.full(400, 3.0), lambda x: 1 - x, lambda x: np.abs(x - 1).max() / 100)
