"""A network under training: it takes steps in the kernel's layout, and is read with the paper's axes."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from theorycheck.runs.trainer import Array
from theorycheck_claims.trainers.patches.data import Start
from theorycheck_claims.trainers.patches.kernel import Problem, Scratch, Weights, compiled
from theorycheck_claims.trainers.patches.setting import Setting
from theorycheck_claims.trainers.patches.vectors import ROWS, WIDTH
from theorycheck_claims.trainers.signal_noise.setting import J


class State(NamedTuple):
    z: Array  # (tiles, patches, WIDTH)
    second: Array  # (tiles, WIDTH, 2m or 0)
    coefficients: Array  # as z: w - w0 is the sum of these times the patches

    def copy(self) -> "State":
        return State(*map(_aligned, self))

    def finite(self) -> bool:
        return all(np.isfinite(array).all() for array in self)


def _aligned(array: Array) -> Array:
    """A copy that starts on a cache line: a vector that straddles two costs twice as much."""
    spare = np.empty(array.size + 8)
    first = -spare.ctypes.data % 64 // 8
    copy = spare[first : first + array.size].reshape(array.shape)
    copy[...] = array
    return copy


def _in_groups(rows: Array, size: int) -> Array:
    """(a, b) as (groups, size, b), padded with zeros."""
    padded = np.pad(rows, [(0, -len(rows) % size), (0, 0)])
    return padded.reshape(math.ceil(len(rows) / size), size, rows.shape[1])


class Network:
    """It holds no state but the first, so it can replay any part of a run."""

    def __init__(self, setting: Setting, start: Start) -> None:
        self.setting, self.start, self._patches = setting, start, start.train.patches
        self._last = np.repeat(J / setting.m, setting.m)
        self._gram = self._patches @ self._patches.T
        z = _in_groups(start.filters @ self._patches.T, WIDTH).swapaxes(1, 2)
        self.initial = State(z, _in_groups(start.second, WIDTH), np.zeros(z.shape)).copy()
        self._problem = Problem(
            start.train.y,
            start.train.signal_of,
            gram=_aligned(_in_groups(self._gram, ROWS).swapaxes(1, 2)),
            last=_aligned(_in_groups(self._last[:, None], WIDTH if setting.layers == 2 else 1).ravel()),
            rate=setting.eta / setting.n,
            smoothing=setting.labels.smoothing,
            radius=setting.radius,
        )
        upper = len(self._patches), start.second.shape[1]
        self._scratch = Scratch(
            outputs=np.empty(len(self._patches)),
            pulls=np.empty(len(self._patches)),
            hidden=_aligned(z),
            upper=np.empty(upper),
            term=np.empty(upper),
            change=Weights(*self.initial.copy()[:2]),
            uphill=Weights(*self.initial.copy()[:2]),
            unused_margins=np.empty(setting.n),
        )

    def advance(self, state: State, eps: Array) -> Array:
        """Update `state` in place by a step for each row of eps. Returns the margins before each."""
        margins, weights = np.empty(eps.shape), Weights(state.z, state.second)
        compiled()(weights, state.coefficients, self._problem, self._scratch, eps, margins)
        return margins

    def _by_filter(self, tiles: Array) -> Array:
        """(filters, patches)."""
        return tiles.swapaxes(1, 2).reshape(-1, tiles.shape[1])[: self.setting.filters]

    def filters(self, state: State) -> Array:
        return self.start.filters + self._by_filter(state.coefficients) @ self._patches

    def second(self, state: State) -> Array:
        return np.concatenate(state.second)[: self.setting.filters]

    @cached_property
    def _test_products(self) -> tuple[Array, Array]:
        patches = self.start.test.patches.T
        return self.start.filters @ patches, self._patches @ patches

    def test_margins(self, state: State) -> Array:
        (z0, gram), test = self._test_products, self.start.test
        hidden = np.maximum(z0 + self._by_filter(state.coefficients) @ gram, 0.0)
        top = hidden**2 if self.setting.layers == 2 else np.maximum(self.second(state).T @ hidden, 0.0)
        outputs = self._last @ top
        return test.y * (outputs[test.signal_of] + outputs[len(test.signals) :])

    def gamma_max(self, state: State) -> Array:
        """The largest <w - w0, x> over filters and signal patches. It is not found by subtraction."""
        return (self._by_filter(state.coefficients) @ self._gram[:, : -self.setting.n]).max()

    def rho_bar_max(self, state: State) -> Array:
        """For each sample, the largest coefficient of xi/|xi|^2, or 0. Only its own class's filters count."""
        n = self.setting.n
        rho = self._by_filter(state.coefficients)[:, -n:] * self._gram.diagonal()[-n:]
        if self.setting.layers == 2:
            rho = rho * (np.outer(self._last, self.start.train.y) > 0)
        return rho.max(axis=0, initial=0.0)
