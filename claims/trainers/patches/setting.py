"""How a run trains, whatever its data: the network, the label noise and the step."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from theorycheck.errors import InputError
from theorycheck.runs.trainer import Array, Values
from theorycheck_claims.trainers.signal_noise.setting import Stream, signs

LABEL_NOISE = ("p", "label_mean", "label_sd", "label_reach", "smoothing")
PARAMETERS = ("n", "m", "sigma_0", "eta", *LABEL_NOISE, "sam", "sam_radius")


@dataclass(frozen=True)
class LabelNoise:
    """Each step multiplies each label by a fresh eps = flip * (mean + sd * N(0, 1) + reach * U[-1, 1]).

    `flip` is -1 with probability p. The loss then mixes that label with the uniform law, by `smoothing`.
    """

    p: float
    mean: float
    sd: float
    reach: float
    smoothing: float

    def sampler(self, seed: int, n: int) -> Callable[[int], Array]:
        """Each call gives eps (steps, n) for the next steps. The flips are those of the fast trainer."""
        flips = Stream.FLIPS.of(seed)
        gaussian, uniform = flips.spawn(2)

        def draw(steps: int) -> Array:
            eps = np.full((steps, n), self.mean)
            if self.sd:
                eps += self.sd * gaussian.standard_normal(eps.shape)
            if self.reach:
                eps += uniform.uniform(-self.reach, self.reach, eps.shape)
            return eps * signs(flips, (steps, n), self.p) if self.p else eps

        return draw


@dataclass(frozen=True)
class Setting:
    """Checked parameters.

    With a positive `radius` a step is one of sharpness-aware minimisation (SAM): it takes its gradient at
    the weights moved that far uphill.
    """

    layers: int
    n: int
    m: int
    sigma_0: float
    eta: float
    radius: float
    labels: LabelNoise

    @property
    def filters(self) -> int:
        """Of the first layer. Two layers have m for each class, and three share m between the classes."""
        return 2 * self.m if self.layers == 2 else self.m


def require(values: Values, names: Iterable[str]) -> None:
    if missing := [name for name in names if name not in values]:
        raise InputError(f"no value for {', '.join(missing)}")


def read_setting(values: Values, layers: int) -> Setting:
    """The setting that `values` describe, or `InputError`."""
    require(values, PARAMETERS)
    if layers not in (2, 3):
        raise InputError(f"a network has 2 or 3 layers, not {layers}")
    for name in ("n", "m"):
        if values[name].denominator != 1 or values[name] < 1:
            raise InputError(f"{name} must be a whole number of at least 1")
    for name in ("sigma_0", "eta", "label_sd", "label_reach", "sam_radius"):
        if values[name] < 0:
            raise InputError(f"{name} must not be negative")
    for name in ("p", "smoothing"):
        if not 0 <= values[name] <= 1:
            raise InputError(f"{name} must be between 0 and 1")
    if values["sam"] not in (0, 1):
        raise InputError("sam must be 0 for gradient descent, or 1 for sharpness-aware minimisation")
    return Setting(
        layers,
        n=int(values["n"]),
        m=int(values["m"]),
        sigma_0=float(values["sigma_0"]),
        eta=float(values["eta"]),
        radius=float(values["sam"] * values["sam_radius"]),
        labels=LabelNoise(*(float(values[name]) for name in LABEL_NOISE)),
    )
