import os
import platform
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose

from theorycheck_claims.trainers.shared.start import draw_start
from theorycheck_claims.trainers.signal_noise.fast_run import CHEAP, stretches
from theorycheck_claims.trainers.signal_noise.setting import read_setting
from theorycheck_claims.trainers.vectors.gram import COLUMNS, DEPTH
from theorycheck_claims.trainers.vectors.lanes import LANES
from theorycheck_claims.trainers.vectors.tiles import Tiling

NAMES = (*CHEAP, "rho", "w_xi")
ELSEWHERE = f"""
import sys
from fractions import Fraction
import numpy as np
from theorycheck_claims.trainers.signal_noise import fast, kernel
from theorycheck_claims.trainers.vectors import compiling, lanes
trainer = fast.FastTrainer()
values = dict(zip(trainer.parameters, map(Fraction, sys.argv[2:])))
stretch = next(trainer.run(values, 0, frozenset({NAMES})))
tiling = stretch.stepper.tiling
hits = compiling.compiled(kernel.advance, 2, tiling).dispatcher.stats.cache_hits.total()
series = {{name: stretch.series(name) for name in {NAMES}}}
np.savez(sys.argv[1], lanes=lanes.LANES, way=tiling.way, hits=hits, **series)
"""
# Every size of a dense block, every size of a sparse one, and the edges of a mask.
SIZES = sorted({*range(1, 14), *range(LANES, (COLUMNS + 2) * LANES, LANES), DEPTH, DEPTH + 1, 203})


@pytest.mark.parametrize("n", SIZES)
@pytest.mark.parametrize(("m", "vectors"), [(1, 2), (2 * LANES, 2), (6 * LANES + 1, 3)])
def test_the_three_ways_agree_for_every_remainder(values, history, n, m, vectors):
    setting = read_setting(values(n=n, m=m))
    dense, sparse, blas = (
        history(stretches(setting, 0, frozenset(NAMES), tiling=Tiling(way, vectors)), 20, *NAMES)
        for way in ("dense", "sparse", "blas")
    )
    for name in NAMES:
        assert np.array_equal(dense[name], sparse[name]), name
        assert_allclose(dense[name], blas[name], rtol=1e-10, atol=1e-12, err_msg=name)


@pytest.mark.parametrize("way", ["dense", "sparse", "blas"])
def test_each_way_keeps_every_cross_term(values, history, way):
    setting = read_setting(values(n=107, m=29))
    seen = history(stretches(setting, 0, frozenset(), tiling=Tiling(way, 3)), 40, "rho", "w_xi")
    start = draw_start(setting, 0)
    assert_allclose(seen["w_xi"], start.w0_xi + seen["rho"] / start.xi_norm2 @ start.xi_gram, atol=1e-13)


def test_where_a_sparse_run_is_cut_changes_no_bit(values, reach):
    setting, tiling = read_setting(values(n=107, m=29)), Tiling("sparse", 3)
    recorded, bare = (
        reach(stretches(setting, 0, frozenset(names), tiling=tiling), 20) for names in (CHEAP, ())
    )
    for name in CHEAP:
        assert np.array_equal(recorded.series(name), bare.series(name)), name


def run_elsewhere(values, folder, **environment):
    path = folder / "series.npz"
    command = [sys.executable, "-c", ELSEWHERE, path, *map(str, values.values())]
    subprocess.run(command, check=True, env=os.environ | environment)
    with np.load(path) as saved:
        return dict(saved)


@pytest.mark.skipif(platform.machine() not in ("x86_64", "AMD64") or LANES < 4, reason="needs x86 with FMA")
@pytest.mark.parametrize(
    ("features", "n", "lanes", "way"),
    [("+avx,+fma", 11, 4, "dense"), ("+avx,+fma", 107, 4, "sparse"), ("", 11, 1, "blas")],
)
def test_narrower_processors_take_the_same_steps(values, history, tmp_path, features, n, lanes, way):
    setting = values(n=n, m=29)
    there = run_elsewhere(setting, tmp_path, NUMBA_CPU_NAME="x86-64", NUMBA_CPU_FEATURES=features)
    here = history(stretches(read_setting(setting), 0, frozenset(NAMES)), 16, *NAMES)
    assert (there["lanes"], there["way"]) == (lanes, way)
    for name in NAMES:
        assert_allclose(there[name], here[name], rtol=1e-11, atol=1e-14, err_msg=name)


def test_another_process_loads_the_loop(values, history, tmp_path):
    here = history(stretches(read_setting(values()), 0, frozenset(NAMES)), 16, *NAMES)
    there = run_elsewhere(values(), tmp_path)
    assert there["hits"] == 1
    for name in NAMES:
        assert np.array_equal(here[name], there[name]), name
