"""A network under training: it takes steps in the kernel's layout, and is read with the paper's axes."""

from functools import cached_property

import numpy as np

from theorycheck.runs.trainer import Array

from ..shared.law import J
from ..vectors.arrays import aligned, copy_of, in_groups, padded
from ..vectors.blas import dgemm_address
from ..vectors.compiling import compiled
from ..vectors.gram import prepare_product, way_in_registers
from ..vectors.lanes import LANES
from ..vectors.tiles import Tiling
from . import kernel
from .data import PatchStart
from .layout import PatchGivens, PatchScratch, PatchState
from .setting import PatchSetting


class PatchNetwork:
    """It holds no state but the first, so it can replay any part of a run."""

    def __init__(self, setting: PatchSetting, start: PatchStart) -> None:
        self.setting, self.start, self._patches = setting, start, start.train.patches
        self._last = np.repeat(J / setting.m, setting.m)
        self._gram = self._patches @ self._patches.T
        patches, columns = len(self._patches), start.second.shape[1]
        tiling = Tiling(way_in_registers(patches), vectors=3)
        z = in_groups(start.filters @ self._patches.T, tiling.width).swapaxes(1, 2)
        second = in_groups(start.second, tiling.width)
        self.initial = copy_of(PatchState(z, second, np.zeros(z.shape)))
        givens = PatchGivens(
            start.train.y,
            start.train.signal_of,
            last=padded(self._last, tiling.width if setting.layers == 2 else LANES),
            rate=setting.eta / setting.n,
            smoothing=setting.labels.smoothing,
            radius=setting.radius,
            tiles=len(z),
            patches=patches,
            columns=columns,
            dgemm=dgemm_address(),
        )
        upper = patches, columns + -columns % LANES
        scratch = PatchScratch(
            outputs=aligned(patches),
            pulls=aligned(patches),
            hidden=aligned(*z.shape),
            upper=aligned(*upper),
            term=aligned(*upper),
            change=aligned(*z.shape),
            second_change=aligned(*second.shape),
            uphill_z=aligned(*z.shape),
            uphill_second=aligned(*second.shape),
            unused_margins=aligned(setting.n),
        )
        self._tuples = givens, prepare_product(tiling, self._gram), scratch
        self._kernel = compiled(kernel.advance, setting.layers, setting.radius > 0, tiling)

    def advance(self, state: PatchState, eps: Array) -> Array:
        """Update `state` in place by a step for each row of eps. Returns the margins before each."""
        margins = np.empty(eps.shape)
        self._kernel(state, *self._tuples, eps, margins)
        return margins

    def _by_filter(self, tiles: Array) -> Array:
        """(filters, patches)."""
        return tiles.swapaxes(1, 2).reshape(-1, tiles.shape[1])[: self.setting.filters]

    def filters(self, state: PatchState) -> Array:
        return self.start.filters + self._by_filter(state.coefficients) @ self._patches

    def second(self, state: PatchState) -> Array:
        return np.concatenate(state.second)[: self.setting.filters]

    @cached_property
    def _test_products(self) -> tuple[Array, Array]:
        patches = self.start.test.patches.T
        return self.start.filters @ patches, self._patches @ patches

    def test_margins(self, state: PatchState) -> Array:
        (z0, gram), test = self._test_products, self.start.test
        hidden = np.maximum(z0 + self._by_filter(state.coefficients) @ gram, 0.0)
        top = hidden**2 if self.setting.layers == 2 else np.maximum(self.second(state).T @ hidden, 0.0)
        outputs = self._last @ top
        return test.y * (outputs[test.signal_of] + outputs[len(test.signals) :])

    def gamma_max(self, state: PatchState) -> Array:
        """The largest <w - w0, x> over filters and signal patches. It is not found by subtraction."""
        return (self._by_filter(state.coefficients) @ self._gram[:, : -self.setting.n]).max()

    def rho_bar_max(self, state: PatchState) -> Array:
        """For each sample, the largest coefficient of xi/|xi|^2, or 0. Only its own class's filters count."""
        n = self.setting.n
        rho = self._by_filter(state.coefficients)[:, -n:] * self._gram.diagonal()[-n:]
        if self.setting.layers == 2:
            rho = rho * (np.outer(self._last, self.start.train.y) > 0)
        return rho.max(axis=0, initial=0.0)
