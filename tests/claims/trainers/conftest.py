from contextlib import suppress
from fractions import Fraction

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

SMALL = {"n": 7, "m": 5, "d": 40, "mu": 1.5, "sigma_p": 0.7, "sigma_0": 0.1, "eta": 0.3, "p": 0.2, "q": 2}


@pytest.fixture(autouse=True, scope="module")
def _one_thread():
    """These arrays are small, and idle threads that spin slow down a busy machine."""
    with suppress(ModuleNotFoundError):
        import torch  # noqa: F401  (its thread pool must be loaded to be limited)

    with threadpool_limits(1):
        yield


@pytest.fixture(scope="session")
def values():
    """A small setting with label noise, with the given changes."""
    return lambda **changes: {name: Fraction(str(value)) for name, value in (SMALL | changes).items()}


@pytest.fixture(scope="session")
def history():
    """The named series of a run's first `steps` states."""

    def collect(run, steps, *names):
        parts = {name: [] for name in names}
        for stretch in run:
            for name in names:
                parts[name].append(stretch.series(name))
            if stretch.stop >= steps:
                break
        return {name: np.concatenate(arrays)[:steps] for name, arrays in parts.items()}

    return collect


@pytest.fixture(scope="session")
def reach():
    """The stretch of a run that holds time t."""
    return lambda run, t: next(stretch for stretch in run if t < stretch.stop)
