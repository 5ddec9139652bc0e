import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from theorycheck_claims.trainers.vectors.compiling import compiled

WRITER = """
from constants.factor import FACTOR

def scale(offset, pair, cells):
    cells[0] = pair.a * FACTOR + offset
"""
LAYOUT = "import collections; Pair = collections.namedtuple('Pair', {!r})"
SCRIPT = """
import pathlib, sys
import numpy as np
from theorycheck_claims.trainers.vectors.compiling import compiled
from layout import Pair
from writer import scale

for edit in sys.argv[1:]:
    pathlib.Path("constants/factor.py").write_text(edit)
kernel, cells = compiled(scale, 0.5), np.ones(1)
kernel(Pair(1.0, 2.0), cells)
print(cells[0], kernel.dispatcher.stats.cache_hits.total())
"""


def fill(number, cells):
    cells[0] = number


def test_a_kernel_is_kept_until_a_source_in_any_folder_or_a_field_changes(tmp_path):
    def result_and_hits(*edits):
        environment = os.environ | {
            "NUMBA_CACHE_DIR": str(tmp_path / "numba"),
            "PYTHONDONTWRITEBYTECODE": "1",
        }
        command = [sys.executable, "-c", SCRIPT, *edits]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True).strip()

    (tmp_path / "constants").mkdir()
    (tmp_path / "constants" / "factor.py").write_text("FACTOR = 2.0")
    (tmp_path / "writer.py").write_text(WRITER)
    (tmp_path / "layout.py").write_text(LAYOUT.format("a b"))
    with ThreadPoolExecutor(2) as pool:
        first, second = sorted(pool.map(lambda _: result_and_hits(), range(2)))
    assert first == "2.5 0"
    assert second in ("2.5 0", "2.5 1")
    assert result_and_hits() == "2.5 1"
    # This process has imported the old factor, and must not keep its kernel under the edited one.
    assert result_and_hits("FACTOR = 3.0") == "2.5 0"
    assert result_and_hits() == "3.5 0"
    (tmp_path / "layout.py").write_text(LAYOUT.format("b a"))
    assert result_and_hits() == "6.5 0"


def test_each_constant_has_a_kernel_of_its_own():
    cells = np.zeros((2, 1))
    compiled(fill, 1.0)(cells[0])
    compiled(fill, 2.0)(cells[1])
    assert cells.tolist() == [[1], [2]]


def test_an_array_with_gaps_is_refused():
    with pytest.raises(TypeError, match="must be contiguous"):
        compiled(fill, 1.0)(np.zeros(4)[::2])
