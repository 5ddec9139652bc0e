"""The whole audit as a user runs it: from an empty store, with no kernel compiled."""

import os
import shutil
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
import pytest

ROOT = Path(__file__).parents[1]
FIRST_RELEASE = "39f0191"


@dataclass
class Cost:
    seconds: float
    cpu: float
    gigabytes: float


def audit(source, folder, *options):
    """CPU and memory are summed over the command and its workers, twice a second."""
    folder.mkdir()
    for name, target in (("theorycheck", "theorycheck"), ("theorycheck_claims", "claims")):
        (folder / name).symlink_to(source / target)
    empty = {"THEORYCHECK_CACHE": str(folder / "store"), "NUMBA_CACHE_DIR": str(folder / "kernels")}
    command = [sys.executable, "-m", "theorycheck", "check", *options]
    began, cpu, peak = time.perf_counter(), {}, 0
    with (folder / "printed.txt").open("w") as printed:
        environment = os.environ | empty | {"PYTHONPATH": str(folder)}
        main = psutil.Popen(command, cwd=folder, env=environment, stdout=printed, stderr=printed)
        while main.poll() is None:
            memory = 0
            with suppress(psutil.NoSuchProcess):
                for process in [main, *main.children(recursive=True)]:
                    cpu[process.pid] = sum(process.cpu_times()[:2])
                    memory += process.memory_info().rss
            peak = max(peak, memory)
            time.sleep(0.5)
    assert main.returncode == 0, (folder / "printed.txt").read_text()
    return Cost(time.perf_counter() - began, sum(cpu.values()), peak / 1e9)


@pytest.fixture
def first_release(tmp_path):
    archive = tmp_path / "source.zip"
    if subprocess.run(["git", "-C", ROOT, "archive", "-o", archive, FIRST_RELEASE], check=False).returncode:
        pytest.skip(f"this clone lacks the commit {FIRST_RELEASE}")
    shutil.unpack_archive(archive, tmp_path / "source")
    return tmp_path / "source"


def test_the_audit_against_the_first_release(first_release, tmp_path, note_ratio):
    """Side by side, with one worker each. Ours runs twice meanwhile, since a machine's speed drifts."""
    ours = []
    with ThreadPoolExecutor() as beside:
        earlier = beside.submit(audit, first_release, tmp_path / "earlier", "--jobs=1")
        for number in range(2):
            ours.append(audit(ROOT, tmp_path / str(number), "--jobs=1", "--json").cpu)
    a, b = statistics.fmean(ours), earlier.result().cpu
    note_ratio(f"the standard audit / that of {FIRST_RELEASE}", a, b, a / b, "CPU-s")


def test_quick_against_standard(tmp_path, note_ratio):
    a, b = (audit(ROOT, tmp_path / name, f"--profile={name}") for name in ("quick", "standard"))
    for what, unit in (("cpu", "CPU-s"), ("seconds", "s"), ("gigabytes", "GB")):
        x, y = getattr(a, what), getattr(b, what)
        note_ratio("quick / standard, on every core", x, y, x / y, unit)
