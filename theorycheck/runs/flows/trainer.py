"""A flow as a trainer. Its rows are not steps, but times that are close enough to follow it by."""

import itertools
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from theorycheck.errors import InputError
from theorycheck.runs.flows.motion import Motion
from theorycheck.runs.flows.path import SMALL, Lost, Path, Sight, largest
from theorycheck.runs.functions.trainer import FunctionTrainer
from theorycheck.runs.trainer import Array, Stretch, Trainer, Traits, Values, traits_of

ERROR_OF = "±"
"""`±x` is the error of `x`, and `±x±u` that with the uncertainty `u` of an estimate."""

MOST_ROWS = 10**7

AT_ONCE = 1e-9
"""As a share of a unit, or of a shorter last stop. Up to here nothing moves, and only stops have rows."""

_PER_DOUBLING, _FINER_IF_SMALL = 8, 4
_APART = 0.05
"""If the rough solution is off by this share of the state, neither can be trusted, as in chaos."""
_LIKE_STEPS = 3000
"""Following a flow costs about as much as so many steps of its trainer."""
_LONGEST, _HELD, _HELD_AT_REST = 256, 2**20, 2**23
"""A stretch's rows, and the numbers in their states. At rest they share one, and only series take room."""


@dataclass(frozen=True)
class _Row:
    time: float
    sight: Sight
    rough: Sight
    apart: float
    """How far the two solutions have been from each other, as a share of the state's largest entry."""
    rests_from: float


def _times(start: float, end: float, stops: Sequence[float], fineness: int) -> Iterator[float]:
    """Those in (start, end]. A formula may name the time itself, so none is much later than the last."""
    first = AT_ONCE * min(stops[-1], 1)
    for low, high in itertools.pairwise(
        [start, *sorted({x for x in (first, *stops) if start < x < end}), end]
    ):
        if high > first:
            count = fineness * math.ceil((_PER_DOUBLING if start else 1) * math.log2(high / low))
            count = max(count, 2 * (low in stops and high in stops))
            yield from (low * (high / low) ** (k / count) for k in range(1, count))
        yield high


def _rows(motion: Motion, stops: Sequence[float], *, all_read: bool) -> Iterator[_Row]:
    """Unless they are `all_read`, only the stops will be, and for its error the row before each."""
    path, rough = Path(motion, stops[-1]), Path(motion, stops[-1], rough=True)
    size, apart, time = largest(path.state), 0.0, 0.0
    fineness = _FINER_IF_SMALL if path.state.size <= SMALL else 1
    yield _Row(time, path.at(time), rough.at(time), apart, math.inf)
    with suppress(Lost):
        while time < stops[-1]:
            path.advance()
            times = [*_times(time, min(path.reached, stops[-1]), stops, fineness), math.inf]
            for later, following in itertools.pairwise(times):
                compared = later == path.reached or later in stops
                expected = all_read or compared or following in stops
                sight, other = path.at(later, expected=expected), rough.at(later, expected=expected)
                if compared:
                    size = max(size, largest(sight.state))
                    apart = max(apart, largest(sight.state - other.state) / (size or 1))
                if apart > _APART:
                    return
                yield _Row(time := later, sight, other, apart, path.rests_from)


@dataclass(frozen=True)
class _FlowStretch:
    """Besides the flow's observables and their errors, it has those that `_about` gives."""

    start: int
    rows: Sequence[_Row]
    """With one more at each end."""
    stops: Sequence[float]
    _found: dict[str, Array] = field(default_factory=dict)

    @property
    def stop(self) -> int:
        return self.start + len(self.rows) - 2

    @cached_property
    def _times(self) -> Array:
        return np.array([each.time for each in self.rows])

    @property
    def times(self) -> Array:
        return self._times[1:-1]

    @cached_property
    def _is_stop(self) -> NDArray[np.bool_]:
        return np.array([each.time in self.stops for each in self.rows])

    @cached_property
    def _about(self) -> dict[str, Array]:
        rows, gaps = self.rows[1:-1], np.diff(self._times)
        return {
            "flow time": self.times,
            "flow stage": 2.0 * np.searchsorted(self.stops, self.times) - ~self._is_stop[1:-1],
            "flow before": gaps[:-1],
            "flow after": gaps[1:],
            "flow apart": np.array([each.apart for each in rows]),
            "flow followed": np.array([min(each.time, each.rests_from) for each in rows]),
        }

    def _reach(self, name: str) -> Array | float:
        """A row that is no stop stands for all times up to halfway to the next, or all the way to a stop."""
        stands = ~self._is_stop[1:-1] & (self._times[:-2] >= AT_ONCE * min(self.stops[-1], 1))
        if not stands.any():
            return 0.0
        seen = self._times if name == "flow time" else np.array([each.sight[name] for each in self.rows])
        changes, shares = np.abs(np.diff(seen, axis=0)).T, np.where(self._is_stop, 1.1, 0.55)
        reach = np.maximum(changes[..., :-1] * shares[:-2], changes[..., 1:] * shares[2:])
        return np.where(stands, reach, 0.0).T

    def _error(self, name: str) -> Array:
        if name == "flow time":
            return np.zeros_like(self.times) + self._reach(name)
        # Two rows, since the rough solution may cross the other at one.
        apart = np.abs([each.sight[name] - each.rough[name] for each in self.rows[:-1]])
        return np.asarray(2 * np.maximum(apart[:-1], apart[1:]) + self._reach(name))

    def _series(self, name: str) -> Array:
        if name.startswith("flow "):
            return self._about[name]
        if not name.startswith(ERROR_OF):
            return np.array([each.sight[name] for each in self.rows[1:-1]])
        _, name, *own = name.split(ERROR_OF)
        pairs = zip(self._error(name), self.rows[1:-1], strict=True)
        return np.array([sum((row.sight[each] for each in own), error) for error, row in pairs])

    def series(self, name: str) -> Array:
        if name not in self._found:
            self._found[name] = self._series(name)
        return self._found[name]

    def at(self, name: str, t: int) -> Array:
        alone = _FlowStretch(t, self.rows[t - self.start : t - self.start + 3], self.stops)
        return np.asarray(alone.series(name)[0])


@dataclass(frozen=True, kw_only=True)
class _FlowTraits(Traits):
    real: Traits

    def work(self, values: Values, steps: float, *, loops: bool = True) -> float:
        return self.real.work(values, _LIKE_STEPS)

    def reads(self, name: str) -> bool:
        return self.real.reads(name)

    def numbers(self) -> dict[str, float]:
        return self.real.numbers()

    def defaults(self) -> dict[str, float]:
        return self.real.defaults()


@dataclass(frozen=True)
class FlowTrainer:
    """The flow that `function` gives, in place of the `real` trainer, to the last of `stops`.

    Those are rising times from 0, in the flow's units, and each has a row. Its stage is 2k at stop k.
    """

    real: Trainer
    function: FunctionTrainer
    stops: tuple[float, ...] = (0.0,)

    @property
    def parameters(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*self.real.parameters, *self.function.parameters)))

    @property
    def traits(self) -> Traits:
        real = traits_of(self.real)
        return _FlowTraits(
            trainer=self,
            given=self.function.function,
            title=self.function.title.replace("trainer", "flow", 1),
            seeded=self.function.seeded,
            ends=True,
            self_contained=real.self_contained,
            declared=real.declared,
            real=real,
        )

    def validate(self, values: Values) -> None:
        self.real.validate(values)

    def memory(self, values: Values) -> int:
        """There are two solutions."""
        return 2 * self.real.memory(values)

    def step_cost(self, values: Values) -> float:
        return self.real.step_cost(values) * _LIKE_STEPS / MOST_ROWS

    def motion(self, values: Values, seed: int) -> Motion:
        found = self.function.call({name: values[name] for name in self.function.parameters}, seed)
        if not isinstance(found, Motion):
            raise InputError(f"{self.traits.title} must return a Motion, not {type(found).__name__}")
        return found

    def run(self, values: Values, seed: int, series: frozenset[str]) -> Iterator[Stretch]:
        motion = self.motion(values, seed)
        all_read = any(not name.removeprefix(ERROR_OF).startswith("flow ") for name in series)
        rows, size = _rows(motion, self.stops, all_read=all_read), np.size(motion.start)
        held, start = [next(rows)] * 2, 0
        while True:
            room = _HELD if math.isinf(held[-1].rests_from) else _HELD_AT_REST
            if not (more := list(itertools.islice(rows, min(max(room // size, 1), _LONGEST)))):
                break
            held = [*held[-2:], *more]
            yield _FlowStretch(start, held, self.stops)
            start += len(more)
        yield _FlowStretch(start, [*held[-2:], held[-1]], self.stops)
