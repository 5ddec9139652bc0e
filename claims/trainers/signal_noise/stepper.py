"""The kernel's memory layout: arrays with the paper's axes go in and come out."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from theorycheck.runs.trainer import Array

from ..shared.start import SpanStart
from ..vectors.arrays import aligned, aligned_copy, copy_of, in_groups, padded
from ..vectors.compiling import compiled
from ..vectors.gram import GramProduct, fastest_tiling, prepare_product
from ..vectors.lanes import LANES
from ..vectors.tiles import Tiling
from . import kernel
from .layout import LIMITS, MOMENTS, FastGivens, FastRecord, FastScratch, FastState
from .setting import SignalNoiseSetting


@dataclass(frozen=True)
class Stepper:
    """Takes the steps of one run. It holds no state of its own, so it can replay any part of the run."""

    setting: SignalNoiseSetting
    givens: FastGivens
    product: GramProduct
    scratch: FastScratch
    tiling: Tiling

    def record(self, steps: int, names: Collection[str] = ()) -> FastRecord:
        """Room for what is always recorded, and for the fields of `FastRecord` that are named."""
        n = self.setting.n
        return FastRecord(
            margins=np.empty((steps, n)),
            gamma_max=np.empty(steps),
            rho_under_abs_max=np.empty(steps),
            rho_bar_max=np.empty((steps * ("rho_bar_max" in names), n)),
            gamma=np.empty((steps * ("gamma" in names), *self.givens.w0_mu.shape)),
            moments=np.empty((len(MOMENTS), steps * ("moments" in names), n)),
            limits=np.empty((len(LIMITS), steps * ("limits" in names))),
        )

    def advance(self, state: FastState, flips: Array, record: FastRecord, first: int, stop: int) -> None:
        """Update `state` in place by `flips[first:stop]`, and record each state before its update."""
        if first < stop:
            tuples = state, self.givens, self.product, self.scratch, record
            compiled(kernel.advance, self.setting.q, self.tiling)(tuples, flips, first, stop)

    def untiled(self, tiles: Array) -> Array:
        """A copy of `state.z` or `state.rho` with axes (j, r, i)."""
        return tiles.swapaxes(2, 3).copy().reshape(2, -1, self.setting.n)[:, : self.setting.m]


def prepare(
    setting: SignalNoiseSetting, start: SpanStart, tiling: Tiling | None = None
) -> tuple[Stepper, FastState]:
    """The stepper and the state at t = 0. By default, the tiling is the fastest on this processor."""
    n, tiling = setting.n, tiling or fastest_tiling(setting.n, setting.m)
    padded_n = n + -n % LANES
    alive = padded(np.ones((2, setting.m)), tiling.width) > 0
    z = in_groups(start.w0_xi, tiling.width).swapaxes(2, 3)
    givens = FastGivens(
        y=padded(start.y, LANES),
        xi_norm2=padded(start.xi_norm2, LANES),
        by_label=np.argsort(-start.y, kind="stable"),
        w0_mu=padded(start.w0_mu, tiling.width),
        w0_xi=aligned_copy(z),
        dead=aligned_copy(np.where(alive, 0.0, -np.inf)),
        mu_norm2=setting.mu**2,
        rate=setting.rate,
        m=float(setting.m),
        n=n,
        padded_n=padded_n,
        positives=int((start.y > 0).sum()),
        tiles=z.shape[1],
    )
    scratch = FastScratch(
        outputs=aligned(padded_n, LANES),
        flips=aligned(padded_n),
        pull=aligned(2, padded_n),
        rates=aligned(2, padded_n),
        sums=aligned(padded_n, 4, LANES),
        peaks=aligned(padded_n, LANES),
        rows=aligned(4, padded_n),
    )
    stepper = Stepper(setting, givens, prepare_product(tiling, start.xi_gram), scratch, tiling)
    zeros = np.zeros_like(givens.w0_mu)
    return stepper, copy_of(FastState(z, np.zeros(z.shape), zeros, zeros))
