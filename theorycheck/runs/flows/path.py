"""Solving a flow's equation, leg by leg, until it ends or is at rest."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from theorycheck.errors import InputError, unknown
from theorycheck.runs.flows.explicit import DormandPrince
from theorycheck.runs.flows.motion import Motion
from theorycheck.runs.trainer import Array

SMALL = 300
"""A state of up to so many numbers gets a method that copes with stiffness, and needs their square."""
_FINER = 100
_MOST_EVALUATIONS, _MOST_NUMBERS = 60_000, 5e9


class Lost(Exception):
    """The flow cannot be followed any further."""


def largest(entries: Array) -> float:
    """In size."""
    return float(max(entries.max(), -entries.min()))


@dataclass(eq=False)
class Sight:
    """One state. It is observed only if that is asked for, and once for each name."""

    motion: Motion
    _found: Array | Callable[[], Array]
    _seen: dict[str, Array] = field(default_factory=dict)

    @property
    def state(self) -> Array:
        return self._found() if callable(self._found) else self._found

    @cached_property
    def _observed(self) -> Mapping[str, ArrayLike]:
        observed = self.motion.observe(self.state.reshape(np.shape(self.motion.start)))
        if not isinstance(observed, Mapping):
            raise InputError(f"a flow's observe must give a dict, not {type(observed).__name__}")
        return observed

    def __getitem__(self, name: str) -> Array:
        if name not in self._seen:
            if name not in (names := list(self._observed)):  # A lazy mapping's own `in` works the value out.
                raise InputError(f"the flow gives no such array: {unknown('observable', name, names)}")
            self._seen[name] = np.asarray(self._observed[name], dtype=float)
        return self._seen[name]


@dataclass
class _Rest:
    """Holds a flow to its bound on how far it can still move, and says when that is small enough."""

    bound: Callable[[Array], float]
    start: Array
    tolerance: float
    first: tuple[Array, float] | None = None
    latest: tuple[Array, float] | None = None
    since: float = math.inf

    def _promises(self) -> list[tuple[Array, float]]:
        return [each for each in (self.first, self.latest) if each]

    def note(self, time: float, state: Array) -> None:
        for earlier, bound in self._promises():
            moved = largest(state - earlier)
            if moved > bound and moved > bound + 100 * self.tolerance * largest(state):
                raise InputError(f"the flow's rest said that it would move by {bound:.2g}, not {moved:.2g}")
        bound = float(self.bound(state))
        self.latest = (state, bound) if bound < math.inf else None
        self.first = self.first or self.latest
        small = self.latest and bound <= 10 * self.tolerance * largest(state - self.start)
        self.since = min(self.since, time) if small else math.inf

    @property
    def radius(self) -> float:
        return self.latest[1] if self.latest else math.inf


class Path:
    """The solution from time 0 to `end`. It is read at rising times, and keeps only its last leg.

    A `rough` one has a larger tolerance, and at rest it lies as far off as the flow's bound allows. So its
    distance from the other overstates the error of that.
    """

    def __init__(self, motion: Motion, end: float, *, rough: bool = False) -> None:
        self.motion, self._end, self._rough = motion, end, rough
        self.state: Array = np.array(motion.start, dtype=float).ravel()
        if not (self.state.size and np.isfinite(self.state).all()):
            raise InputError("a flow's start must be one or more finite numbers")
        self.tolerance = (1e-10 if self.state.size <= SMALL else 1e-7) * _FINER**rough
        self.reached, self.rests_from = 0.0, math.inf
        shape, bound = np.shape(motion.start), motion.rest
        self._rest = bound and _Rest(lambda state: bound(state.reshape(shape)), self.state, self.tolerance)
        self._between: Callable[[float], Array] | None = None
        self._last = Sight(motion, self.state)

    @cached_property
    def _solver(self) -> Any:
        """It must not refer to this path, or their arrays would outlive a run until the next collection."""
        from scipy.integrate import LSODA

        motion, shape, sizes = self.motion, np.shape(self.motion.start), np.abs(self.state)

        def velocity(_: float, state: Array) -> Array:
            found = np.asarray(motion.velocity(state.reshape(shape)), dtype=float)
            if found.shape != shape:
                raise InputError(f"a flow's velocity has shape {found.shape}, and its start {shape}")
            return found.ravel()

        # An entry that starts tiny may grow to matter, so each is held to its own size.
        sizes = np.where(sizes > 0, sizes, sizes[sizes > 0].min(initial=1.0))
        method, share = (LSODA, 1e-3) if sizes.size <= SMALL else (DormandPrince, 1)
        floors = self.tolerance * sizes * share
        return method(velocity, 0.0, self.state, self._end, rtol=self.tolerance, atol=floors)

    def _has_settled(self, rest: _Rest) -> bool:
        before = rest.radius
        rest.note(self.reached, self.state)
        if before < rest.radius < math.inf:  # At its longest stable step, an explicit method hovers.
            self._solver.max_step = self._solver.step_size / 1.5
        return self.reached >= 1.25 * rest.since

    def _step(self) -> None:
        solver, most = self._solver, min(_MOST_EVALUATIONS, _MOST_NUMBERS / self.state.size)
        if solver.status != "running" or solver.nfev >= most:
            raise Lost
        solver.step()
        if solver.status == "failed" or not (solver.t > self.reached and np.isfinite(solver.y).all()):
            raise Lost
        self.reached, self.state, self._between = solver.t, solver.y.copy(), solver.dense_output()

    @np.errstate(all="ignore")
    def advance(self) -> None:
        """By one leg."""
        if self._rest and self.reached and self._has_settled(self._rest):
            self.state = self.state + self._rest.radius * self._rough
            self.rests_from, self.reached, self._between = self.reached, math.inf, None
        else:
            self._step()
        self._last = Sight(self.motion, self.state)

    def at(self, time: float, *, expected: bool = True) -> Sight:
        """At rest, it is the same one at every time.

        A state that is not `expected` to be read costs nothing now, and a second solution if it is read.
        """
        while self.reached < time:
            self.advance()
        if self._between is None or time == self.reached:
            return self._last
        if expected:
            return Sight(self.motion, self._between(time))
        again = partial(Path, self.motion, self._end, rough=self._rough)
        return Sight(self.motion, lambda: again().at(time).state)
