"""A run as stretches of time, and its observables."""

from collections.abc import Callable, Iterator

import numpy as np

from theorycheck.errors import unknown
from theorycheck.runs.trainer import Array, Diverged
from theorycheck_claims.trainers.patches.data import Start
from theorycheck_claims.trainers.patches.network import Network, State
from theorycheck_claims.trainers.patches.setting import Setting
from theorycheck_claims.trainers.signal_noise.generalisation import LEVEL

_FIRST_STRETCH = 16
_KEPT_STATES = 32


def _error(margins: Array) -> Array:
    """A tie is an error. An overflow is no error rate at all."""
    return np.array(np.mean(margins <= 0) if np.isfinite(margins).all() else np.nan)


def _uncertainty(error: float, points: int) -> Array:
    """The distance to the farther of the two-sided Clopper-Pearson bounds at LEVEL."""
    from scipy.special import betaincinv

    counts = np.round(points * np.array([error, 1 - error]))
    lower = np.where(counts == 0, 0.0, betaincinv(counts, points - counts + 1, LEVEL / 2))
    return np.array((counts / points - lower).max())


# Each takes the margins and eps, of one time or of several.
_FROM_MARGINS: dict[str, Callable[[Array, Array], Array]] = {
    "flip": lambda margins, eps: eps,
    "margins": lambda margins, eps: margins,
    "margin": lambda margins, eps: margins.mean(axis=-1),
    "train_loss": lambda margins, eps: np.logaddexp(0, -margins).mean(axis=-1),
    "noisy_loss": lambda margins, eps: np.logaddexp(0, -eps * margins).mean(axis=-1),
}
_FROM_STATE: dict[str, Callable[[Network, State], Array]] = {
    "gamma_max": Network.gamma_max,
    "rho_bar_max": Network.rho_bar_max,
    "test_error": lambda network, state: _error(network.test_margins(state)),
    "w": Network.filters,
    "w_second": Network.second,
}
OBSERVABLES = (*_FROM_MARGINS, *_FROM_STATE, "test_error_uncertainty")


class PatchStretch:
    """Its steps are taken on demand. An earlier time is replayed from a kept state, to the same bits."""

    def __init__(self, network: Network, start: int, first: State, eps: Array) -> None:
        self.start, self.stop = start, start + len(eps)
        self._network, self._eps = network, eps
        self._margins, self._recorded = np.empty(eps.shape), 0
        self._states = {0: first}
        self._readings: dict[tuple[str, int], Array] = {}

    def _reach(self, row: int) -> State:
        """The state there, which must not be changed. Curves come back to the same few rows."""
        if row not in self._states:
            known = max(each for each in self._states if each < row)
            state = self._states[known].copy()
            self._margins[known:row] = self._network.advance(state, self._eps[known:row])
            self._states[row], self._recorded = state, max(self._recorded, row)
            if known and len(self._states) > _KEPT_STATES:
                del self._states[known]
        return self._states[row]

    def following(self) -> State:
        """The first state of the next stretch."""
        return self._reach(len(self._eps))

    def _read(self, name: str, row: int) -> Array:
        if name == "test_error_uncertainty":
            return _uncertainty(
                float(self.at("test_error", self.start + row)), len(self._network.start.test.y)
            )
        if name in _FROM_STATE:
            return _FROM_STATE[name](self._network, self._reach(row))
        if name not in _FROM_MARGINS:
            raise unknown("observable", name, OBSERVABLES)
        if row >= self._recorded:
            self._margins[row] = self._network.advance(self._reach(row).copy(), self._eps[row : row + 1])[0]
        return _FROM_MARGINS[name](self._margins[row], self._eps[row])

    def at(self, name: str, t: int) -> Array:
        if not self.start <= t < self.stop:
            raise IndexError(f"time {t} is outside the stretch from {self.start} to {self.stop - 1}")
        if (name, t) not in self._readings:
            with np.errstate(all="ignore"):
                self._readings[name, t] = np.array(self._read(name, t - self.start))
        return self._readings[name, t].copy()

    def series(self, name: str) -> Array:
        if name not in _FROM_MARGINS:
            return np.array([self.at(name, t) for t in range(self.start, self.stop)])
        self.following()
        with np.errstate(all="ignore"):
            return np.array(_FROM_MARGINS[name](self._margins, self._eps))


def stretches(setting: Setting, start: Start, seed: int, longest: int) -> Iterator[PatchStretch]:
    """Divergence is raised at the start of the next stretch. Until then the observables are not finite."""
    with np.errstate(all="ignore"):
        network = Network(setting, start)
    draw = setting.labels.sampler(seed, setting.n)
    time, steps, state = 0, _FIRST_STRETCH, network.initial
    while state.finite():
        stretch = PatchStretch(network, time, state, draw(steps))
        yield stretch
        time, steps, state = stretch.stop, min(2 * steps, longest), stretch.following()
    raise Diverged(time)
