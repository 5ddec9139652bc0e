import mpmath
import numpy as np

from theorycheck_claims.trainers.vectors.compiling import compiled
from theorycheck_claims.trainers.vectors.exponential import exp_of_negative


def exp_in_place(cells):
    for i in cells.lanes():
        cells[i] = exp_of_negative(cells.vector(i))


def test_the_error_is_within_the_last_place_down_to_underflow():
    rng = np.random.default_rng(0)
    edges = [0, 1e-300, np.log(2) / 2, 708.4, 745.1, 745.2, 1e300, np.inf]
    x = -np.concatenate([edges, rng.uniform(0, 760, 2000), 10 ** rng.uniform(-18, 1.5, 2000)])
    found = x.copy()
    compiled(exp_in_place)(found)
    with mpmath.workdps(40):
        exact = np.array([float(mpmath.exp(value)) for value in np.maximum(x, -1e4)])
    assert (np.abs(found - exact) <= np.spacing(exact)).all()
    assert (found[0], found[7]) == (1, 0)
