"""The parameters of signal-noise data (Definition 2.1), and of 2m Gaussian filters that start on it."""

from dataclasses import dataclass

import numpy as np

from theorycheck.errors import InputError
from theorycheck.runs.trainer import Values

from .validation import as_float, require_given, require_not_negative, require_positive, require_whole

LAW_PARAMETERS = ("n", "m", "d", "mu", "sigma_p", "sigma_0")
LARGEST_D = 10**24
# The class of a filter, which is also its weight in the last layer, by index along the axis j.
J = np.array([1.0, -1.0])


@dataclass(frozen=True)
class StartLaw:
    """Checked parameters. `mu` is the signal's norm. `d` is a Python int, so it cannot overflow."""

    n: int
    m: int
    d: int
    mu: float
    sigma_p: float
    sigma_0: float


def read_law(values: Values) -> StartLaw:
    """The law that `values` describe, or `InputError`."""
    require_given(values, *LAW_PARAMETERS)
    require_whole(values, "n", "m")
    require_whole(values, "d", least=2)
    if values["d"] > LARGEST_D:
        raise InputError("d must be at most 1e24: beyond that, float64 cannot draw the start soundly")
    require_positive(values, "mu", "sigma_p")
    require_not_negative(values, "sigma_0")
    *_, mu, sigma_p, sigma_0 = (as_float(name, values[name]) for name in LAW_PARAMETERS)
    # Eq (3) divides by these two.
    as_float("mu^2", values["mu"] ** 2)
    as_float("sigma_p^2 d", values["sigma_p"] ** 2 * values["d"])
    return StartLaw(int(values["n"]), int(values["m"]), int(values["d"]), mu, sigma_p, sigma_0)
