import os
import subprocess
import sys
from functools import partial

import psutil
import pytest

from theorycheck.runs.workers.pool import spread
from theorycheck.runs.workers.process import _cause

COMMAND = """
import os, sys, time
from theorycheck.runs.workers.pool import spread

def busy():
    print(os.getpid(), file=sys.stderr, flush=True)
    time.sleep(600)

with spread([busy], 1, apart=True) as results:
    next(results)
"""


def test_a_worker_leaves_with_a_killed_command_though_getppid_never_changes(tmp_path):
    """As on Windows. The command is left unreaped, as a careless caller would leave it."""
    frozen = "import os\nfirst = os.getppid()\nos.getppid = lambda: first\n"
    (tmp_path / "sitecustomize.py").write_text(frozen)
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    with subprocess.Popen(
        [sys.executable, "-c", COMMAND], env=environment, stderr=subprocess.PIPE
    ) as command:
        worker = psutil.Process(int(command.stderr.readline()))
        command.kill()
        # The pipe ends when its last writer does.
        assert command.stderr.read() == b""
    assert worker.pid != command.pid


def test_a_worker_gives_apples_accelerate_one_thread():
    with spread([partial(os.getenv, "VECLIB_MAXIMUM_THREADS")], 1, apart=True) as results:
        assert next(results) == (0, "1")


@pytest.mark.parametrize(
    ("status", "outcome", "cause"),
    [
        (0xC0000005, "died", "died of an access violation (status 0xc0000005) in trainer.py, line 7"),
        (0xC000001D, "died", "died of a fault (status 0xc000001d) in trainer.py, line 7"),
        (0xC0000017, "killed", "ran out of memory"),
    ],
)
def test_a_crash_on_windows_is_named(status, outcome, cause):
    assert _cause(status, '  File "paper/trainer.py", line 7 in train') == (outcome, cause)
