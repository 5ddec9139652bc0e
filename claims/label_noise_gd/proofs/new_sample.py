"""Lines 1 to 6 of the proofs of Theorems 3.2 and 3.3, which are the same: the output at a test point.

There is one neuron of each class. plus_xi and minus_xi are their inner products with the noise, and plus_mu
and minus_mu with the signal.
"""

from typing import Any

from sympy import Eq, symbols

from theorycheck import Check, Identity, Unchecked

from ..shift import sigma
from ..symbols import mu

label, w0_mu, gamma = symbols("y w0_mu gamma")
plus_xi, minus_xi, plus_mu, minus_mu = symbols("plus_xi minus_xi plus_mu minus_mu")
_a_label = {"y is a label": Eq(label**2, 1)}


def _own_less_other(plus: Any, minus: Any) -> Any:
    """The term of class y less that of class -y."""
    return (1 + label) / 2 * (plus - minus) + (1 - label) / 2 * (minus - plus)


def _on_the_signal(j: Any) -> Any:
    """<w_j, y mu> by Eq (3). The noise is orthogonal to the signal."""
    return label * (w0_mu + j * gamma / mu**2 * mu**2)


def steps(appendix: str, supports: str | None = None) -> list[Check]:
    plus, minus = sigma(label * plus_mu), sigma(label * minus_mu)
    output = plus + sigma(plus_xi) - minus - sigma(minus_xi)
    noise, signal = -_own_less_other(sigma(plus_xi), sigma(minus_xi)), _own_less_other(plus, minus)
    return [
        Identity(
            "error-event",
            Eq(label * output, signal - noise),
            covers=[2, 3],
            supports=supports,
            where=f"{appendix}, y*f as the signal's part less the noise's, for one neuron of each class",
            note="The next event includes f = 0, which has probability 0 unless no neuron is active.",
        ),
        Identity(
            "signal-coefficients",
            Eq(_on_the_signal(-label), label * w0_mu - gamma)
            & Eq(_on_the_signal(label), label * w0_mu + gamma),
            given=_a_label,
            covers=[5, 6],
            supports=supports,
            where=f"{appendix}, <w, y*mu> by Eq (3)",
        ),
    ]


UNCHECKED = [
    Unchecked([1], "It is the definition of the test error, Eq (1)."),
    Unchecked([4], "It repeats Eq (3), which eq-3/decomposition checks."),
]
