"""Drori and Teboulle (2014): N steps of size 1/L on an L-smooth convex f leave f - f* <= L R^2/(4N + 2)."""

from sympy import Eq

from theorycheck import Claim, Identity, Inequality, Observable, Parameter, Probe, Setting, define, for_all, t

from .descent import huber_descent, regression_descent
from .symbols import d

L = Parameter("L", "the smoothness")
R = Parameter("R", "the distance from the start to a minimum")
N = Parameter("N", "the number of steps", whole=True)
gap = Observable("gap", about="f(x_t) - f*")

huber = Setting("huber", huber_descent, {L: 1, R: 1, N: 10})
regression = Setting("regression", regression_descent, {L: 3, R: 2, N: 30, d: 3})
CASES: dict[Parameter, list[int | str]] = {N: [10, 1, 2, 100], L: [1, 3], R: [1, "0.7"]}

at_every_step = for_all(gap <= L * R**2 / (4 * t + 2), during=(0, N))

threshold = define("threshold", R / (2 * N + 1))
x_N = define("x_N", R - N * threshold)

claim = Claim(
    "gd-rate",
    "Gradient descent has the tight rate L R^2/(4N + 2)",
    statement=[
        Probe("bound", at_every_step, on=huber, sweep=CASES, where="The upper bound, on the worst case"),
        Probe("bound-at-random", at_every_step, on=regression, where="The upper bound, on Huber regressions"),
        Probe(
            "attained",
            Eq(gap.at(N), L * R**2 / (4 * N + 2)),
            on=huber,
            sweep=CASES,
            shows={"gap": gap.at(N)},
            where="The Huber loss with the threshold R/(2N + 1)",
        ),
        Inequality("stays-linear", x_N >= threshold, where="The worst case stays on the loss's linear part"),
        Identity(
            "last-value",
            Eq(L * threshold * (x_N - threshold / 2), L * R**2 / (4 * N + 2)),
            where="The worst case's last value, for every N",
        ),
    ],
)
