"""A look at a function's own variables as it starts, for what its results do not show.

A distance in float64 may come from weights in float32, and a gap of 1e-4 from two losses near 500.
"""

import linecache
import random
import re
import sys
from collections import Counter
from collections.abc import Container, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np

WATCHED_LINES = 4000
"""Lines of the trainer that are watched in one run. After them it runs at full speed."""
_VISITS = (1, 2, 16, 128)
"""The visits to a line at which its variables are read."""
_SAMPLED = 512
_SENTINEL = 1e9
"""A round number from here up, as in `best = 1e9`, stands for infinity."""
_UNSEEDED = re.compile(r"default_rng|Generator|RandomState\(\s*\)")


@cache
def _unfilled_names(file: str) -> frozenset[str]:
    """Every word of a line with `np.empty` or the like. Such an array holds whatever lay in memory."""
    lines = (line for line in linecache.getlines(file) if re.search(r"empty\w*\(", line))
    return frozenset(word for line in lines for word in re.findall(r"\w+", line))


def _is_entropy(frame: FrameType) -> bool:
    """Whether this call seeds a generator from the system, as `default_rng()` and `Random()` do."""
    if frame.f_code is random.Random.seed.__code__:
        return frame.f_locals["a"] is None
    if frame.f_code is not random.SystemRandom.getrandbits.__code__ or not (caller := frame.f_back):
        return False
    # RandomState(3) takes bits from the system too, and throws them away.
    return bool(_UNSEEDED.search(linecache.getline(caller.f_code.co_filename, caller.f_lineno)))


def floats_in(value: Any, depth: int = 2, skipped: Container[int] = ()) -> Iterator[tuple[float, Any]]:
    """Each array of floats that `value` is or holds: the spacing of its type at 1, and some entries.

    The entries of an array whose id is `skipped`, or of a view of one, are not read.
    """
    torch: Any = sys.modules.get("torch")
    if isinstance(value, np.ndarray) and (id(value) in skipped or id(value.base) in skipped):
        value = np.zeros(1, value.dtype)
    elif id(value) in skipped and hasattr(value, "new_zeros"):
        value = value.new_zeros(1)
    if isinstance(value, float):
        if abs(value) < _SENTINEL or float(f"{value:.2g}") != value:
            yield sys.float_info.epsilon, value
    elif isinstance(value, np.ndarray | np.floating):
        if value.dtype.kind == "f":
            yield float(np.finfo(value.dtype).eps), np.asarray(value).flat[:_SAMPLED]
    elif hasattr(torch, "is_tensor") and torch.is_tensor(value):
        # The tensors of sparse layouts and of transforms such as vmap have no entries to read.
        if value.is_floating_point():
            try:
                entries = value.detach().flatten()[:_SAMPLED].cpu().double().numpy()
            except (RuntimeError, TypeError):
                entries = 0.0
            yield torch.finfo(value.dtype).eps, entries
    elif depth:
        for part in _parts(value, torch):
            yield from floats_in(part, depth - 1, skipped)


def _parts(value: Any, torch: Any) -> list[Any]:
    if isinstance(value, list | tuple):
        return [*value[:1], *value[-1:]]
    if isinstance(value, dict):
        return list(islice(value.values(), 8))
    if hasattr(torch, "nn") and isinstance(value, torch.nn.Module):
        return list(islice(value.parameters(), 8)) if "_parameters" in vars(value) else []
    return []


@dataclass
class Insides:
    home: Path
    """The trainer's folder. Only code from there is looked at."""
    largest: dict[float, float] = field(default_factory=dict)
    """For the spacing of each type of float that was seen, the largest size that was held in it."""
    entropy: bool = False
    """Whether a generator was seeded from the system."""
    lines: int = 0
    """How many of the trainer's lines have run, counted as far as they are watched."""
    _visits: Counter[tuple[Any, int, str]] = field(default_factory=Counter)
    _unfilled: dict[int, Any] = field(default_factory=dict)
    _own: dict[str, bool] = field(default_factory=dict)

    @contextmanager
    def watching(self) -> Iterator[None]:
        """A debugger, or a measure of coverage, gets its place back afterwards."""
        self._before = sys.gettrace()
        if self.lines < WATCHED_LINES:
            sys.settrace(self._called)
        try:
            yield
        finally:
            sys.settrace(self._before)

    def _called(self, frame: FrameType, event: str, result: Any) -> Any:
        file = frame.f_code.co_filename
        if file not in self._own:
            inside = Path(file).is_relative_to(self.home) and not file.startswith("<frozen")
            self._own[file] = inside and "-packages" not in str(Path(file).relative_to(self.home))
        self.entropy = self.entropy or _is_entropy(frame)
        # A module is run only the first time, and what is seen must not depend on that.
        return self._stepped if self._own[file] and frame.f_code.co_name != "<module>" else None

    def _stepped(self, frame: FrameType, event: str, result: Any) -> Any:
        self.lines += 1
        place = frame.f_code, frame.f_lineno, event
        self._visits[place] += 1
        if self._visits[place] in _VISITS:
            self._read(frame, result if event == "return" else None)
        if self.lines >= WATCHED_LINES:
            sys.settrace(None)
        return self._stepped

    def _read(self, frame: FrameType, result: Any) -> None:
        named = [frame.f_globals.get(name) for name in frame.f_code.co_names]
        own = dict(frame.f_locals)
        members = getattr(own.get("self"), "__dict__", {})
        unfilled = _unfilled_names(frame.f_code.co_filename)
        scopes = (own, members, frame.f_globals)
        self._unfilled |= {
            id(x): x for y in scopes for name in unfilled if hasattr(x := y.get(name), "shape")
        }
        for value in (result, *own.values(), *members.values(), *named):
            for spacing, entries in floats_in(value, skipped=self._unfilled):
                self.largest[spacing] = max(self.largest.get(spacing, 0.0), _size(entries))


def _size(entries: Any) -> float:
    if isinstance(entries, float):
        return abs(entries) if abs(entries) < np.inf else 0.0
    sizes = np.abs(entries)
    return float(sizes.max(initial=0, where=sizes < np.inf))
