"""The literal network's weights, and the terms that Eq (2) to (6) are built from."""

from typing import Any

from sympy import Max, exp

from theorycheck import Observable, Probe, define, exact, for_all, sum_over

from .settings import literal
from .symbols import flip, i, j, k, p, r, steps, y

mu_vector = Observable("mu_vector", [k], "the signal", fixed=True)
xi = Observable("xi", [i, k], "the noise", fixed=True)
w0 = Observable("w0", [j, r, k], "the initial filters", fixed=True)
w = Observable("w", [j, r, k], "the filters")
w_next = Observable("w_next", [j, r, k], "the filters after one step of autograd")
f = Observable("f", [i], "the network's outputs")

loss_slope = define("loss_slope", -1 / (1 + exp(flip * y * f)))
signal_slope = define("signal_slope", 2 * Max(0, y * sum_over(w * mu_vector, k)))
noise_slope = define("noise_slope", 2 * Max(0, sum_over(w * xi, k)))
xi_squared = define("xi_squared", sum_over(xi**2, k))


def at_every_step(name: str, relation: Any, where: str, note: str = "") -> Probe:
    """An equation on the literal network, with and without label noise."""
    return Probe(
        name,
        for_all(relation, during=(0, steps)),
        on=literal.but({steps: 100}),
        sweep={p: ["0", "0.2"]},
        tolerance=exact("1e-9"),
        where=where,
        note=note,
    )
