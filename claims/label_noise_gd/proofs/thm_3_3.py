"""The proof of Theorem 3.3, in Appendix E.3: the signal's part, and the training loss."""

from typing import Any

from sympy import Abs, exp, log, symbols

from theorycheck import (
    Asymptotic,
    Inequality,
    Misprint,
    Theta,
    Unchecked,
    at,
    define,
    for_all,
    indicator,
    max_over,
    mean_over,
)

from ..shift import sigma
from ..stages import followed
from ..symbols import d, eta, gamma, j, m, mu, r, w0_mu
from . import new_sample, thm_3_3_noise, thm_3_3_tail
from .thm_3_3_noise import on_runs

u, other, drive = symbols("u other drive")
f, iota, iota_star, C_iota = symbols("f iota iota_star C_iota")

signal = define("signal", j * w0_mu + gamma)
"""<w_j, j mu> for each filter."""

# Every neuron that starts with the right sign grows by one factor, so this ratio keeps its initial value.
share = define("share", mean_over(sigma(signal), r) / max_over(signal, r) ** 2)


def _loss(margin: Any) -> Any:
    return log(1 + exp(-margin))


_SIGNAL = [
    on_runs(
        "signal-signs",
        for_all(at(signal, followed) > 0, j, r),
        shows={"share of neurons with the wrong sign": at(mean_over(indicator(signal < 0), j, r), followed)},
        covers=range(7, 10),
        where="Appendix E.3, the signs of <w, y*mu>, which also remove class -y from the next equation",
        note=(
            "The proof takes <w, y*mu> to be positive for every neuron of class y, but about half start with "
            "the wrong sign and never lose it. Lemma 4.5 bounds only the best neuron. The mean over neurons, "
            "which is all that the proof needs, is smaller than the best by at most a logarithm, which the "
            "theorem's exponent then loses."
        ),
        repair=[
            on_runs(
                "best-neuron-gives-the-mean",
                for_all(at(share, followed) >= 1 / (8 * log(8 * m * d)), j),
                note=(
                    "The mean over neurons keeps its initial ratio to the best. The constant is Lemma B.2's "
                    "bound on the best, against half the expected mean."
                ),
            ),
            Inequality(
                "wrong-sign-shrinks",
                (1 - drive) * (1 + drive) * other <= other,
                given={"it is a size": other >= 0},
                note=(
                    "In a step that multiplies the signal of class y by 1 + drive, Eq (4) multiplies that of "
                    "a neuron of class -y with the wrong sign by 1 - drive. So where the first grows the "
                    "second stays below its initial size, and the equations hold up to that."
                ),
            ),
        ],
    ),
    Inequality(
        "signs-persist",
        u - 2 * eta * mu**2 / m * drive * u < 0,
        given={
            "the sign is wrong": u < 0,
            "a mean of slopes of the loss": Abs(drive) <= 1,
            "the step is small": 2 * eta * mu**2 < m,
        },
        where="Appendix E.3, Eq (4) for a neuron whose signal u has the wrong sign",
        note="This step is ours. It carries signal-signs from the time that runs reach to every later one.",
    ),
    Asymptotic(
        "signal-mean",
        Theta(1).contains((u**2 + other**2) / 2),
        given={"line 7, one neuron": Theta(1).contains(u), "line 7, another": Theta(1).contains(other)},
        covers=[10, 11],
        where="Appendix E.3, the mean of sigma(<w, y*mu>) over two neurons, if line 7 holds",
    ),
]

_TRAINING_LOSS = Inequality(
    "loss-from-the-band",
    (_loss(f) <= log(2)) & (_loss(f) >= _loss(2 * (iota_star + C_iota))),
    given={
        "Lemma E.4 (i)": Abs(iota - iota_star) <= C_iota,
        "Lemma E.4 (iii)": (iota / 2 <= f) & (f <= 2 * iota),
    },
    supports="train-loss",
    where="Appendix E.3, last sentence: the loss of one sample, whose margin is f",
    note="Lemma 4.5 says nothing of the loss itself. We use part (iii) as Lemma E.4 prints it.",
)

STEPS = [
    *new_sample.steps("Appendix E.3"),
    *_SIGNAL,
    *thm_3_3_noise.STEPS,
    *thm_3_3_tail.STEPS,
    _TRAINING_LOSS,
]
UNCHECKED = [
    *new_sample.UNCHECKED,
    Unchecked(
        [12], "It quotes a theorem on all Lipschitz functions. The step lipschitz checks its hypothesis."
    ),
    Unchecked([24], "It repeats line 1."),
]
MISPRINTS = [
    Misprint(
        "Appendix E.3, the norm of w",
        "The first sum has a stray vector xi_i, and j names both a class and a sample.",
    ),
    Misprint(
        "Appendix E.3, the test error", "Its definition compares y with f, where Eq (1) has the sign of f."
    ),
]
