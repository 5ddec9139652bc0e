"""The generators that libraries keep, and whether a function with no seed draws from them."""

import random
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np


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
