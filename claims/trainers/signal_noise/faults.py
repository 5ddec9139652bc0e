"""Trainers that really train wrongly, for `theorycheck selftest` to plant."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Literal

import numpy as np

from theorycheck.runs.trainer import Array, Stretch, Values

from ..shared.start import SpanStart
from .fast import FastTrainer
from .literal import LiteralTrainer
from .setting import SignalNoiseSetting, read_setting

if TYPE_CHECKING:
    from torch import Tensor

    from .network import VectorSample

Slip = Literal["lost factor", "wrong sign", "no flips"]
"""What either trainer can get wrong: the 2 of the derivative of z^2, the sign of a step, or the flips."""

_STEP_FACTORS = {"lost factor": 0.5, "wrong sign": -1.0}


def _slipped(setting: SignalNoiseSetting, slip: str) -> SignalNoiseSetting:
    return (
        replace(setting, p=0.0)
        if slip == "no flips"
        else replace(setting, eta=setting.eta * _STEP_FACTORS[slip])
    )


def _fast_stretches(
    slip: Slip, setting: SignalNoiseSetting, seed: int, series: frozenset[str], start: SpanStart | None = None
) -> Iterator[Stretch]:
    from .fast_run import stretches

    return stretches(_slipped(setting, slip), seed, series, start, leaps=False)


def _step_by(
    factor: float, w: "Tensor", x: "Tensor", labels: "Tensor", eta: float, q: int
) -> tuple["Tensor", "Tensor"]:
    from .network import step

    return step(w, x, labels, factor * eta, q)


def _draw_unprojected(setting: SignalNoiseSetting, seed: int) -> tuple[Array, "VectorSample", Array]:
    """The noise keeps a Gaussian component along the signal."""
    from .network import VectorSample, draw_vectors

    mu, sample, w0 = draw_vectors(setting, seed)
    along = setting.sigma_p * np.random.default_rng(seed).standard_normal(setting.n)
    xi = sample.xi + np.outer(along, mu / setting.mu)
    return mu, VectorSample(sample.y, xi, np.stack([np.outer(sample.y, mu), xi], axis=1)), w0


@dataclass(frozen=True)
class FaultyFast(FastTrainer):
    """Its state assumes that the noise is orthogonal to the signal, so that fault has no form here."""

    slip: Slip

    def run(self, values: Values, seed: int, series: frozenset[str]) -> Iterator[Stretch]:
        from .fast_run import stretches

        return stretches(_slipped(read_setting(values), self.slip), seed, series, leaps=self.leaps)


@dataclass(frozen=True, kw_only=True)
class FaultyLiteral(LiteralTrainer):
    """`slip` is its own, and `twin_slip` that of the fast trainer which `disagreement` compares it with."""

    slip: Slip | Literal["noise along the signal"] | None = None
    twin_slip: Slip | None = None

    def run(self, values: Values, seed: int, series: frozenset[str]) -> Iterator[Stretch]:
        from .literal_run import sound_parts, stretches
        from .network import present_device

        setting, parts = read_setting(values), sound_parts()
        if self.slip in _STEP_FACTORS:
            parts = replace(parts, step=partial(_step_by, _STEP_FACTORS[self.slip]))
        elif self.slip == "no flips":
            setting = _slipped(setting, self.slip)
        elif self.slip == "noise along the signal":
            parts = replace(parts, draw=_draw_unprojected)
        if self.twin_slip:
            parts = replace(parts, twin=partial(_fast_stretches, self.twin_slip))
        return stretches(setting, seed, series, present_device(self.device), parts)
