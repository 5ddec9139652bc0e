"""The cheap observables, from what a kernel recorded."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np

from theorycheck.runs.trainer import Array

from .layout import LIMITS, MOMENTS, FastRecord


def _mean_loss(margins: Array) -> Array:
    # Several times faster than np.logaddexp, which is not vectorised.
    return (np.log1p(np.exp(-np.abs(margins))) - np.minimum(margins, 0.0)).mean(axis=1)


@dataclass(frozen=True)
class Rows:
    """What the kernel recorded at consecutive times: the fields of `record` that `kept` names."""

    record: FastRecord
    kept: frozenset[str]
    flips: Array
    m: int
    first: int = 0

    def has(self, name: str) -> bool:
        return name in RECORDED and RECORDED[name][0] in self.kept

    def read(self, name: str, first: int, stop: int) -> Array:
        with np.errstate(all="ignore"):
            return RECORDED[name][1](replace(self, flips=self.flips[first:stop], first=first))

    def field(self, name: str) -> Array:
        if name in MOMENTS:
            array = self.record.moments[MOMENTS.index(name)]
        elif name in LIMITS:
            array = self.record.limits[LIMITS.index(name)]
        else:
            array = getattr(self.record, name)
        # After a divergence the record runs on past the last finite state.
        return array[self.first : self.first + len(self.flips)]


# For each cheap observable: the field of `FastRecord` that it needs, and how it is read.
RECORDED: dict[str, tuple[str, Callable[[Rows], Array]]] = {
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


def fields_for(names: Iterable[str]) -> frozenset[str]:
    return frozenset({"margins"} | {RECORDED[name][0] for name in names if name in RECORDED})
