"""A stretch of a run that is taken one step at a time."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from theorycheck.runs.trainer import ROUNDING, Array, Rounding

from ..vectors.arrays import all_finite, copy_of
from .layout import FastState
from .rows import Rows, fields_for
from .stepper import Stepper


def _rows(stepper: Stepper, flips: Array, series: Iterable[str]) -> Rows:
    kept = fields_for(series)
    return Rows(stepper.record(len(flips), kept), kept, flips, stepper.setting.m)


_BETWEEN_MARKS, _WORK_BETWEEN_MARKS = 64, 2.5e7
"""At least so many steps, and so many products of two numbers. Keeping a state then costs little."""


@dataclass
class Steps:
    """Keeps a state now and then. Any other is replayed, with the same flips and so the same bits."""

    stepper: Stepper
    marks: list[FastState]
    every: int
    rows: Rows
    _replayed: tuple[int, FastState] | None = None

    @property
    def flips(self) -> Array:
        return self.rows.flips

    def recorded(self, name: str, first: int, stop: int) -> Array:
        if self.rows.has(name):
            return self.rows.read(name, first, stop)
        rows = _rows(self.stepper, self.flips[first:stop], {name})
        self.stepper.advance(copy_of(self.state(first)), rows.flips, rows.record, 0, stop - first)
        return rows.read(name, 0, stop - first)

    def state(self, row: int) -> FastState:
        mark = row // self.every
        if self._replayed is None or not mark * self.every <= self._replayed[0] <= row:
            self._replayed = mark * self.every, copy_of(self.marks[mark])
        reached, state = self._replayed
        flips = self.flips[reached:row]
        self.stepper.advance(state, flips, self.stepper.record(len(flips)), 0, len(flips))
        self._replayed = row, state
        return state

    def rounding(self, name: str) -> Rounding:
        return Rounding(ROUNDING)


def _finite_prefix(stepper: Stepper, first: FastState, flips: Array) -> int:
    """How many states from `first` on are finite, margins included."""
    state, record = copy_of(first), stepper.record(len(flips))
    for row in range(len(flips)):
        finite = all_finite(state)
        stepper.advance(state, flips, record, row, row + 1)
        if not (finite and np.isfinite(record.margins[row]).all()):
            return row
    return len(flips)


def take_steps(stepper: Stepper, state: FastState, flips: Array, series: Iterable[str]) -> Steps:
    """`state` is updated in place. If it diverges, the stretch has fewer steps than `flips`."""
    n, m, marks = stepper.setting.n, stepper.setting.m, []
    rows, every = (
        _rows(stepper, flips, series),
        max(_BETWEEN_MARKS, int(_WORK_BETWEEN_MARKS / (2 * m * n * n))),
    )
    for first in range(0, len(flips), every):
        marks.append(copy_of(state))
        stepper.advance(state, flips, rows.record, first, min(first + every, len(flips)))
    # The state is only ever added to, so an overflow at any time is still there at the end.
    if not (all_finite(state) and np.isfinite(rows.record.margins).all()):
        rows = replace(rows, flips=flips[: _finite_prefix(stepper, marks[0], flips)])
    return Steps(stepper, marks, every, rows)
