"""Theorem 1, an example: with eta <= 1/L, gradient descent on a quadratic converges geometrically."""

from sympy import Abs, Symbol

from theorycheck import Assumption, Claim, Inequality, Item, Probe, for_all, t

from .symbols import L, distance, eta, mu, quadratic, steps

h = Symbol("h")

claim = Claim(
    "thm-1",
    "Gradient descent converges geometrically",
    # A run outside this counts neither for the claim nor against it.
    assumes=Assumption("asm-1", [Item("step", eta <= 1 / L), Item("curvature", mu <= L)]),
    # What is claimed, judged on runs of the trainer.
    statement=[
        Probe(
            "rate",
            for_all(distance <= (1 - eta * mu) ** t * distance.at(0), during=(1, steps)),
            on=quadratic,
        ),
    ],
    # The lines of its proof, judged by solvers.
    steps=[
        Inequality("contraction", Abs(1 - eta * h) <= 1 - eta * mu, given=[mu <= h, h <= L]),
    ],
)
