"""The kernel's memory layout: arrays with the paper's axes go in and come out."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from theorycheck.runs.trainer import Array
from theorycheck_claims.trainers.signal_noise.kernel import compiled
from theorycheck_claims.trainers.signal_noise.lanes import LANES
from theorycheck_claims.trainers.signal_noise.layout import (
    LIMITS,
    MOMENTS,
    Plan,
    Problem,
    Product,
    Record,
    Scratch,
    State,
    aligned,
    aligned_copy,
)
from theorycheck_claims.trainers.signal_noise.product import fastest_plan, prepare_product
from theorycheck_claims.trainers.signal_noise.setting import Setting
from theorycheck_claims.trainers.signal_noise.start import Start


def _in_groups(array: Array, size: int) -> Array:
    """(a, b, ...) as (a, groups, size, ...), padded with zeros."""
    a, b, *others = array.shape
    padded = np.zeros((a, b + -b % size, *others))
    padded[:, :b] = array
    return padded.reshape(a, -1, size, *others)


def copy_of(state: State) -> State:
    return State(*map(aligned_copy, state))


def is_finite(state: State) -> bool:
    return all(np.isfinite(array).all() for array in state)


@dataclass(frozen=True)
class Stepper:
    """Takes the steps of one run. It holds no state of its own, so it can replay any part of the run."""

    setting: Setting
    problem: Problem
    product: Product
    scratch: Scratch
    plan: Plan

    def record(self, steps: int, names: Collection[str] = ()) -> Record:
        """Room for what is always recorded, and for the fields of `Record` that are named."""
        n = self.setting.n
        return Record(
            margins=np.empty((steps, n)),
            gamma_max=np.empty(steps),
            rho_under_abs_max=np.empty(steps),
            rho_bar_max=np.empty((steps * ("rho_bar_max" in names), n)),
            gamma=np.empty((steps * ("gamma" in names), *self.problem.w0_mu.shape)),
            moments=np.empty((len(MOMENTS), steps * ("moments" in names), n)),
            limits=np.empty((len(LIMITS), steps * ("limits" in names))),
        )

    def advance(self, state: State, flips: Array, record: Record, first: int, stop: int) -> None:
        """Update `state` in place by `flips[first:stop]`, and record each state before its update."""
        if first < stop:
            arguments = state, self.problem, self.product, self.scratch, record, flips, first, stop
            compiled(self.setting.q, self.plan)(arguments)

    def untiled(self, tiles: Array) -> Array:
        """A copy of `state.z` or `state.rho` with axes (j, r, i)."""
        return tiles.swapaxes(2, 3).copy().reshape(2, -1, self.setting.n)[:, : self.setting.m]


def prepare(setting: Setting, start: Start, plan: Plan | None = None) -> tuple[Stepper, State]:
    """The stepper and the state at t = 0. By default, the plan is the fastest on this processor."""
    n, plan = setting.n, plan or fastest_plan(setting.n, setting.m)
    padded = n + -n % LANES
    alive = _in_groups(np.ones((2, setting.m)), plan.width).reshape(2, -1) > 0
    z = _in_groups(start.w0_xi, plan.width).swapaxes(2, 3)
    problem = Problem(
        y=aligned_copy(np.pad(start.y, (0, padded - n))),
        xi_norm2=aligned_copy(np.pad(start.xi_norm2, (0, padded - n))),
        by_label=np.argsort(-start.y, kind="stable"),
        w0_mu=aligned_copy(_in_groups(start.w0_mu, plan.width).reshape(2, -1)),
        w0_xi=aligned_copy(z),
        dead=aligned_copy(np.where(alive, 0.0, -np.inf)),
        mu_norm2=setting.mu**2,
        rate=setting.rate,
        m=float(setting.m),
        n=n,
        padded_n=padded,
        positives=int((start.y > 0).sum()),
        tiles=z.shape[1],
    )
    scratch = Scratch(
        outputs=aligned(padded, LANES),
        flips=aligned(padded),
        pull=aligned(2, padded),
        rates=aligned(2, padded),
        sums=aligned(padded, 4, LANES),
        peaks=aligned(padded, LANES),
        rows=aligned(4, padded),
    )
    stepper = Stepper(setting, problem, prepare_product(plan, start.xi_gram), scratch, plan)
    zeros = np.zeros_like(problem.w0_mu)
    return stepper, copy_of(State(z, np.zeros(z.shape), zeros, zeros))
