import os
import platform
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose

from theorycheck.trainers.signal_noise.fast_run import CHEAP, stretches
from theorycheck.trainers.signal_noise.setting import read_setting
from theorycheck.trainers.signal_noise.vectors import LANES, ROWS, WIDTH

NAMES = (*CHEAP, "rho", "w_xi")
ELSEWHERE = f"""
import sys
from fractions import Fraction
import numpy as np
from theorycheck.trainers.signal_noise import fast, kernel, vectors
trainer = fast.FastTrainer()
values = dict(zip(trainer.parameters, map(Fraction, sys.argv[2:])))
stretch = next(trainer.run(values, 0, frozenset({NAMES})))
hits = kernel.compiled(2, vectors.LANES == 1).stats.cache_hits.total()
np.savez(sys.argv[1], lanes=vectors.LANES, hits=hits, **{{name: stretch.series(name) for name in {NAMES}}})
"""


@pytest.mark.parametrize("n", [*range(1, 2 * ROWS + 2), 200])
@pytest.mark.parametrize("m", [1, WIDTH, 2 * WIDTH + 1])
def test_the_vector_product_matches_blas_for_every_remainder(values, history, n, m):
    setting = read_setting(values(n=n, m=m))
    vector, blas = (
        history(stretches(setting, 0, frozenset(NAMES), blas=blas), 48, *NAMES) for blas in (False, True)
    )
    for name in NAMES:
        assert_allclose(vector[name], blas[name], rtol=1e-10, atol=1e-12, err_msg=name)


def run_elsewhere(values, tmp_path, **environment):
    path = tmp_path / "series.npz"
    command = [sys.executable, "-c", ELSEWHERE, path, *map(str, values.values())]
    subprocess.run(command, check=True, env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)} | environment)
    with np.load(path) as saved:
        return dict(saved)


@pytest.mark.skipif(platform.machine() not in ("x86_64", "AMD64") or LANES < 4, reason="needs x86 with FMA")
@pytest.mark.parametrize(("features", "lanes"), [("+avx,+fma", 4), ("", 1)])
def test_narrower_processors_take_the_same_steps(values, history, tmp_path, features, lanes):
    setting = values(n=11, m=29)
    there = run_elsewhere(setting, tmp_path, NUMBA_CPU_NAME="x86-64", NUMBA_CPU_FEATURES=features)
    here = history(stretches(read_setting(setting), 0, frozenset(NAMES)), 16, *NAMES)
    assert there["lanes"] == lanes
    for name in NAMES:
        assert_allclose(there[name], here[name], rtol=1e-11, atol=1e-14, err_msg=name)


def test_a_second_process_loads_the_compiled_loop_and_gets_the_same_bits(values, tmp_path):
    first, second = run_elsewhere(values(), tmp_path), run_elsewhere(values(), tmp_path)
    assert (first["hits"], second["hits"]) == (0, 1)
    for name in NAMES:
        assert np.array_equal(first[name], second[name])
