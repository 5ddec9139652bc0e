"""How a run trains, whatever its data: the network, the label noise and the step."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from theorycheck.errors import InputError
from theorycheck.runs.trainer import Array, Values

from ..shared.streams import RandomStream, signs
from ..shared.validation import (
    as_float,
    require_given,
    require_not_negative,
    require_probability,
    require_up_to,
    require_whole,
)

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
        flips = RandomStream.FLIPS.of(seed)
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
class PatchSetting:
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


def read_setting(values: Values, layers: int) -> PatchSetting:
    """The setting that `values` describe, or `InputError`."""
    require_given(values, *PARAMETERS)
    if layers not in (2, 3):
        raise InputError(f"a network has 2 or 3 layers, not {layers}")
    require_whole(values, "n", "m")
    require_not_negative(values, "sigma_0", "eta", "label_sd", "label_reach", "sam_radius")
    require_probability(values, "p")
    require_up_to(1, values, "smoothing")
    if values["sam"] not in (0, 1):
        raise InputError("sam must be 0 for gradient descent, or 1 for sharpness-aware minimisation")
    return PatchSetting(
        layers,
        n=int(values["n"]),
        m=int(values["m"]),
        sigma_0=as_float("sigma_0", values["sigma_0"]),
        eta=as_float("eta", values["eta"]),
        radius=as_float("sam_radius", values["sam"] * values["sam_radius"]),
        labels=LabelNoise(*(as_float(name, values[name]) for name in LABEL_NOISE)),
    )
