"""What one run of a function may leave behind for the next: a global model, array, list or generator."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from theorycheck.runs.functions.insides import floats_in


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
    """A few entries of each value that it can reach and change, by name."""
    found = _outside(function) if hasattr(function, "__code__") else ()
    return {name: _sample(value) for name, value in list(found) if not name.startswith("__")}
