"""Section 4.3: the bounds and the recursion that the sketch for label noise prints outside its lemmas."""

from typing import Any

from sympy import Abs, Eq, Max, Rational, exp, log, sqrt, symbols

from theorycheck import (
    Asymptotic,
    Claim,
    Identity,
    Inequality,
    Misprint,
    Omega,
    Probe,
    Readings,
    Theta,
    at,
    exact,
    for_all,
    indicator,
    max_over,
    snapshots,
    sum_over,
    t,
)

from .assumption import assumption_3_1
from .least_slope import C_0, least_slope, our_C_0
from .lem_e_1 import EARLY, many_samples
from .settings import label_noise
from .stages import short_T1, surely
from .symbols import (
    d,
    delta,
    eta,
    first_stage,
    gamma,
    i,
    j,
    m,
    mu,
    n,
    p,
    r,
    rho_bar,
    sigma_p,
    start_size,
    tau,
    w0_mu,
    w0_xi,
    y,
)

signal = max_over(gamma + j * w0_mu, r)
signal_rate = C_0 * eta * mu**2 / (8 * m)
signal_grows = signal >= exp(signal_rate * t) * max_over(j * w0_mu, r)
too_few_samples = sum_over(indicator(Eq(y, j)), i) < n / 8

memorised = max_over(rho_bar + exact("0.6") * Abs(w0_xi), j, r)
noise_rate = eta * C_0 * sigma_p**2 * d / (2 * n * m)
leading_start = max_over(w0_xi * indicator(Eq(y, j)), j, r)


def _on_runs(name: str, relation: Any, horizon: Any, **options: Any) -> Probe:
    return Probe(name, relation, **{"on": label_noise, **options}, probability=surely, horizon=horizon)


def _from_the_start(name: str, relation: Any, axis: Any) -> Probe:
    return _on_runs(name, for_all(relation, axis, during=(0, short_T1)), 1, lasting=1)


# One neuron: its gamma, its <w0, mu>, the mean over i of -l' times the flip and 1(active), and exp(rate*t).
one_gamma, start, drive, growth = symbols("gamma w0_mu drive growth")
other_gamma, other_start = symbols("gamma_2 w0_mu_2")
upper_rate = 2 * eta * mu**2 / m
next_gamma = one_gamma + upper_rate * drive * Abs(start + one_gamma)

steps = symbols("steps")
small_start = {"the first stage has a length": start_size <= Rational(1, 3)}

# Two neurons, in the limit of a small start: <w, xi> is rho_bar, the margin is iota, |xi|^2 is sigma_p^2*d.
rho_1, rho_2, a, iota = symbols("rho_1 rho_2 a iota")
two_neurons = {"they are active": (rho_1 > 0) & (rho_2 > 0), "iota": Eq(iota, (rho_1**2 + rho_2**2) / 2)}
settled = {"iota is near its rest at p = 0.1": (iota >= 2) & (iota <= Rational(5, 2))}
small_step = {"a small step": (a > 0) & (a <= Rational(1, 100))}
LIMIT = "a is eta*sigma_p^2*d/(n*m). iota-corrected derives the true change from Eq (5), for a small start."


def _true_change(flip: int) -> Any:
    moved = (each + flip * a / (1 + exp(flip * iota)) * 2 * Max(0, each) for each in (rho_1, rho_2))
    return sum(each**2 for each in moved) / 2 - iota


def _change(flip: int, step: Any, exponent: Any) -> Any:
    return (1 + flip * step / (1 + exp(flip * exponent))) ** 2 * iota - iota


def _recursion(name: str, flip: int, **options: Any) -> Inequality:
    """Any small step leaves iota about as it was, so we read the recursion as a claim on its change."""
    printed, true = flip * _change(flip, a, iota**2), flip * _change(flip, 2 * a, iota)
    return Inequality(
        name, (4 * printed >= true) & (printed <= 4 * true), given={**settled, **small_step}, **options
    )


first_stage_bounds = [
    _on_runs("slope", least_slope(short_T1) >= our_C_0, short_T1, where="Section 4.3, the constant C_0"),
    Inequality(
        "gamma-upper",
        Abs(next_gamma) + Abs(start) <= exp(upper_rate) * growth * Abs(start),
        given={"so far": Abs(one_gamma) + Abs(start) <= growth * Abs(start), "|l'| <= 1": Abs(drive) <= 1},
        where="Section 4.3, the upper bound on gamma",
        note=(
            "One step of Eq (4), for j = 1, with growth for the bound's factor at t. It covers every t and "
            "every pattern of flips. Lemma D.1 uses the sign of gamma, so we bound |gamma|, which asks more."
        ),
    ),
    Inequality(
        "gamma-lower",
        Max(one_gamma - start, other_gamma - other_start) >= growth * Max(start, other_start),
        given={
            "j = -1, and a neuron of each sign": (start > 0) & (other_start < 0),
            "they start at like sizes": (start <= Rational(1, 100)) & (-2 * other_start >= start),
            "gamma has grown": (one_gamma > 0) & (other_gamma > 0) & (growth > 1),
            "the upper bound": (one_gamma <= start / 100) & (other_gamma <= -other_start / 100),
            "the low SNR": growth <= exact("1.001"),
        },
        typo=True,
        where="Section 4.3, the lower bound on gamma",
        note=(
            "The lower bound on gamma lacks t in its exponent, and the factor j in the maximum on its right. "
            "Without j it is false for j = -1 at about half of all starts, since gamma stays far below the "
            "initial weights. The proof of Lemma E.1 has both. Here growth is the exponential, with or "
            "without t."
        ),
        repair=[
            _on_runs(
                "gamma-lower-early",
                for_all(signal_grows, j, during=(0, EARLY)),
                EARLY,
                on=many_samples,
                where="Section 4.3, with t and j, in the first steps",
                note="These need so many samples that in each class most labels are kept.",
            ),
            _on_runs(
                "gamma-lower-later",
                for_all(signal_grows | too_few_samples, j, during=snapshots(tau / 8, short_T1)),
                short_T1,
                where="Section 4.3, with t and j, in the rest of the stage",
                note="The n that the proof of Lemma E.1 asks for rules out a class with so few samples.",
            ),
        ],
    ),
    Readings(
        "rho-bar-lower",
        [
            _from_the_start("at-every-step", memorised >= exp(noise_rate) * leading_start, i),
            _on_runs(
                "at-the-end-with-t",
                for_all(at(memorised, short_T1) >= exp(noise_rate * short_T1) * leading_start, i),
                short_T1,
            ),
        ],
        where="Section 4.3, the lower bound on rho_bar",
        note=(
            "The exponent lacks t, and in the first steps the left side is only about 0.6 of the right. But "
            "the text names no time, and Lemma E.3 claims its bound only at T1. For the free j and r on the "
            "right we take the neuron of the sample's class that starts highest."
        ),
    ),
]

flip_rate = [
    Asymptotic(
        "flips-need",
        Omega(1 / sqrt(steps), tilde=True).contains(p),
        given={"Lemma B.4": steps >= 2 * log(4 * n / delta) / p**2, "a probability": delta <= 1},
        where="Section 4.3, the condition on p in terms of t",
    ),
    Asymptotic(
        "flips-time",
        Theta(n / (eta * sigma_p**2 * d), tilde=True).contains(first_stage),
        given=small_start,
        where="Section 4.3, the t that it takes from Lemma 4.4",
        note=(
            "The time taken from Lemma 4.4 has lost its factor m, and Assumption 3.1 does not keep m "
            "logarithmic. The bound on p that follows has the factor."
        ),
        typo=True,
        repair=Asymptotic(
            "flips-time-with-m",
            Theta(n * m / (eta * sigma_p**2 * d), tilde=True).contains(first_stage),
            given=small_start,
            where="Section 4.3",
        ),
    ),
    Asymptotic(
        "flips-bound",
        Omega(1 / sqrt(first_stage), tilde=True).contains(p),
        given={
            **assumption_3_1.as_orders("eta"),
            **small_start,
            "the bound": Omega(1 / sqrt(m * n), tilde=True).contains(p),
        },
        where="Section 4.3, the lower bound on p",
        note=(
            "We read it as enough for the condition at the time of Lemma 4.4. It is not necessary: a smaller "
            "eta makes the stage longer."
        ),
    ),
]

claim = Claim(
    "sec-4.3",
    "The bounds and the recursion of the sketch for label noise",
    assumes=assumption_3_1,
    cites=["lem-b.4", "lem-e.1", "lem-e.3", "lem-e.4", "thm-3.3"],
    note=(
        "The first stage ends at the T1 of Lemmas E.1 and E.3, and the probability is that of Lemma 4.4. The "
        "closing bound on the test error repeats Theorem 3.3, and is checked there."
    ),
    statement=[
        *first_stage_bounds,
        *flip_rate,
        _recursion(
            "iota-kept",
            1,
            finding="lem-e.4/iota-recursion",
            where="Section 4.3, the recursion for a kept label, to a factor of 4 in the change",
            note=(
                "It has exp(iota^2) where the margin is about iota, as Appendix E.2 does. The factor that "
                f"this loses grows as p falls. {LIMIT}"
            ),
            repair=Identity(
                "iota-corrected",
                Eq(_change(1, 2 * a, iota), _true_change(1)) & Eq(_change(-1, 2 * a, iota), _true_change(-1)),
                given=two_neurons,
                where="Section 4.3, both cases, with exp(iota) and the factor 2 of Appendix E.2",
            ),
        ),
        _recursion(
            "iota-flipped",
            -1,
            where="Section 4.3, the recursion for a flipped label, to a factor of 4 in the change",
            note=f"Both cases leave out the 2 of sigma'(z) = 2z, which only rescales time. {LIMIT}",
        ),
    ],
    misprints=[
        Misprint(
            "Section 4.3, the lower bound on rho_bar",
            "The exponent lacks t, and j and r are free on the right. Lemma E.3 claims the bound only at T1.",
        ),
        Misprint(
            "Section 4.3, the recursion of iota",
            "Both cases lack the factor 2 that Appendix E.2 has in front of eta.",
        ),
    ],
)
