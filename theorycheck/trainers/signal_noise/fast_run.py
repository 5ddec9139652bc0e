"""A run of the fast trainer, stretch by stretch, and its observables."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np

from theorycheck.errors import unknown
from theorycheck.runs.trainer import Array, Diverged
from theorycheck.trainers.signal_noise.fast import longest_fast_stretch
from theorycheck.trainers.signal_noise.generalisation import Population, uncertainty
from theorycheck.trainers.signal_noise.kernel import MOMENTS, Record, State
from theorycheck.trainers.signal_noise.setting import J, Setting, flips_by_stretch
from theorycheck.trainers.signal_noise.start import Start, draw_start
from theorycheck.trainers.signal_noise.stepper import Stepper, copy_of, is_finite, prepare


def _mean_loss(margins: Array) -> Array:
    # Several times faster than np.logaddexp, which is not vectorised.
    return (np.log1p(np.exp(-np.abs(margins))) - np.minimum(margins, 0.0)).mean(axis=1)


@dataclass(frozen=True)
class _Rows:
    """What the kernel recorded at consecutive times."""

    flips: Array
    margins: Array
    gamma: Array
    moments: dict[str, Array]

    @staticmethod
    def of(record: Record, flips: Array, m: int) -> "_Rows":
        steps = len(flips)
        moments = dict(zip(MOMENTS, record.moments[:, :steps], strict=True))
        return _Rows(flips, record.margins[:steps], record.gamma[:steps, :, :m], moments)


_FROM_MARGINS: dict[str, Callable[[_Rows], Array]] = {
    "flip": lambda rows: rows.flips.copy(),
    "margins": lambda rows: rows.margins,
    "margin": lambda rows: rows.margins.mean(axis=1),
    "train_loss": lambda rows: _mean_loss(rows.margins),
    "noisy_loss": lambda rows: _mean_loss(rows.flips * rows.margins),
}
_FROM_GAMMA: dict[str, Callable[[_Rows], Array]] = {
    "gamma": lambda rows: rows.gamma,
    "gamma_max": lambda rows: rows.gamma.max(axis=(1, 2)),
}
_FROM_MOMENTS: dict[str, Callable[[_Rows], Array]] = {
    "iota": lambda rows: rows.moments["iota"],
    "rho_bar_sum": lambda rows: rows.moments["rho_bar_sum"],
    "rho_bar_max": lambda rows: rows.moments["rho_bar_max"],
    "rho_under_abs_max": lambda rows: rows.moments["rho_under_abs_max"].max(axis=1),
    "iota_step_kept": lambda rows: rows.moments["iota_step_kept"],
    "iota_step_flipped": lambda rows: rows.moments["iota_step_flipped"],
    "iota_step": lambda rows: np.where(
        rows.flips > 0, rows.moments["iota_step_kept"], rows.moments["iota_step_flipped"]
    ),
}
_RECORDED = _FROM_MARGINS | _FROM_GAMMA | _FROM_MOMENTS
STATIC = ("y", "w0_mu", "w0_xi", "xi_norm2")
CHEAP = tuple(_RECORDED)
FROM_STATE = ("rho", "rho_bar", "rho_under", "w_xi", "w_norm2", "test_error", "test_error_uncertainty")
OBSERVABLES = STATIC + CHEAP + FROM_STATE


@dataclass
class FastStretch:
    """Keeps its first and last states. Any other is replayed, with the same flips and so the same bits."""

    start: int
    stepper: Stepper
    population: Population
    first: State
    last: State
    rows: _Rows
    _replayed: tuple[int, State] | None = None
    _series: dict[str, Array] = field(default_factory=dict)
    _errors: dict[int, float] = field(default_factory=dict)

    @property
    def stop(self) -> int:
        return self.start + len(self.rows.flips)

    def series(self, name: str) -> Array:
        if name not in self._series:
            self._series[name] = self._read(name, self.rows) if self._has(name) else self._stack(name)
        return self._series[name]

    def at(self, name: str, t: int) -> Array:
        if name not in OBSERVABLES:
            raise unknown("observable", name, OBSERVABLES)
        if not self.start <= t < self.stop:
            raise IndexError(f"time {t} is outside the stretch from {self.start} to {self.stop - 1}")
        row = t - self.start
        # Copies, because a view that the caller keeps would keep the whole series alive.
        if name in STATIC:
            with np.errstate(all="ignore"):
                return np.array(getattr(self.population.start, name))
        if name in self._series or self._has(name):
            return np.array(self.series(name)[row])
        if name in CHEAP:
            flips, record = self.rows.flips[row : row + 1], self.stepper.record(1, gamma=True, moments=True)
            self.stepper.advance(copy_of(self._state(row)), flips, record, 0, 1)
            return np.array(self._read(name, _Rows.of(record, flips, self.stepper.setting.m))[0])
        with np.errstate(all="ignore"):
            return np.asarray(self._from_state(name, row))

    def _has(self, name: str) -> bool:
        return (
            name in _FROM_MARGINS
            or (name in _FROM_GAMMA and len(self.rows.gamma) > 0)
            or (name in _FROM_MOMENTS and len(self.rows.moments["iota"]) > 0)
        )

    @staticmethod
    def _read(name: str, rows: _Rows) -> Array:
        with np.errstate(all="ignore"):
            return _RECORDED[name](rows)

    def _stack(self, name: str) -> Array:
        first = self.at(name, self.start)
        stacked = np.empty((self.stop - self.start, *first.shape))
        stacked[0] = first
        for t in range(self.start + 1, self.stop):
            stacked[t - self.start] = self.at(name, t)
        return stacked

    def _state(self, row: int) -> State:
        if row == len(self.rows.flips) - 1:
            return self.last
        if self._replayed is None or self._replayed[0] > row:
            self._replayed = 0, copy_of(self.first)
        reached, state = self._replayed
        flips = self.rows.flips[reached:row]
        self.stepper.advance(state, flips, self.stepper.record(len(flips)), 0, len(flips))
        self._replayed = row, state
        return state

    def _from_state(self, name: str, row: int) -> Array | float:
        state = self._state(row)
        if name == "w_xi":
            return self.stepper.untiled(state.z)
        gamma, rho = state.gamma[:, : self.stepper.setting.m], self.stepper.untiled(state.rho)
        if name == "rho":
            return rho
        if name in ("rho_bar", "rho_under"):
            own_class = J[:, None, None] == self.population.start.y
            return np.where(own_class == (name == "rho_bar"), rho, 0.0)
        if name == "w_norm2":
            return self.population.w_norm2(gamma, rho)
        if row not in self._errors:
            self._errors[row] = self.population.error(gamma, rho)
        return self._errors[row] if name == "test_error" else uncertainty(self._errors[row])


def _finite_prefix(stepper: Stepper, first: State, flips: Array) -> tuple[int, State]:
    """How many states from `first` on are finite, margins included, and the last of them."""
    last, state, record = first, copy_of(first), stepper.record(len(flips))
    for row in range(len(flips)):
        before = copy_of(state)
        stepper.advance(state, flips, record, row, row + 1)
        if not (is_finite(before) and np.isfinite(record.margins[row]).all()):
            return row, last
        last = before
    return len(flips), last


def stretches(
    setting: Setting,
    seed: int,
    series: frozenset[str],
    start: Start | None = None,
    blas: bool | None = None,
) -> Iterator[FastStretch]:
    """The run from `start`, or from the seed's own start. The flips and test points are always the seed's."""
    for name in sorted(series.difference(OBSERVABLES)):
        raise unknown("observable", name, OBSERVABLES)
    gamma, moments = not series.isdisjoint(_FROM_GAMMA), not series.isdisjoint(_FROM_MOMENTS)
    with np.errstate(all="ignore"):
        start = start or draw_start(setting, seed)
        stepper, state = prepare(setting, start, blas)
    population = Population(setting, start, seed)
    for time, flips in flips_by_stretch(setting, seed, longest_fast_stretch(setting)):
        steps = finite = len(flips)
        record = stepper.record(steps, gamma=gamma, moments=moments)
        first = copy_of(state)
        stepper.advance(state, flips, record, 0, steps - 1)
        last = copy_of(state)
        stepper.advance(state, flips, record, steps - 1, steps)
        # The state is only ever added to, so an overflow at any time is still there at the last.
        if not (is_finite(last) and np.isfinite(record.margins).all()):
            finite, last = _finite_prefix(stepper, first, flips)
        if finite:
            rows = _Rows.of(record, flips[:finite], setting.m)
            yield FastStretch(time, stepper, population, first, last, rows)
        if finite < steps:
            raise Diverged(time + finite)
