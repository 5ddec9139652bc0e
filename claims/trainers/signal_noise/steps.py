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


@dataclass
class Steps:
    """Keeps its first and last states. Any other is replayed, with the same flips and so the same bits."""

    stepper: Stepper
    first: FastState
    last: FastState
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
        if row == len(self.flips) - 1:
            return self.last
        if self._replayed is None or self._replayed[0] > row:
            self._replayed = 0, copy_of(self.first)
        reached, state = self._replayed
        flips = self.flips[reached:row]
        self.stepper.advance(state, flips, self.stepper.record(len(flips)), 0, len(flips))
        self._replayed = row, state
        return state

    def rounding(self, name: str) -> Rounding:
        return Rounding(ROUNDING)


def _finite_prefix(stepper: Stepper, first: FastState, flips: Array) -> tuple[int, FastState]:
    """How many states from `first` on are finite, margins included, and the last of them."""
    last, state, record = first, copy_of(first), stepper.record(len(flips))
    for row in range(len(flips)):
        before = copy_of(state)
        stepper.advance(state, flips, record, row, row + 1)
        if not (all_finite(before) and np.isfinite(record.margins[row]).all()):
            return row, last
        last = before
    return len(flips), last


def take_steps(stepper: Stepper, state: FastState, flips: Array, series: Iterable[str]) -> Steps:
    """`state` is updated in place. If it diverges, the stretch has fewer steps than `flips`."""
    steps = finite = len(flips)
    rows, first = _rows(stepper, flips, series), copy_of(state)
    stepper.advance(state, flips, rows.record, 0, steps - 1)
    last = copy_of(state)
    stepper.advance(state, flips, rows.record, steps - 1, steps)
    # The state is only ever added to, so an overflow at any time is still there at the last.
    if not (all_finite(last) and np.isfinite(rows.record.margins).all()):
        finite, last = _finite_prefix(stepper, first, flips)
    return Steps(stepper, first, last, replace(rows, flips=flips[:finite]))
