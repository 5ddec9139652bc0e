"""What a ladder measured beside what the paper prints, and how the constant that it needs grows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from theorycheck.checks.rules.means import Mean
from theorycheck.checks.rules.ruling import PASS_LEVEL
from theorycheck.runs.trainer import ROUNDING, Array

_STRICT = 0.01
_NEGLIGIBLE = 0.02
"""An exponent. Growth under this counts only if it also stands out from the spread between seeds."""
_DECAY = 1 / 3
"""Increments shrink geometrically if they fall at least as this power. Those of log log T do not."""
_SAG = 0.05
"""The share of an exponent that it may lose while the parameter moves fourfold, and not be falling."""


@dataclass(frozen=True)
class Estimate(Mean):
    blur: float
    """What rounding could add or take away."""

    def low(self, level: float = PASS_LEVEL) -> float:
        return self.value - self.reach(level) - self.blur

    def high(self, level: float = PASS_LEVEL) -> float:
        return self.value + self.reach(level) + self.blur


@dataclass(frozen=True)
class Needed:
    """`logs` is rungs by seeds, and the mean of a row is the log of that rung's constant.

    `distance` is the log of how far the parameter has moved, and `blur` each rung's relative rounding.
    """

    distance: Array
    logs: Array
    blur: Array

    def __len__(self) -> int:
        return len(self.distance)

    def __getitem__(self, rungs: slice) -> "Needed":
        return Needed(self.distance[rungs], self.logs[rungs], self.blur[rungs])

    @property
    def centres(self) -> Array:
        return np.asarray(self.logs.mean(axis=1))

    def of(self, weights: Array) -> Estimate:
        """A weighted sum of the rungs, taken seed by seed. A trainer with no randomness has one."""
        sums = weights @ self.logs
        error = float(sums.std(ddof=1)) / math.sqrt(len(sums)) if len(sums) > 1 else 0.0
        return Estimate(float(sums.mean()), error, len(sums), float(np.abs(weights) @ self.blur))

    def _unit(self, rung: int) -> Array:
        return np.eye(len(self))[rung]

    def _fit(self, first: int = 0, last: int = -1) -> Array:
        """The weights that give the exponent between two rungs, by least squares."""
        rungs = np.arange(len(self))[first : last % len(self) + 1]
        centred, weights = self.distance[rungs] - self.distance[rungs].mean(), np.zeros(len(self))
        weights[rungs] = centred / (centred @ centred)
        return weights

    def exponent(self, first: int = 0) -> Estimate:
        return self.of(self._fit(first))

    def steps(self) -> list[Estimate]:
        """The exponent from each rung to the next."""
        return [self.of(self._fit(rung, rung + 1)) for rung in range(len(self) - 1)]

    def last(self) -> Estimate:
        return self.of(self._unit(-1))

    def rise(self, first: int = 0) -> Estimate:
        return self.of(self._unit(-1) - self._unit(first))

    def grows(self, first: int, level: float = PASS_LEVEL) -> bool:
        """Measurably, from this rung on. Shared seeds would make the least drift measurable."""
        weights = self._fit(first)
        found = self.of(weights)
        if self.logs.shape[1] > 1 and found.low(level) <= _NEGLIGIBLE:
            unpaired = math.sqrt(weights**2 @ self.logs.var(axis=1, ddof=1) / self.logs.shape[1])
            found = replace(found, error=max(unpaired, found.error))
        return found.low(level) > 0

    def grows_lately(self, tail: int) -> bool:
        return self.grows(-tail) or any(self.grows(-min(rungs, tail), _STRICT) for rungs in (2, 3))

    def is_erratic(self) -> bool:
        """Whether it turns more than once, beyond noise."""
        signs = [each.low(_STRICT) > 0 for each in self.steps() if each.low(_STRICT) * each.high(_STRICT) > 0]
        return int(np.count_nonzero(np.diff(signs))) > 1

    def has_rebounded(self) -> bool:
        """Whether it once fell, and then rose to a new height. A fall is then no sign of an end."""
        top, steps = int(np.argmax(self.centres)), self.steps()
        return any(
            steps[rung].high(0.2) < 0 and self.of(self._unit(top) - self._unit(rung)).low() > 0
            for rung in range(top)
        )

    def about_a_line(self) -> Estimate:
        """The exponent, with the scatter of the rungs about their line as its noise."""
        weights, line = self._fit(), np.polyval(np.polyfit(self.distance, self.centres, 1), self.distance)
        scatter = float(np.sum((self.centres - line) ** 2)) / (len(self) - 2)
        return Estimate(self.exponent().value, math.sqrt(scatter * weights @ weights), len(self) - 1, 0)

    def _increment(self, rung: int) -> Array:
        """The weights on the constants themselves that give the gain into `rung`, for a unit of distance."""
        return (self._unit(rung) - self._unit(rung - 1)) / (self.distance[rung] - self.distance[rung - 1])

    def _constants(self) -> "Needed":
        """To first order in each seed's share, and in units of the last rung's."""
        sizes = np.exp(self.centres - self.centres[-1])
        constants = sizes[:, None] * (1 + self.logs - self.centres[:, None])
        return Needed(self.distance, constants, sizes * self.blur)

    def levels_off(self) -> bool:
        """Whether its last increments shrink geometrically, and at a pace that is not giving out."""
        constants, paces = self._constants(), []
        for rung in range(max(2, len(self) - 2), len(self)):
            span = (self.distance[rung] - self.distance[rung - 2]) / 2
            before, after = self._increment(rung - 1), self._increment(rung)
            if constants.of(after - math.exp(-_DECAY * span) * before).high() >= 0:
                return False
            paces.append((constants.of(before), constants.of(after), span))
        if len(paces) < 2:
            return bool(paces)
        (a, b, span), (_, c, later) = paces
        if c.low() <= 0:
            return True
        return c.low() <= b.high() * (b.high() / max(a.low(), b.high())) ** (0.8 * later / span)

    def _spanning(self, factor: float) -> int:
        """The rung from which the parameter has this factor to go, and at the earliest the second."""
        return max(int(np.sum(self.distance[-1] - self.distance >= math.log(0.99 * factor))) - 1, 1)

    def is_flat(self, rungs: int, exponent: float, level: float) -> bool:
        """Whether its last rungs rule out `exponent`, by their seeds and by their scatter about a line."""
        late = self[-rungs:]
        return (
            not self.grows_lately(rungs)
            and max(late.exponent().high(level), late.about_a_line().high()) <= exponent
        )

    def keeps_rising(self) -> bool:
        """Whether its exponent is not falling. A plateau ends first in a sag that gathers pace."""
        whole = self.exponent()
        late, latest = self.exponent(self._spanning(64)), self.exponent(self._spanning(16))
        if late.low() <= 0.4 * whole.value or latest.low() <= 0 or latest.value <= 0.6 * whole.value:
            return False
        steps = [self._fit(rung - 1, rung) for rung in (-3, -2, -1)]
        sag, earlier = self.of(steps[1] - steps[2]), self.of(steps[0] - steps[1])
        span = (self.distance[-1] - self.distance[-3]) / math.log(16)
        if sag.low(_STRICT) > _SAG * span * late.value or (
            sag.low(_STRICT) > 1e-6 and sag.value > 1.5 * abs(earlier.value)
        ):
            return False
        return self.of(self._fit(0, -2) - steps[2]).low(_STRICT) <= whole.value / 5 or self.logs.shape[1] == 1

    def power_beside(self, logarithm: Array) -> Estimate:
        """The exponent that is left once any power of `logarithm` has been fitted too."""
        terms = np.stack([self.distance, np.log(logarithm), np.ones(len(self))], axis=1)
        return self.of(np.linalg.pinv(terms, rcond=1e-10)[0])


@dataclass(frozen=True)
class Climb:
    """One ladder's numbers, with rungs in order towards the limit. `measured` is rungs by seeds."""

    parameter: Array
    measured: Array
    printed: Array
    printed_powers: Array
    """The printed formula with its logs held at their values on the first rung."""
    log_arguments: Sequence[Array] = ()
    rounding: Array | None = None
    """On each rung, the most that a measured value may be off by."""
    in_expectation: bool = False
    counts_steps: bool = False
    """A time is rounded up to a whole step."""
    magnified: Array | None = None
    """On each rung, the rounding that a small step brings."""

    def __getitem__(self, rungs: slice | NDArray[np.bool_]) -> "Climb":
        cut: dict[str, Any] = {name: x[rungs] for name, x in vars(self).items() if isinstance(x, np.ndarray)}
        return replace(self, **cut, log_arguments=[each[rungs] for each in self.log_arguments])

    @property
    def distance(self) -> Array:
        return np.abs(np.log(self.parameter / self.parameter[0]))

    @property
    def fits(self) -> bool:
        """Whether its logarithms can be taken."""
        sound = np.all(np.isfinite(self.measured)) and np.all(self.printed > 0)
        return bool(sound and np.all(self.measured >= 0) and np.all(self.sizes > 0))

    @property
    def by_mean(self) -> bool:
        """A typical run is the geometric mean, unless some runs give 0."""
        return self.in_expectation or not np.all(self.measured)

    @property
    def sizes(self) -> Array:
        if self.by_mean:
            return np.abs((self.measured if self.in_expectation else np.abs(self.measured)).mean(axis=1))
        return np.asarray(np.exp(np.log(np.abs(self.measured)).mean(axis=1)))

    def _logs(self) -> Array:
        if not self.by_mean:
            return np.log(np.abs(self.measured))
        values = self.measured if self.in_expectation else np.abs(self.measured)
        return np.asarray(np.log(self.sizes)[:, None] + values / values.mean(axis=1, keepdims=True) - 1)

    def needed(self, side: int) -> Needed:
        """The constant C in measured <= C printed, or with `side` -1 in measured >= printed / C."""
        blur = ROUNDING + np.minimum((0 if self.rounding is None else self.rounding) / self.sizes, 1e-4)
        blur += np.minimum((0 if self.magnified is None else self.magnified) / self.sizes, 1e-3)
        blur += 0.5 / self.sizes * (self.counts_steps and self.measured.shape[1] == 1)
        logs = side * (self._logs() - np.log(self.printed)[:, None])
        return Needed(self.distance, logs, blur)

    def _exponent(self, values: Array) -> float:
        return round(float(np.polyfit(np.log(self.parameter), np.log(values), 1)[0]), 9) + 0.0

    def exponents(self) -> tuple[float, float]:
        """Of the measured quantity and of the whole printed formula, as powers of the parameter."""
        return round(self._exponent(self.sizes), 2) + 0.0, round(self._exponent(self.printed), 2) + 0.0

    @property
    def log_only(self) -> bool:
        still = np.allclose(self.printed, self.printed[0], rtol=1e-9, atol=0)
        return not self._exponent(self.printed_powers) and not still

    def logarithms(self) -> list[Array]:
        """Those that a tilde may hide, and that grow along the ladder."""
        logs = (np.maximum(np.abs(np.log(each)), 1) for each in (self.parameter, *self.log_arguments))
        return [each for each in logs if each[-1] > each[0]]

    def gains(self) -> Needed | None:
        """By Stolz and Cesàro, a ratio to what grows without bound is bounded if that of their gains is."""
        measured, printed = np.diff(self.measured, axis=0), np.diff(self.printed)
        if min(measured.mean(axis=1)) <= 0 or min(printed) <= 0:
            return None
        return Climb(self.parameter[1:], measured, printed, printed, in_expectation=True).needed(1)
