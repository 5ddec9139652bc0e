"""Lemma E.1: with label noise, the signal grows at least exponentially in the first stage."""

from dataclasses import replace
from typing import Any

from sympy import Abs, exp

from theorycheck import Claim, Family, Misprint, Probe, for_all, max_over, t

from .assumption import assumption_3_1
from .least_slope import C_0
from .proofs.lem_e_1 import STEPS
from .settings import label_noise
from .stages import short_T1, surely
from .symbols import eta, gamma, j, m, mu, n, r, w0_mu

EARLY = 32

many_samples = replace(
    label_noise, name="label-noise, with n >= 128", given={**label_noise.given, "many samples": n >= 128}
)


def _grows(name: str, start: Any, end: Any, on: Family, **options: Any) -> Probe:
    promised = exp(C_0 * eta * mu**2 / (8 * m) * t) * max_over(Abs(w0_mu), r)
    bound = for_all(max_over(gamma + Abs(w0_mu), r) >= promised, j, during=(start, end))
    return Probe(name, bound, on=on, probability=surely, horizon=end, **options)


claim = Claim(
    "lem-e.1",
    "Label noise GD, lower bound on the signal",
    assumes=assumption_3_1,
    uses=["eq-3", "lem-b.2/largest-signal", "lem-b.3/ii", "lem-c.1/signal"],
    displays=19,
    note=(
        "We let the maximum on the left bind r in both terms, as the proof does. If it binds gamma alone, "
        "the bound follows for the best r, and is false at t = 0 for the others. The lemma states no "
        "probability, and takes that of Lemma 4.4."
    ),
    statement=[
        _grows(
            "growth-early",
            0,
            EARLY,
            many_samples,
            where="Lemma E.1, the first steps",
            note=(
                "The proof needs kept labels to outnumber flipped ones in each class at each step, and so "
                "asks for a large n. Later the steps average out, and a small n will do."
            ),
        ),
        _grows("growth", EARLY, short_T1, label_noise, where="Lemma E.1, the rest of the first stage"),
    ],
    steps=STEPS,
    misprints=[
        Misprint(
            "Proof of Lemma E.1, last line",
            "It bounds the largest gamma + j*<w0, mu>, where the lemma has |<w0, mu>|. The lemma needs one "
            "more line, from the bound on a single step.",
        ),
    ],
)
