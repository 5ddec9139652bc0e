"""Solving a flow's equation, leg by leg, until it ends or is at rest."""

import gc
import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from theorycheck.errors import InputError, unknown
from theorycheck.runs.flows.motion import Motion
from theorycheck.runs.trainer import Array

SMALL = 300
"""A state of up to so many numbers gets a method that copes with stiffness, and needs their square."""
_HUGE = 10**5
_FINER = 100
_MOST_EVALUATIONS, _MOST_NUMBERS = 60_000, 5e9


class Lost(Exception):
    """The flow cannot be followed any further."""


@dataclass
class Sight:
    """One state, which is worked out and observed only if it is asked for."""

    motion: Motion
    find: Callable[[], Array]

    @cached_property
    def _observed(self) -> Mapping[str, ArrayLike]:
        observed = self.motion.observe(self.find().reshape(np.shape(self.motion.start)))
        if not isinstance(observed, Mapping):
            raise InputError(f"a flow's observe must give a dict, not {type(observed).__name__}")
        return observed

    def __getitem__(self, name: str) -> Array:
        if name not in self._observed:
            raise InputError(f"the flow gives no such array: {unknown('observable', name, self._observed)}")
        return np.asarray(self._observed[name], dtype=float)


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
        slack = 100 * self.tolerance * np.abs(state).max()
        for earlier, bound in self._promises():
            if (moved := np.abs(state - earlier).max()) > bound + slack:
                raise InputError(f"the flow's rest said that it would move by {bound:.2g}, not {moved:.2g}")
        bound = float(self.bound(state))
        self.latest = (state, bound) if bound < math.inf else None
        self.first = self.first or self.latest
        small = bound <= 10 * self.tolerance * np.abs(state - self.start).max()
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
        self.motion, self._rough = motion, rough
        self.state: Array = np.array(motion.start, dtype=float).ravel()
        if not (self.state.size and np.isfinite(self.state).all()):
            raise InputError("a flow's start must be one or more finite numbers")
        if self.state.size > _HUGE:
            gc.collect()  # A solver refers to itself, so the last run's arrays may still be there.
        self.tolerance = (1e-10 if self.state.size <= SMALL else 1e-7) * _FINER**rough
        self.reached, self.rests_from = 0.0, math.inf
        start = self.state
        self._between: Callable[[float], Array] = lambda _: start
        self._resting: Sight | None = None
        self._legs = self._solved(end)

    def _solver(self, end: float) -> Any:
        from scipy.integrate import LSODA, RK45

        shape, sizes = np.shape(self.motion.start), np.abs(self.state)

        def velocity(_: float, state: Array) -> Array:
            found = np.asarray(self.motion.velocity(state.reshape(shape)), dtype=float)
            if found.shape != shape:
                raise InputError(f"a flow's velocity has shape {found.shape}, and its start {shape}")
            return found.ravel()

        # An entry that starts tiny may grow to matter, so each is held to its own size.
        sizes = np.where(sizes > 0, sizes, sizes[sizes > 0].min(initial=1.0))
        small = sizes.size <= SMALL
        floors = self.tolerance * sizes * (1e-3 if small else 1)
        return (LSODA if small else RK45)(velocity, 0.0, self.state, end, rtol=self.tolerance, atol=floors)

    def _solved(self, end: float) -> Iterator[None]:
        solver, shape, bound = self._solver(end), np.shape(self.motion.start), self.motion.rest
        rest = bound and _Rest(lambda state: bound(state.reshape(shape)), self.state, self.tolerance)
        most = min(_MOST_EVALUATIONS, _MOST_NUMBERS / self.state.size)
        while solver.status == "running" and solver.nfev < most:
            solver.step()
            if solver.status == "failed" or not (solver.t > self.reached and np.isfinite(solver.y).all()):
                return
            self.reached, self.state, self._between = solver.t, solver.y.copy(), solver.dense_output()
            yield
            if not rest:
                continue
            before = rest.radius
            rest.note(self.reached, self.state)
            if before < rest.radius < math.inf:  # At its longest stable step, an explicit method hovers.
                solver.max_step = solver.step_size / 1.5
            if self.reached >= 1.25 * rest.since:
                self._come_to_rest(self.state + rest.radius * self._rough)
                yield

    def _come_to_rest(self, state: Array) -> None:
        self._resting = Sight(self.motion, lambda: state)
        self.rests_from, self.reached, self.state = self.reached, math.inf, state

    def advance(self) -> None:
        """By one leg."""
        with np.errstate(all="ignore"):
            if next(self._legs, Lost) is Lost:
                raise Lost

    def at(self, time: float) -> Sight:
        while self.reached < time:
            self.advance()
        between = self._between
        return self._resting or Sight(self.motion, lambda: between(time))
