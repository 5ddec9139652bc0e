"""What the patch trainers add to the paper's notation: other label noise, smoothing and SAM."""

import math
from typing import Any

from theorycheck import Parameter, Setting
from theorycheck_claims.trainers.patches.synthetic import SyntheticTrainer

from ..settings import sec_5
from ..symbols import p, q

_ANY, _FROM_ZERO = (-math.inf, math.inf), (0, math.inf)

label_mean = Parameter("label_mean", "mean of the factor eps on a label, before any flip", between=_ANY)
label_sd = Parameter("label_sd", "standard deviation of a Gaussian term in eps", between=_FROM_ZERO)
label_reach = Parameter("label_reach", "half the width of a uniform term in eps", between=_FROM_ZERO)
smoothing = Parameter("smoothing", "weight of the uniform law in a smoothed label", between=(0, 1))
sam = Parameter("sam", "1 for sharpness-aware minimisation (SAM), else 0", whole=True, between=(0, 1))
sam_radius = Parameter("sam_radius", "how far uphill SAM takes its gradient")

PLAIN_GD: dict[Parameter, Any] = {
    p: 0,
    label_mean: 1,
    label_sd: 0,
    label_reach: 0,
    smoothing: 0,
    sam: 0,
    sam_radius: "0.1",
}
SECTION_5 = {each: value for each, value in sec_5.values.items() if each != q} | PLAIN_GD
"""With plain GD. These trainers have one power of the ReLU, and so no q."""


def synthetic(name: str, changes: dict[Parameter, Any], about: str, *, layers: int = 2) -> Setting:
    return Setting(name, SyntheticTrainer(layers=layers), SECTION_5 | changes, about=about)
