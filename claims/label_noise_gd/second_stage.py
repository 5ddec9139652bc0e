"""The parts that Lemma 4.5 and its restatement, Lemma E.4, print alike."""

from typing import Any

from sympy import Abs, exp

from theorycheck import Check, Constant, Probe, at, exact, for_all, max_over, t

from .settings import label_noise
from .stages import T1, followed, second_stage, surely
from .stages import noisy_T2 as T2
from .symbols import (
    eta,
    gamma,
    gamma_max,
    i,
    iota,
    j,
    m,
    margins,
    mu,
    r,
    tau,
    w0_mu,
)

SIGN_NOTE = "The paper writes f_i and takes y_i = 1 in the proof, so we read f_i as the margin y_i*f_i."

wander = Abs(iota - iota.at(T1))
C_iota = Constant(
    "C_iota",
    "twice the largest distance on separate seeds, with iota* taken as iota at T1",
    calibrate=max_over(wander, i, during=(T1, followed)),
)


def throughout(name: str, relation: Any, *, until: Any = T2, **options: Any) -> Probe:
    """`relation` at every step of the second stage, as far as runs follow it."""
    window = for_all(relation, during=(T1, until))
    return Probe(name, window, on=label_noise, probability=surely, horizon=followed, **options)


def between(size: Any) -> Any:
    return for_all((margins >= size / 2) & (margins <= 2 * size), i)


def signal_grows(name: str, start: Any, **options: Any) -> Probe:
    """Part (iv), for a second stage that begins at `start`."""
    signal = max_over(gamma + Abs(w0_mu), r)
    promised = exp(eta * mu**2 / (16 * m) * (t - start)) * at(max_over(Abs(gamma + w0_mu), r), start)
    return Probe(
        name,
        for_all(signal >= promised, j, during=(start, start + second_stage)),
        on=label_noise,
        probability=surely,
        horizon=start + 48 * tau,
        lasting=2 * tau,
        **options,
    )


def part_i(lemma: str) -> Check:
    return throughout("i", for_all(wander <= C_iota, i), where=f"{lemma} (i)")


def part_ii(lemma: str) -> Check:
    return throughout("ii", gamma_max <= exact("0.1"), where=f"{lemma} (ii)")


def part_iv(lemma: str) -> Check:
    return signal_grows(
        "iv",
        T1,
        where=f"{lemma} (iv)",
        finding="lem-e.4/iv",
        note=(
            "The same gradients drive signal and noise, so once memorisation is stationary the signal's "
            "first-order growth stops too. Both sides are still close to their values at T1, so the margin "
            "is small; lem-e.4/growth-rate compares the rates. T1 has the constant 4 here, and "
            "lem-e.4/iv-other-t1 tries the other two values that the appendix gives it."
        ),
    )
