"""Lemma D.1: under plain GD the signal grows at most exponentially."""

from typing import Any

from sympy import Abs, Eq, Max, Rational, exp, symbols

from theorycheck import Claim, Identity, Inequality, Probe, define, for_all, t

from .assumption import assumption_3_1
from .settings import plain_gd
from .stages import short_T1
from .symbols import eta, gamma, j, m, mu, r, w0_mu

rate = 2 * eta * mu**2 / m
A = define("A", gamma + Abs(w0_mu))


def signal_bound(name: str, end: Any, **options: Any) -> Probe:
    """The lemma, up to the time `end`."""
    bound = for_all(A <= exp(rate * t) * Abs(w0_mu), j, r, during=(0, end))
    return Probe(name, bound, on=plain_gd, horizon=end, **options)


# One neuron and one sample: g is gamma, start is <w0, mu>, now is <w, mu>, and slope is l'.
g, start, now, slope, label, side = symbols("g start now slope label side")
A_0, A_t, A_next, x, step = symbols("A_0 A_t A_next x step")
ONE_TERM = "One term of the sum over i."

claim = Claim(
    "lem-d.1",
    "Plain GD, upper bound on the signal",
    assumes=assumption_3_1,
    uses=["eq-3", "prop-4.1/plain-sign-gamma", "lem-c.1/signal"],
    displays=5,
    statement=[signal_bound("bound", short_T1, where="Lemma D.1")],
    steps=[
        Inequality(
            "slope-at-most-one",
            g - eta / m * slope * 2 * Max(0, label * now) * mu**2
            <= g + eta / m * 2 * Max(0, label * now) * mu**2,
            given={"|l'| <= 1": Abs(slope) <= 1},
            covers=[1],
            supports="bound",
            where="Proof of Lemma D.1, inequality (a)",
            note=ONE_TERM,
        ),
        Identity(
            "projection",
            Eq(2 * Max(0, label * now), 2 * Max(0, label * start + side * label * g)),
            given={"Lemma C.1": Eq(side * (now - start), g), "j is 1 or -1": Eq(side**2, 1)},
            covers=[2],
            supports="bound",
            where="Proof of Lemma D.1, equality (b)",
            note=ONE_TERM,
        ),
        Inequality(
            "activation",
            2 * Max(0, label * start + side * label * g) <= 2 * (g + Abs(start)),
            given={"gamma >= 0": g >= 0, "y is 1 or -1": Eq(label**2, 1), "j is 1 or -1": Eq(side**2, 1)},
            covers=[3],
            supports="bound",
            where="Proof of Lemma D.1, inequality (c)",
            note=f"{ONE_TERM} Under plain GD gamma starts at 0 and never falls.",
        ),
        Inequality(
            "recursion",
            A_next <= (1 + rate) * (g + Abs(start)),
            given={"inequality (c)": A_next - Abs(start) <= g + 2 * eta / m * (g + Abs(start)) * mu**2},
            covers=[4],
            supports="bound",
            where="Proof of Lemma D.1, first inequality for A",
        ),
        Inequality(
            "power",
            (1 + x) * A_t <= (1 + x) ** step * A_0,
            given={
                "t = 0": Eq(step, 0) & Eq(A_t, A_0),
                "A starts at |<w0, mu>|": (A_0 > 0) & (A_0 <= Rational(1, 100)),
                "x is the rate": (x > 0) & (x <= Rational(1, 1000)),
            },
            typo=True,
            covers=[4],
            supports="bound",
            where="Proof of Lemma D.1, second inequality for A",
            note=(
                "The proof of Lemma D.1 bounds A at step t + 1 with the power t, so at t = 0 it says that "
                "gamma cannot grow. The power should be t + 1, which is all that the lemma needs."
            ),
            repair=Inequality(
                "power-one-higher",
                (1 + x) * A_t <= (1 + x) ** (step + 1) * A_0,
                given={"induction": A_t <= (1 + x) ** step * A_0, "the rate is positive": x > 0},
                where="Proof of Lemma D.1",
            ),
        ),
        Inequality(
            "exponential",
            (1 + x) ** step * A_0 <= exp(x * step) * A_0,
            given={"the rate is positive": x > 0, "t >= 0": step >= 0, "A starts at |<w0, mu>|": A_0 >= 0},
            covers=[4, 5],
            supports="bound",
            where="Proof of Lemma D.1, third inequality for A, and the conclusion",
        ),
    ],
)
