import mpmath
import numpy as np
from numba import njit, types
from numba.extending import intrinsic

from theorycheck_claims.trainers.signal_noise.codegen import Memory, Value, builder, loop
from theorycheck_claims.trainers.signal_noise.exponential import exp_of_negative
from theorycheck_claims.trainers.signal_noise.lanes import LANES


@intrinsic
def exp_in_place(_, array):
    def emit(context, emitter, _, codes):
        builder.set(emitter)
        opened = context.make_array(array)(context, emitter, codes[0])
        cells = Memory(opened.data)
        for i in loop(0, Value(opened.nitems), LANES):
            cells[i] = exp_of_negative(cells.vector(i))

    return types.void(array), emit


def test_the_error_is_within_the_last_place_down_to_underflow():
    rng = np.random.default_rng(0)
    edges = [0, 1e-300, np.log(2) / 2, 708.4, 745.1, 745.2, 1e300, np.inf]
    x = -np.concatenate([edges, rng.uniform(0, 760, 2000), 10 ** rng.uniform(-18, 1.5, 2000)])
    found = x.copy()
    njit(lambda array: exp_in_place(array))(found)
    with mpmath.workdps(40):
        exact = np.array([float(mpmath.exp(value)) for value in np.maximum(x, -1e4)])
    assert (np.abs(found - exact) <= np.spacing(exact)).all()
    assert (found[0], found[7]) == (1, 0)
