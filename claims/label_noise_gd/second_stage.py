"""The parts that Lemma 4.5 and its restatement, Lemma E.4, print alike."""

from typing import Any

from sympy import Abs, exp

from theorycheck import Check, Constant, Probe, Readings, at, exact, for_all, max_over, t
from theorycheck_claims.label_noise_gd.settings import label_noise
from theorycheck_claims.label_noise_gd.stages import followed, second_stage, short_T1, surely
from theorycheck_claims.label_noise_gd.stages import noisy_T1 as T1
from theorycheck_claims.label_noise_gd.stages import noisy_T2 as T2
from theorycheck_claims.label_noise_gd.symbols import (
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


def _signal_grows(name: str, start: Any) -> Probe:
    signal = max_over(gamma + Abs(w0_mu), r)
    promised = exp(eta * mu**2 / (16 * m) * (t - start)) * at(max_over(Abs(gamma + w0_mu), r), start)
    return Probe(
        name,
        for_all(signal >= promised, j, during=(start, start + second_stage)),
        on=label_noise,
        probability=surely,
        horizon=T1 + 40 * tau,
        lasting=4 * tau,
    )


def part_i(lemma: str) -> Check:
    return throughout("i", for_all(wander <= C_iota, i), where=f"{lemma} (i)")


def part_ii(lemma: str) -> Check:
    return throughout("ii", gamma_max <= exact("0.1"), where=f"{lemma} (ii)")


def part_iv(lemma: str) -> Check:
    return Readings(
        "iv",
        [_signal_grows("proof-t1", T1), _signal_grows("short-t1", short_T1)],
        where=f"{lemma} (iv)",
        finding="lem-e.4/iv",
        note=(
            "T1 is read both as the proof of Lemma 4.4 sets it and with the constant 1 of Lemmas E.1 and "
            "E.3. The same gradients drive signal and noise, so once memorisation is stationary the "
            "signal's first-order growth stops too. lem-e.4/growth-rate measures the rate."
        ),
    )
