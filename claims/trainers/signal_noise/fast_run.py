"""A run of the fast trainer, stretch by stretch, and its observables."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from theorycheck.runs.trainer import Array, Diverged, needed

from ..shared.law import J
from ..shared.start import SpanStart, draw_start
from ..shared.stretches import require_observables, row_in
from ..vectors.arrays import all_finite, copy_of
from ..vectors.tiles import Tiling
from .generalisation import Population
from .layout import LIMITS, MOMENTS, FastRecord, FastState
from .setting import SignalNoiseSetting, flips_by_stretch
from .stepper import Stepper, prepare


def _mean_loss(margins: Array) -> Array:
    # Several times faster than np.logaddexp, which is not vectorised.
    return (np.log1p(np.exp(-np.abs(margins))) - np.minimum(margins, 0.0)).mean(axis=1)


@dataclass(frozen=True)
class _Rows:
    """What the kernel recorded at consecutive times: the fields of `record` that `kept` names."""

    record: FastRecord
    kept: frozenset[str]
    flips: Array
    m: int

    def has(self, name: str) -> bool:
        return name in _RECORDED and _RECORDED[name][0] in self.kept

    def read(self, name: str) -> Array:
        with np.errstate(all="ignore"):
            return _RECORDED[name][1](self)

    def field(self, name: str) -> Array:
        if name in MOMENTS:
            array = self.record.moments[MOMENTS.index(name)]
        elif name in LIMITS:
            array = self.record.limits[LIMITS.index(name)]
        else:
            array = getattr(self.record, name)
        # After a divergence the record runs on past the last finite state.
        return array[: len(self.flips)]


# For each cheap observable: the field of `FastRecord` that it needs, and how it is read.
_RECORDED: dict[str, tuple[str, Callable[[_Rows], Array]]] = {
    "flip": ("margins", lambda rows: rows.flips.copy()),
    "margins": ("margins", lambda rows: rows.field("margins")),
    "margin": ("margins", lambda rows: rows.field("margins").mean(axis=1)),
    "train_loss": ("margins", lambda rows: _mean_loss(rows.field("margins"))),
    "noisy_loss": ("margins", lambda rows: _mean_loss(rows.flips * rows.field("margins"))),
    "gamma_max": ("margins", lambda rows: rows.field("gamma_max")),
    "gamma": ("gamma", lambda rows: rows.field("gamma")[:, :, : rows.m]),
    "rho_bar_max": ("rho_bar_max", lambda rows: rows.field("rho_bar_max")),
    "rho_under_abs_max": ("rho_bar_max", lambda rows: rows.field("rho_under_abs_max")),
    "rho_bar_min": ("limits", lambda rows: rows.field("rho_bar_min")),
    "rho_under_max": ("limits", lambda rows: rows.field("rho_under_max")),
    "cross_term_max": ("limits", lambda rows: rows.field("cross_term_max")),
    "iota": ("moments", lambda rows: rows.field("iota")),
    "rho_bar_sum": ("moments", lambda rows: rows.field("rho_bar_sum")),
    "iota_step_kept": ("moments", lambda rows: rows.field("iota_step_kept")),
    "iota_step_flipped": ("moments", lambda rows: rows.field("iota_step_flipped")),
    "iota_step": (
        "moments",
        lambda rows: np.where(rows.flips > 0, rows.field("iota_step_kept"), rows.field("iota_step_flipped")),
    ),
}
STATIC = ("y", "w0_mu", "w0_xi", "xi_norm2", "xi_gram")
CHEAP = tuple(_RECORDED)
FROM_STATE = (
    *("rho", "rho_bar", "rho_under", "w_xi", "gamma_next", "rho_next"),
    *("w_norm2", "grad_norm2", "w_test", "test_error", "test_error_uncertainty"),
)
OBSERVABLES = STATIC + CHEAP + FROM_STATE


def _rows(stepper: Stepper, flips: Array, series: Iterable[str]) -> _Rows:
    kept = frozenset({"margins"} | {_RECORDED[name][0] for name in series if name in _RECORDED})
    return _Rows(stepper.record(len(flips), kept), kept, flips, stepper.setting.m)


@dataclass
class FastStretch:
    """Keeps its first and last states. Any other is replayed, with the same flips and so the same bits."""

    start: int
    stepper: Stepper
    population: Population
    first: FastState
    last: FastState
    rows: _Rows
    _replayed: tuple[int, FastState] | None = None
    _series: dict[str, Array] = field(default_factory=dict)
    _errors: dict[int, tuple[float, float]] = field(default_factory=dict)

    @property
    def stop(self) -> int:
        return self.start + len(self.rows.flips)

    def series(self, name: str) -> Array:
        if name not in self._series:
            self._series[name] = self.rows.read(name) if self.rows.has(name) else self._stack(name)
            # Other observables are read from the same memory.
            self._series[name].flags.writeable = False
        return self._series[name]

    def at(self, name: str, t: int) -> Array:
        require_observables([name], OBSERVABLES)
        row = row_in(self, t)
        # Copies, because a view that the caller keeps would keep the whole series alive.
        if name in STATIC:
            with np.errstate(all="ignore"):
                return np.array(getattr(self.population.start, name))
        if name in self._series or self.rows.has(name):
            return np.array(self.series(name)[row])
        if name in CHEAP:
            rows = _rows(self.stepper, self.rows.flips[row : row + 1], {name})
            self.stepper.advance(copy_of(self._state(row)), rows.flips, rows.record, 0, 1)
            return np.array(rows.read(name)[0])
        with np.errstate(all="ignore"):
            return np.asarray(self._from_state(name, row))

    def _stack(self, name: str) -> Array:
        first = self.at(name, self.start)
        stacked = np.empty((self.stop - self.start, *first.shape))
        stacked[0] = first
        for t in range(self.start + 1, self.stop):
            stacked[t - self.start] = self.at(name, t)
        return stacked

    def _state(self, row: int) -> FastState:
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
        if name in ("gamma_next", "rho_next"):
            state = copy_of(state)
            self.stepper.advance(state, self.rows.flips[row : row + 1], self.stepper.record(1), 0, 1)
        if name == "w_xi":
            return self.stepper.untiled(state.z)
        gamma, rho = state.gamma[:, : self.stepper.setting.m], self.stepper.untiled(state.rho)
        if name in ("rho", "rho_next", "gamma_next"):
            return np.array(gamma) if name == "gamma_next" else rho
        if name in ("rho_bar", "rho_under"):
            own_class = J[:, None, None] == self.population.start.y
            return np.where(own_class == (name == "rho_bar"), rho, 0.0)
        if name == "w_norm2":
            return self.population.w_norm2(gamma, rho)
        if name == "grad_norm2":
            margins = self.rows.field("margins")[row]
            return self.population.grad_norm2(gamma, self.stepper.untiled(state.z), margins)
        if name == "w_test":
            return self.population.w_test(rho)
        if row not in self._errors:
            self._errors[row] = self.population.error(gamma, rho)
        return self._errors[row][name != "test_error"]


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


def stretches(
    setting: SignalNoiseSetting,
    seed: int,
    series: frozenset[str],
    start: SpanStart | None = None,
    tiling: Tiling | None = None,
) -> Iterator[FastStretch]:
    """The run from `start`, or from the seed's own start. The flips and test points are always the seed's."""
    require_observables(series, OBSERVABLES)
    with np.errstate(all="ignore"):
        start = start or draw_start(setting, seed)
        stepper, state = prepare(setting, start, tiling)
    population = Population(setting, start, seed)
    for time, flips in flips_by_stretch(setting, seed, setting.longest_fast_stretch):
        steps = finite = len(flips)
        rows = _rows(stepper, flips, needed(series, time + steps))
        first = copy_of(state)
        stepper.advance(state, flips, rows.record, 0, steps - 1)
        last = copy_of(state)
        stepper.advance(state, flips, rows.record, steps - 1, steps)
        # The state is only ever added to, so an overflow at any time is still there at the last.
        if not (all_finite(last) and np.isfinite(rows.record.margins).all()):
            finite, last = _finite_prefix(stepper, first, flips)
        if finite:
            yield FastStretch(time, stepper, population, first, last, replace(rows, flips=flips[:finite]))
        if finite < steps:
            raise Diverged(time + finite)
