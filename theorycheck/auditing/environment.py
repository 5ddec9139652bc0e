"""What a report was computed with. Nothing here names a user, a host or a path: reviews are anonymous."""

import os
import platform
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.metadata import PackageNotFoundError, version

from theorycheck.runs.machine.devices import processor
from theorycheck.runs.store.entry import Origin

_PACKAGES = ("theorycheck", "numpy", "scipy", "sympy", "numba", "torch", "z3-solver", "python-flint")
_TOOLKITS = ("cuda", "hip")


@cache
def _installed(name: str) -> str:
    try:
        return version(name)
    except PackageNotFoundError:
        # Training alone needs no solver, and a missing one must not cost the report once the runs are done.
        return ""


def _unlike_here(origin: Origin) -> bool:
    libraries = (each for each in origin.software.items() if each[0] not in _TOOLKITS)
    return origin.hardware != processor() or any(_installed(name) != used for name, used in libraries)


def _merged(origins: Iterable[Origin]) -> list[Origin]:
    """Trainers import different libraries, so one machine can appear as several origins."""
    merged: list[Origin] = []
    for origin in sorted(origins, key=str):
        for index, other in enumerate(merged):
            both = {**origin.software, **other.software}
            if origin.hardware == other.hardware and both.items() >= origin.software.items():
                merged[index] = Origin(other.hardware, other.gpu, both)
                break
        else:
            merged.append(origin)
    return merged


def environment(origins: Sequence[Origin] = ()) -> dict[str, str]:
    """This machine, and under `runs_made_on` those `origins` of the runs that it does not describe."""
    gpus = [origin for origin in origins if origin.gpu]
    found = {
        "hardware": f"{processor()}, {os.cpu_count()} cores, {platform.system()} {platform.machine()}",
        "gpu": ", ".join(sorted({origin.hardware for origin in gpus})),
        **{
            name: ", ".join(sorted({each.software[name] for each in gpus if name in each.software}))
            for name in _TOOLKITS
        },
        "python": platform.python_version(),
        **{name: _installed(name) for name in _PACKAGES},
        "runs_made_on": " and on ".join(map(str, _merged(filter(_unlike_here, origins)))),
    }
    return {name: text for name, text in found.items() if text}
