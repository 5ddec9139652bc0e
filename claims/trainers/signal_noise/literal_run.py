"""A run of the literal trainer, stretch by stretch, and its observables."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import torch

from theorycheck.runs.trainer import Array, Diverged, Stretch

from ..shared.error_rate import uncertainty
from ..shared.law import J
from ..shared.logistic import loss
from ..shared.start import SpanStart
from ..shared.streams import RandomStream, signs
from ..shared.stretches import require_observables, row_in
from . import network
from .setting import TEST_BATCH, TEST_POINTS, SignalNoiseSetting, flips_by_stretch


def _fast_twin(
    setting: SignalNoiseSetting, seed: int, series: frozenset[str], start: SpanStart
) -> Iterator[Stretch]:
    from .fast_run import stretches

    return stretches(setting, seed, series, start, leaps=False)


@dataclass(frozen=True)
class LiteralParts:
    """What a run is made of. `faults` swaps one part for a wrong one."""

    draw: Callable[[SignalNoiseSetting, int], tuple[Array, network.VectorSample, Array]]
    step: Callable[..., tuple[torch.Tensor, torch.Tensor]]
    twin: Callable[[SignalNoiseSetting, int, frozenset[str], SpanStart], Iterator[Stretch]]


def sound_parts() -> LiteralParts:
    return LiteralParts(network.draw_vectors, network.step, _fast_twin)


@dataclass(frozen=True)
class _LiteralRun:
    """What stays fixed during a run."""

    setting: SignalNoiseSetting
    seed: int
    device: torch.device
    parts: LiteralParts
    mu: Array
    sample: network.VectorSample
    w0: Array

    def tensor(self, array: Array) -> torch.Tensor:
        return torch.from_numpy(array).to(self.device)

    @cached_property
    def basis(self) -> Array:
        """The n + 1 vectors of Eq (3): mu, then each xi_i, over its squared norm."""
        vectors = np.vstack([self.mu, self.sample.xi])
        return vectors / np.square(vectors).sum(axis=1, keepdims=True)

    @cached_property
    def _inverse(self) -> Array:
        # At unit length, so that the rank found does not depend on the signal-to-noise ratio.
        lengths = np.linalg.norm(self.basis, axis=1)
        return np.linalg.pinv(self.basis / lengths[:, None], rtol=1e-12) / lengths

    def coefficients(self, w: Array) -> tuple[Array, Array]:
        """gamma and rho of Eq (3), by least squares on the real weights."""
        fitted = (w - self.w0) @ self._inverse
        return J[:, None] * fitted[..., 0], fitted[..., 1:]

    def test_error(self, w: Array) -> float:
        """Eq (1) on points drawn by Definition 2.1, the same at every time. A tie is an error."""
        rng, filters, right = RandomStream.TEST.of(self.seed), self.tensor(w), 0
        for _ in range(TEST_POINTS // TEST_BATCH):
            test = network.draw_sample(rng, signs(rng, TEST_BATCH), self.mu, self.setting.sigma_p)
            f = network.output(filters, self.tensor(test.x), self.setting.q).cpu().numpy()
            right += int(np.sum(test.y * f > 0))
        return 1.0 - right / TEST_POINTS

    @cached_property
    def twin(self) -> Iterator[tuple[int, Stretch]]:
        """The fast trainer on the same data, start and flips: each time in turn, with its stretch."""
        # The standard basis serves as coordinates: the twin is never asked for norms or test points.
        start = SpanStart(self.sample.y, self.sample.xi, self.w0 @ self.mu, self.w0, w0_rest=())
        run = self.parts.twin(self.setting, self.seed, frozenset({"gamma"}), start)
        return ((t, stretch) for stretch in run for t in range(stretch.start, stretch.stop))


@dataclass(frozen=True)
class LiteralStretch:
    """Keeps the weights at every time, and one more."""

    run: _LiteralRun
    start: int
    w: Array  # (steps + 1, 2, m, d)
    f: Array  # (steps, n)
    flips: Array  # (steps, n)
    _series: dict[str, Array] = field(default_factory=dict)

    @property
    def stop(self) -> int:
        return self.start + len(self.f)

    def series(self, name: str) -> Array:
        if name not in self._series:
            self._series[name] = self._every_time(name)
            self._series[name].flags.writeable = False
        return self._series[name]

    def _every_time(self, name: str) -> Array:
        if name not in _OF_ALL_ROWS:
            return np.stack([self.at(name, t) for t in range(self.start, self.stop)])
        with np.errstate(all="ignore"):
            return np.array(_OF_ALL_ROWS[name](self, slice(None)))

    def at(self, name: str, t: int) -> Array:
        require_observables([name], OBSERVABLES)
        with np.errstate(all="ignore"):
            return np.array(OBSERVABLES[name](self, row_in(self, t)))

    def margins(self, row: int) -> Array:
        return self.run.sample.y * self.f[row]

    def train_loss(self, row: int) -> float:
        return float(loss(torch.from_numpy(self.margins(row))))

    @cached_property
    def disagreements(self) -> Array:
        """All at once, because the twin only moves forwards. Infinite once the twin has diverged."""
        gaps, rows = np.full(len(self.f), np.inf), []
        with suppress(Diverged):
            for t, twin in self.run.twin:
                if t >= self.start:
                    rows.append([twin.series(name)[t - twin.start] for name in _COMPARED])
                if t == self.stop - 1:
                    break
        if rows:
            gaps[: len(rows)] = self._disagreements(*map(np.stack, zip(*rows, strict=True)))
        return gaps

    def _disagreements(self, gamma: Array, rho: Array, w_xi: Array, margins: Array, losses: Array) -> Array:
        run, rows = self.run, len(gamma)
        w, signal = self.w[:rows], J[:, None] * gamma
        rebuilt = run.w0 + np.concatenate([signal[..., None], rho], axis=-1) @ run.basis
        differences = (
            w @ run.sample.xi.T - w_xi,
            w @ run.mu - (run.w0 @ run.mu + signal),
            run.sample.y * self.f[:rows] - margins,
            self.series("train_loss")[:rows] - losses,
            w - rebuilt,
        )
        return np.asarray(
            np.max([np.abs(each).reshape(rows, -1).max(axis=1) for each in differences], axis=0)
        )


_COMPARED = ("gamma", "rho", "w_xi", "margins", "train_loss")

_OF_ALL_ROWS: dict[str, Callable[[LiteralStretch, int | slice], Array]] = {
    "w": lambda s, rows: s.w[:-1][rows],
    "w_next": lambda s, rows: s.w[1:][rows],
    "flip": lambda s, rows: s.flips[rows],
    "f": lambda s, rows: s.f[rows],
    "gamma": lambda s, rows: s.run.coefficients(s.w[:-1][rows])[0],
    "gamma_next": lambda s, rows: s.run.coefficients(s.w[1:][rows])[0],
    "rho": lambda s, rows: s.run.coefficients(s.w[:-1][rows])[1],
    "rho_next": lambda s, rows: s.run.coefficients(s.w[1:][rows])[1],
    "disagreement": lambda s, rows: s.disagreements[rows],
}

OBSERVABLES: dict[str, Callable[[LiteralStretch, int], Array | float]] = {
    "y": lambda s, _: s.run.sample.y,
    "xi": lambda s, _: s.run.sample.xi,
    "mu_vector": lambda s, _: s.run.mu,
    "w0": lambda s, _: s.run.w0,
    **_OF_ALL_ROWS,
    "train_loss": lambda s, row: s.train_loss(row),
    "margin": lambda s, row: s.margins(row).mean(),
    "test_error": lambda s, row: s.run.test_error(s.w[row]),
    "test_error_uncertainty": lambda s, row: uncertainty(s.run.test_error(s.w[row]), TEST_POINTS),
}


def stretches(
    setting: SignalNoiseSetting,
    seed: int,
    series: frozenset[str],
    device: torch.device,
    parts: LiteralParts | None = None,
) -> Iterator[LiteralStretch]:
    parts = parts or sound_parts()
    require_observables(series, OBSERVABLES)
    with np.errstate(all="ignore"):
        run = _LiteralRun(setting, seed, device, parts, *parts.draw(setting, seed))
    x, w = run.tensor(run.sample.x), run.tensor(run.w0)
    for time, flips in flips_by_stretch(setting, seed, setting.longest_literal_stretch):
        weights, outputs = np.empty((len(flips) + 1, *w.shape)), np.empty(flips.shape)
        weights[0] = w.cpu().numpy()
        for row, labels in enumerate(run.tensor(flips * run.sample.y)):
            w, f = parts.step(w, x, labels, setting.eta, setting.q)
            weights[row + 1], outputs[row] = w.cpu().numpy(), f.cpu().numpy()
            if not (np.isfinite(weights[row]).all() and np.isfinite(outputs[row]).all()):
                if row:
                    yield LiteralStretch(run, time, weights[: row + 1], outputs[:row], flips[:row])
                raise Diverged(time + row)
        yield LiteralStretch(run, time, weights, outputs, flips)
