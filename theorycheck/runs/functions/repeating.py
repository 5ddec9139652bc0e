"""Why a run of a function may not repeat: the generators of libraries, and what the last run left behind."""

import random
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np

from theorycheck.runs.functions.insides import floats_in


def seed_the_libraries(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed % 2**32)
    if torch := sys.modules.get("torch"):
        torch.manual_seed(seed)


def _states() -> dict[str, Any]:
    _, keys, position, *_ = np.random.get_state()
    found = {"random": random.getstate(), "numpy": (np.asarray(keys).tobytes(), position)}
    if torch := sys.modules.get("torch"):
        found["torch"] = torch.get_rng_state().numpy().tobytes()
    return found


@contextmanager
def moved_from(seed: int) -> Iterator[dict[str, Any]]:
    """Afterwards it has the state of each generator that the block moved."""
    seed_the_libraries(seed)
    before = _states()
    moved: dict[str, Any] = {}
    yield moved
    moved |= {name: state for name, state in _states().items() if state != before.get(name)}


def drew(first: Mapping[str, Any], second: Mapping[str, Any]) -> bool:
    """From two seeds, a generator ends in one state only if the function has seeded it itself."""
    return any(first[name] != second[name] for name in first.keys() & second.keys())


def _outside(function: Any) -> Iterator[tuple[str, Any]]:
    yield from getattr(function, "__globals__", {}).items()
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # The cell is empty.
            yield name, cell.cell_contents


def _sample(value: Any) -> Any:
    if isinstance(value, np.random.Generator):
        return repr(value.bit_generator.state)
    if isinstance(value, int):
        return value
    size = len(value) if isinstance(value, list | dict) else 0
    return size, [np.asarray(entries).tobytes() for _, entries in floats_in(value)]


def state_outside(function: Any) -> dict[str, Any]:
    """A few entries of each global model, array, list or generator that it could change, by name."""
    found = _outside(function) if hasattr(function, "__code__") else ()
    return {name: _sample(value) for name, value in list(found) if not name.startswith("__")}
