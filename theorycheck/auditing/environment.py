"""What a report was computed with. Nothing here names a user, a host or a path: reviews are anonymous."""

import os
import platform
from importlib.metadata import version
from pathlib import Path

_PACKAGES = ("theorycheck", "numpy", "scipy", "sympy", "numba", "torch", "z3-solver", "python-flint")


def _processor() -> str:
    try:
        lines = Path("/proc/cpuinfo").read_text(encoding="utf-8", errors="replace").splitlines()
    except OSError:
        lines = []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(names, platform.processor() or platform.machine())


def environment() -> dict[str, str]:
    hardware = f"{_processor()}, {os.cpu_count()} cores, {platform.system()} {platform.machine()}"
    return {"hardware": hardware, "python": platform.python_version()} | {
        name: version(name) for name in _PACKAGES
    }
