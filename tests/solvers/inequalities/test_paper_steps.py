"""Steps of the audited paper, built from sympy objects as a claim file builds them."""

import pytest
from sympy import Eq, Rational, exp, log, sqrt, symbols

from theorycheck.solvers.decide import decide
from theorycheck.terms.exact import exact

error, chance, p, c, a, x, s, g, d = symbols("error P p c a x s g d")

u = (1 + a / (1 + exp(x**2))) ** 2 * x
v = (1 - a / (1 + exp(-(x**2)))) ** 2 * x
drift = (1 - p) * (u - s) ** 2 + p * (v - s) ** 2 - (x - s) ** 2

halved = [error >= chance / 2, chance >= exact("0.24")]
noise = [p > 0, p < Rational(1, 2)]
training = [a > 0, a < 1, *noise, x > 0]
balanced = [Eq(x, Rational(3, 2)), Eq(a, Rational(1, 100)), Eq(p, (u - x) / (u - v))]

STEPS = {
    "printed error": (error >= exact("0.24"), halved, "refuted"),
    "halved error": (error >= exact("0.12"), halved, "proved"),
    "flip rate": (3 * p / 2 <= 1 / (2 * (1 + exp(c))), [exp(c) >= (1 - p) / p, *noise], "refuted"),
    "supermartingale": (drift <= 0, training, "refuted"),
    "drift at the centre": (drift > 0, [*training, Eq(x, s)], "proved"),
    "drift about any centre": (drift > 0, balanced, "proved"),
    "drift about any centre, with the ranges": (drift > 0, [*training, *balanced], "proved"),
    "drift about any centre, substituted": (
        drift.subs(p, (u - x) / (u - v)).subs({x: Rational(3, 2), a: Rational(1, 100)}) > 0,
        [],
        "proved",
    ),
    "fixed point": (p < 1 / (1 + 2 * exp(x**2)), [Eq(exp(x**2), (1 - p) / p)], "refuted"),
    "positive time": (log(1 / (s * g * sqrt(d))) > 0, [s * g * sqrt(d) < 1, s > 0, g > 0, d > 0], "proved"),
}


@pytest.mark.parametrize(("goal", "given", "outcome"), STEPS.values(), ids=STEPS)
def test_step_is_decided(goal, given, outcome):
    decision = decide(goal, {f"H{i}": relation for i, relation in enumerate(given, 1)})
    assert decision.outcome == outcome, decision.summary
