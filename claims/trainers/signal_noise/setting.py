"""The parameters of a run, and what both trainers derive from them and the seed."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from fractions import Fraction

import numpy as np

from theorycheck.errors import InputError
from theorycheck.runs.trainer import Array, Values

PARAMETERS = ("n", "m", "d", "mu", "sigma_p", "sigma_0", "eta", "p", "q")
LARGEST_D = 10**24
LARGEST_Q = 100
# A series of one tensor over one stretch holds at most this many numbers: 64 MB.
STRETCH_NUMBERS = 2**23
# The second layer, by index along the axis j.
J = np.array([1.0, -1.0])


@dataclass(frozen=True)
class Setting:
    """Checked parameters. `mu` is the signal's norm. `d` is a Python int, so it cannot overflow."""

    n: int
    m: int
    d: int
    mu: float
    sigma_p: float
    sigma_0: float
    eta: float
    p: float
    q: int

    @property
    def rate(self) -> float:
        """The factor eta / (nm) of Eq (2)."""
        return self.eta / (self.n * self.m)


def read_setting(values: Values) -> Setting:
    """The setting that `values` describe, or `InputError`."""
    missing = [name for name in PARAMETERS if name not in values]
    if missing:
        raise InputError(f"no value for {', '.join(missing)}")
    for name, least in (("n", 1), ("m", 1), ("d", 2), ("q", 1)):
        if values[name].denominator != 1 or values[name] < least:
            raise InputError(f"{name} must be a whole number of at least {least}")
    if values["d"] > LARGEST_D:
        raise InputError("d must be at most 1e24: beyond that, float64 cannot draw the start soundly")
    if values["q"] > LARGEST_Q:
        raise InputError(f"q must be at most {LARGEST_Q}")
    if not 0 <= values["p"] <= 1:
        raise InputError("p is a probability and must be between 0 and 1")
    for name in ("mu", "sigma_p"):
        if values[name] <= 0:
            raise InputError(f"{name} must be positive")
    for name in ("sigma_0", "eta"):
        if values[name] < 0:
            raise InputError(f"{name} must not be negative")
    for name in PARAMETERS:
        _require_float(name, values[name])
    # Eq (3) divides by these two.
    _require_float("mu^2", values["mu"] ** 2)
    _require_float("sigma_p^2 d", values["sigma_p"] ** 2 * values["d"])
    n, m, d, q = (int(values[name]) for name in ("n", "m", "d", "q"))
    mu, sigma_p, sigma_0, eta, p = (float(values[name]) for name in ("mu", "sigma_p", "sigma_0", "eta", "p"))
    return Setting(n, m, d, mu, sigma_p, sigma_0, eta, p, q)


def _require_float(name: str, value: Fraction) -> None:
    if value != 0 and not sys.float_info.min <= value <= sys.float_info.max:
        raise InputError(f"{name} is too {'large' if value > 1 else 'small'} for float64")


class Stream(IntEnum):
    """Independent sources of randomness, so that drawing more from one never shifts another."""

    LABELS = 0
    START = 1
    REST = 2
    FLIPS = 3
    TEST = 4

    def of(self, seed: int) -> np.random.Generator:
        if seed < 0:
            raise InputError("the seed must not be negative")
        return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(self.value,)))


def signs(rng: np.random.Generator, shape: int | tuple[int, int], p: float = 0.5) -> Array:
    """-1 with probability p, else +1. For the same draws, a larger p only adds to the -1s."""
    draws = rng.random(shape)
    draws -= p
    return np.copysign(1.0, draws, out=draws)


def longest_stretch(numbers_per_state: int, limit: int) -> int:
    return min(limit, max(1, STRETCH_NUMBERS // numbers_per_state))


def flips_by_stretch(setting: Setting, seed: int, longest: int) -> Iterator[tuple[int, Array]]:
    """Each stretch's first time and its flips (steps, n). Lengths double, so a short run wastes little."""
    rng = Stream.FLIPS.of(seed)
    start, steps = 0, min(16, longest)
    while True:
        shape = (steps, setting.n)
        yield start, signs(rng, shape, setting.p) if setting.p else np.ones(shape)
        start, steps = start + steps, min(2 * steps, longest)
