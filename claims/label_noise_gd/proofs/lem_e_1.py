"""The proof of Lemma E.1."""

from typing import Any

from sympy import Abs, Eq, Max, Rational, exp, symbols

from theorycheck import Asymptotic, Check, Identity, Inequality, O, Probe, for_all, max_over

from ..assumption import assumption_3_1
from ..least_slope import c0, least_slope, our_C_0
from ..settings import label_noise
from ..stages import short_T1, surely
from ..symbols import d, eta, j, m, mu, n, r, sigma_0, w0_mu
from . import lem_e_1_counts
from .lem_e_1_counts import flipped, kept

# One neuron: g is gamma, start is <w0, mu> and now is <w, mu>.
g, g_next, start, now, side = symbols("gamma gamma_next start now side")
# The sum of l' over the samples with each flip and label.
SLOPES = {
    (flip, label): symbols(f"l_{flipping}_{sign}")
    for flip, flipping in ((1, "kept"), (-1, "flipped"))
    for label, sign in ((1, "plus"), (-1, "minus"))
}
# B is the proof's maximum, and x its rate of growth.
B_0, B_t, x, step, left, elapsed = symbols("B_0 B_t x step left elapsed")

rate = c0 * eta * mu**2 / (4 * m)


def _counted(label: int) -> Any:
    return g + 2 * eta / (n * m) * (c0 * kept - flipped) * label * now * mu**2


def _one_sign(name: str, label: int, equalities: list[int], inequality: int) -> list[Check]:
    """The update of gamma for a neuron that the class `label` activates."""
    terms = (total * 2 * Max(0, y * now) * mu**2 * flip for (flip, y), total in SLOPES.items())
    on_kept, on_flipped = SLOPES[1, label], SLOPES[-1, label]
    split = g - 2 * eta / (n * m) * (on_kept - on_flipped) * label * now * mu**2
    case = {"the case": now >= 0 if label == 1 else now < 0}
    return [
        Identity(
            f"update-{name}",
            Eq(g - eta / (n * m) * sum(terms), split),
            given=case,
            covers=equalities,
            supports="growth",
            where=f"Proof of Lemma E.1, Eq (4) for a {name} <w, mu>",
            note="Each l is the sum of l' over the samples with one label and one flip.",
        ),
        Inequality(
            f"counts-{name}",
            split >= _counted(label),
            given={**case, "|l'| >= C_0": -on_kept >= c0 * kept, "|l'| <= 1": -on_flipped <= flipped},
            covers=[inequality],
            supports="growth",
            where=f"Proof of Lemma E.1, from slopes to counts, for a {name} <w, mu>",
        ),
    ]


def _gain(name: str, label: int, line: int) -> Check:
    return Inequality(
        f"gain-{name}",
        _counted(label) >= g + label * rate * now,
        given={
            "the case": now >= 0 if label == 1 else now < 0,
            "C_0 is positive": c0 > 0,
            "line 9": kept >= 2 / c0 * flipped,
            "line 10": kept >= n / 4,
        },
        covers=[line],
        supports="growth",
        where=f"Proof of Lemma E.1, the gain of gamma for a {name} <w, mu>",
    )


def _recursion(name: str, sign: int, lines: list[int]) -> Check:
    neurons = [symbols(f"gamma_{k} next_{k} start_{k}") for k in (1, 2)]
    before = Max(*(old + sign * first for old, _, first in neurons))
    after = Max(*(new + sign * first for _, new, first in neurons))
    gains = {
        f"lines 11 and 12, neuron {k}": new >= old + x * Abs(first + sign * old)
        for k, (old, new, first) in enumerate(neurons, start=1)
    }
    return Inequality(
        f"recursion-{name}",
        after >= (1 + x) * before,
        given={**gains, "the rate is positive": x > 0},
        covers=lines,
        supports="growth",
        where=f"Proof of Lemma E.1, first inequality for B, with j = {sign}",
        note="For two neurons. x is C_0*eta*mu^2/(4*m).",
    )


STEPS = [
    Probe(
        "least-slope",
        least_slope(short_T1) >= our_C_0,
        on=label_noise,
        probability=surely,
        horizon=short_T1,
        shows={"least |l'|": least_slope(short_T1)},
        supports="growth",
        where="Lemma E.1, the bound C_0, up to the lemma's own T1",
        note="The paper asserts this bound and does not prove it.",
    ),
    *_one_sign("positive", 1, [1, 2, 3], 4),
    *_one_sign("negative", -1, [5], 6),
    *lem_e_1_counts.STEPS,
    _gain("positive", 1, 11),
    _gain("negative", -1, 12),
    Identity(
        "projection",
        Eq(now, start + side * g),
        given={"Lemma C.1": Eq(side * (now - start), g), "j is 1 or -1": Eq(side**2, 1)},
        covers=[11, 12],
        supports="growth",
        where="Proof of Lemma E.1, <w, mu> in terms of gamma",
    ),
    Inequality(
        "either-sign",
        g_next >= g + rate * (start + g),
        given={"lines 11 and 12": g_next >= g + rate * Abs(start + g), "C_0 is positive": c0 > 0},
        covers=[13],
        supports="growth",
        where="Proof of Lemma E.1, both cases at once, with j = 1",
    ),
    _recursion("plus", 1, [14]),
    _recursion("minus", -1, [17]),
    Inequality(
        "power",
        (1 + x) * B_t >= (1 + x) ** step * B_0,
        given={"induction": B_t >= (1 + x) ** step * B_0, "x > 0": x > 0, "B starts above 0": B_0 > 0},
        covers=[14, 17],
        supports="growth",
        where="Proof of Lemma E.1, second inequality for B",
    ),
    Inequality(
        "exponential",
        (1 + x) ** step >= exp(x * step / 2),
        given={"x > 0": x > 0, "x <= 2": x <= 2, "t >= 0": step >= 0},
        covers=[15, 18],
        supports="growth",
        where="Proof of Lemma E.1, third inequality for B, less the common factor",
    ),
    Asymptotic(
        "rate-is-small",
        O(1 / (n * m), tilde=True).contains(eta * mu**2 / (4 * m)),
        given=assumption_3_1.as_orders("eta", "snr"),
        supports="growth",
        where="Proof of Lemma E.1, the condition x <= 2",
    ),
    Probe(
        "largest-start",
        for_all(max_over(j * w0_mu, r) >= sigma_0 * mu / 2, j),
        on=label_noise,
        probability=surely,
        horizon=0,
        covers=[16, 19],
        supports="growth",
        where="Proof of Lemma E.1, last inequality for B, less the common factor",
    ),
    Inequality(
        "conclusion-either-sign",
        g_next >= (1 - (1 - x) * left) * Abs(start),
        given={
            "lines 11 and 12": g_next >= g + x * Abs(start + g),
            "induction": g >= (1 - left) * Abs(start),
            "the rate is small": (x > 0) & (x <= 1),
            "a power of 1 - x": left <= 1,
        },
        supports="growth",
        where="Proof of Lemma E.1, one step of gamma >= (1 - (1 - x)^t)*|<w0, mu>|, for any neuron",
        note="This step is ours. start is j*<w0, mu>, x is C_0*eta*mu^2/(4*m), and left is (1 - x)^t.",
    ),
    Inequality(
        "conclusion",
        g + Abs(start) >= exp(elapsed / 2) * Abs(start),
        given={
            "lines 11 and 12, compounded": g >= (1 - left) * Abs(start),
            "1 - x <= exp(-x)": left <= exp(-elapsed),
            "the exponent is small": (elapsed >= 0) & (elapsed <= Rational(1, 2)),
        },
        supports="growth",
        where="Proof of Lemma E.1, the lemma as stated, for the neuron with the largest |<w0, mu>|",
        note=(
            "That neuron may point against its class, so B does not cover it. The bound on one step does, "
            "because the signal barely moves in the first stage. elapsed is x*t."
        ),
    ),
    Asymptotic(
        "conclusion-exponent-is-small",
        O(d ** Rational(-3, 4), tilde=True).contains(eta * mu**2 / (4 * m) * short_T1),
        given=assumption_3_1.as_orders("sigma_0-lower", "sigma_0-upper"),
        supports="growth",
        where="Proof of Lemma E.1, x*t up to T1",
    ),
]
