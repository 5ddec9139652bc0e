"""Theorem 3.3: label noise GD generalises, although its training loss stays of constant order."""

from dataclasses import replace
from typing import Any

from sympy import Rational, exp, log, sqrt

from theorycheck import (
    Assumption,
    Asymptotic,
    Claim,
    Constant,
    Family,
    Limit,
    O,
    Probe,
    Scaling,
    Theta,
    define,
    exists,
)

from .assumption import assumption_3_1
from .ladders import in_eta
from .proofs.thm_3_3 import MISPRINTS, STEPS, UNCHECKED
from .second_order import rate, settled
from .settings import label_noise, sec_5
from .stages import noisy_T as T
from .symbols import SNR, d, eta, m, mu, n, p, sigma_0, sigma_p, steps, tau, test_error, train_loss

likely = 1 - d ** Rational(-1, 4)


def _small(constant: Any) -> Any:
    return 2 * exp(-constant * d / n**2)


vanishing_C = define("C", 1 / sqrt(d))
"""The theorem has some constant C. This is below any as d grows, so a failure with it covers them all."""


def _in_time(name: str, on: Family, start: Any = T / 1000, **options: Any) -> Limit:
    """A time of order T is no earlier than `start`. The first steps are costly for a wide network."""
    return Limit(
        name,
        exists(test_error <= _small(vanishing_C), during=(start, T)),
        on=on,
        probability=likely,
        of_order=T,
        shows={"test error at the stated time": test_error.at(T), "training loss": train_loss.at(T)},
        **options,
    )


# The smallest p and the largest C of item 5 that can be afforded: both need m*n of 500,000 or more.
small_p = replace(label_noise.but({p: "1/48"}), name="label-noise with p = 1/48", needs="full")
large_C = replace(
    label_noise.but({p: "0.14"}),
    name="label-noise with C = 7",
    needs="full",
    given={**label_noise.given, "item 5 with C = 7": p > 7 * log(d) / sqrt(m * n)},
)

tiny = replace(
    sec_5.but({n: 8, m: 8, d: 256, mu: 2, sigma_p: 1, sigma_0: "1/160", eta: "1/256", p: "0.2"}),
    name="n = m = 8",
    about="So small that real runs reach both times, at the largest eta of the assumption.",
)
first_items = Assumption(
    "items-1-to-3",
    [item for item in assumption_3_1.items if item.id in ("dimension", "snr", "width", "samples", "eta")],
)
later = define("T_corrected", T * tau / (p * (1 - p)))
C = Constant("C", "the theorem says only that there is one", value=1)

corrected_time = Probe(
    "time-corrected",
    test_error.at(later) <= _small(C),
    on=tiny,
    probability=likely,
    horizon=later,
    shows={"test error at the corrected time": test_error.at(later), "training loss": train_loss.at(later)},
    assumes=first_items,
    weaker=True,
    where="Theorem 3.3 for a small network, at a time n*m/(p*(1-p)*eta*sigma_p^2*d) times as long",
    note=(
        "The factor is ours, from the rate of Lemma 4.5 (iv) as corrected. No run reaches that time inside "
        "the whole assumption, so these meet only its first three items."
    ),
)

claim = Claim(
    "thm-3.3",
    "Label noise GD generalises",
    assumes=assumption_3_1,
    uses=["lem-4.5", "lem-b.1", "eq-3"],
    note=(
        "The assumption has no lower bound on eta, and the theorem's time is a multiple of 1/eta, so it is "
        "judged as eta falls to 0. The authors have two good replies. First, their tildes may hide "
        "log(1/eta), so that eta cannot fall with all else held. The verdict is for the reading in which "
        "they do not; under the other it is an estimate, with which real runs at the largest eta agree. "
        "Second, item 5 may need a large C. The flow is followed for C up to 7 and for p down to 1/48, under "
        "the full profile. Beyond those, the proof's condition on p still fails, as it does for every p. An "
        "informal argument, in error-floor, also points against the exponent d/n^2."
    ),
    statement=[
        _in_time(
            "time",
            label_noise,
            0,
            where="Theorem 3.3, its time",
            note=(
                "It claims a vanishing test error, but that stays at chance as eta falls, which Assumption "
                "3.1 allows if its tildes hide no log(1/eta). Otherwise we have only an estimate, which "
                "agrees. Signal and noise share gradients, so both stall."
            ),
            fix=(
                "It generalises later: one small network outside Assumption 3.1 needs about "
                "n*m/(p*eta*sigma_p^2*d) times as long."
            ),
            repair=corrected_time,
        ),
        _in_time("time-small-p", small_p, finding="time", where="Theorem 3.3, its time, at p = 1/48"),
        _in_time(
            "time-large-c", large_C, finding="time", where="Theorem 3.3, its time, with C = 7 in item 5"
        ),
        Scaling(
            "time-at-the-largest-eta",
            log(1 / SNR) / rate,
            O(T),
            on=label_noise,
            ladders=[in_eta],
            horizon=settled[1],
            seeds_factor=0.25,
            extrapolates=(
                "the signal must grow by a factor 1/SNR to match the noise on a test point, and we assume "
                "that it keeps the rate measured once memorisation is stationary"
            ),
            where="Theorem 3.3, its time, estimated from real runs at the largest eta",
            settled_by="runs of over 1e10 steps",
        ),
        Probe(
            "time-on-runs",
            (test_error.at(T) <= _small(1)) | (test_error.at(10 * T) <= _small(1)),
            on=tiny,
            probability=likely,
            horizon=10 * T,
            shows={"test error at 10 times the stated time": test_error.at(10 * T)},
            where="Theorem 3.3, its time, on real runs at the largest eta, with 1 for its constant",
        ),
        Limit(
            "train-loss",
            (train_loss.at(T) >= p / 2) & (train_loss.at(T) <= 2 * p),
            on=label_noise,
            probability=likely,
            of_order=T,
            shows={"training loss over -log(1-p)": train_loss.at(T) / -log(1 - p)},
            where="Theorem 3.3, the training loss, for a fixed p",
            note="For a fixed p, any bounds in p alone are of constant order. Ours are p/2 and 2*p.",
        ),
        Asymptotic(
            "train-loss-in-p",
            Theta(1).contains(-log(1 - p)),
            given=assumption_3_1.as_orders("p-lower", "p-upper"),
            where="Theorem 3.3, the training loss",
            note=(
                "The training loss is said to be Theta(1), but it settles at -log(1-p), and item 5 of "
                "Assumption 3.1 lets p fall to 0 as the network grows."
            ),
            fix="State the loss as Theta(p), or fix p.",
            repair=Asymptotic(
                "train-loss-of-order-p",
                Theta(p).contains(-log(1 - p)),
                given=assumption_3_1.as_orders("p-upper"),
                where="Theorem 3.3, with Theta(p) for the training loss",
            ),
        ),
        Probe(
            "section-5",
            test_error.at(steps) <= _small(C),
            on=sec_5,
            probability=likely,
            shows={"test error": test_error.at(steps), "training loss": train_loss.at(steps)},
            where="Theorem 3.3, at the setting and the last step of Section 5",
        ),
    ],
    steps=STEPS,
    displays=30,
    unchecked=UNCHECKED,
    misprints=MISPRINTS,
)
