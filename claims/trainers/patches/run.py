"""A run as stretches of time, and its observables."""

from collections.abc import Callable, Iterator

import numpy as np

from theorycheck.runs.trainer import Array, Diverged

from ..shared.error_rate import uncertainty
from ..shared.stretches import doubling, require_observables, row_in
from ..vectors.arrays import all_finite, copy_of
from .data import PatchStart
from .layout import PatchState
from .network import PatchNetwork
from .setting import PatchSetting

_KEPT_STATES = 32


def _error(margins: Array) -> Array:
    """A tie is an error. An overflow is no error rate at all."""
    return np.array(np.mean(margins <= 0) if np.isfinite(margins).all() else np.nan)


# Each takes the margins and eps, of one time or of several.
_FROM_MARGINS: dict[str, Callable[[Array, Array], Array]] = {
    "flip": lambda margins, eps: eps,
    "margins": lambda margins, eps: margins,
    "margin": lambda margins, eps: margins.mean(axis=-1),
    "train_loss": lambda margins, eps: np.logaddexp(0, -margins).mean(axis=-1),
    "noisy_loss": lambda margins, eps: np.logaddexp(0, -eps * margins).mean(axis=-1),
}
_FROM_STATE: dict[str, Callable[[PatchNetwork, PatchState], Array]] = {
    "gamma_max": PatchNetwork.gamma_max,
    "rho_bar_max": PatchNetwork.rho_bar_max,
    "test_error": lambda network, state: _error(network.test_margins(state)),
    "w": PatchNetwork.filters,
    "w_second": PatchNetwork.second,
}
OBSERVABLES = (*_FROM_MARGINS, *_FROM_STATE, "test_error_uncertainty")


class PatchStretch:
    """Its steps are taken on demand. An earlier time is replayed from a kept state, to the same bits."""

    def __init__(self, network: PatchNetwork, start: int, first: PatchState, eps: Array) -> None:
        self.start, self.stop = start, start + len(eps)
        self._network, self._eps = network, eps
        self._margins, self._recorded = np.empty(eps.shape), 0
        self._states = {0: first}
        self._readings: dict[tuple[str, int], Array] = {}

    def _reach(self, row: int) -> PatchState:
        """The state there, which must not be changed. Curves come back to the same few rows."""
        if row not in self._states:
            known = max(each for each in self._states if each < row)
            state = copy_of(self._states[known])
            self._margins[known:row] = self._network.advance(state, self._eps[known:row])
            self._states[row], self._recorded = state, max(self._recorded, row)
            if known and len(self._states) > _KEPT_STATES:
                del self._states[known]
        return self._states[row]

    def following(self) -> PatchState:
        """The first state of the next stretch."""
        return self._reach(len(self._eps))

    def _read(self, name: str, row: int) -> Array | float:
        if name == "test_error_uncertainty":
            error = float(self.at("test_error", self.start + row))
            return uncertainty(error, len(self._network.start.test.y))
        if name in _FROM_STATE:
            return _FROM_STATE[name](self._network, self._reach(row))
        if row >= self._recorded:
            self._margins[row] = self._network.advance(copy_of(self._reach(row)), self._eps[row : row + 1])[0]
        return _FROM_MARGINS[name](self._margins[row], self._eps[row])

    def at(self, name: str, t: int) -> Array:
        require_observables([name], OBSERVABLES)
        row = row_in(self, t)
        if (name, t) not in self._readings:
            with np.errstate(all="ignore"):
                self._readings[name, t] = np.array(self._read(name, row))
        return self._readings[name, t].copy()

    def series(self, name: str) -> Array:
        if name not in _FROM_MARGINS:
            return np.array([self.at(name, t) for t in range(self.start, self.stop)])
        self.following()
        with np.errstate(all="ignore"):
            return np.array(_FROM_MARGINS[name](self._margins, self._eps))


def stretches(setting: PatchSetting, start: PatchStart, seed: int, longest: int) -> Iterator[PatchStretch]:
    """Divergence is raised at the start of the next stretch. Until then the observables are not finite."""
    with np.errstate(all="ignore"):
        network = PatchNetwork(setting, start)
    draw, state = setting.labels.sampler(seed, setting.n), network.initial
    for time, steps in doubling(longest):
        if not all_finite(state):
            raise Diverged(time)
        stretch = PatchStretch(network, time, state, draw(steps))
        yield stretch
        state = stretch.following()
