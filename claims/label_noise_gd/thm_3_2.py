"""Theorem 3.2: plain GD fits the training set and still fails on new data."""

from sympy import Rational

from theorycheck import Claim, Limit, O, Probe, Scaling, exact, first

from .assumption import assumption_3_1
from .ladders import FITTING_TIME
from .proofs.thm_3_2 import MISPRINTS, STEPS, UNCHECKED
from .settings import plain_gd, sec_5
from .stages import TARGETS
from .stages import plain_T as T
from .symbols import d, eps, p, test_error, train_loss

likely = 1 - d ** Rational(-1, 4)
fitted = first(train_loss <= eps)
large_error = test_error.at(fitted) >= exact("0.24")

time_to_fit = Scaling(
    "time",
    fitted,
    O(T),
    on=plain_gd.but({eps: "0.05"}),
    ladders=FITTING_TIME,
    horizon=T,
    where="Theorem 3.2, first part",
)

error_at_the_fit = Probe(
    "test-error",
    large_error,
    on=plain_gd,
    probability=likely,
    horizon=T,
    sweep={eps: TARGETS},
    shows={"test error": test_error.at(fitted)},
    where="Theorem 3.2, both parts at the first step with loss <= eps",
)

claim = Claim(
    "thm-3.2",
    "Plain GD fits the training set and fails to generalise",
    assumes=assumption_3_1,
    uses=["lem-4.3/loss", "lem-4.3/gamma", "lem-d.6", "lem-b.2/signal", "eq-3"],
    statement=[
        time_to_fit,
        error_at_the_fit,
        Limit(
            "at-printed-time",
            (train_loss.at(T) <= eps) & (test_error.at(T) >= exact("0.24")),
            on=plain_gd,
            probability=likely,
            of_order=T,
            sweep={eps: TARGETS},
            shows={"test error": test_error.at(T), "training loss": train_loss.at(T)},
            where="Theorem 3.2, both parts at the printed time",
        ),
        Probe(
            "section-5",
            large_error,
            on=sec_5.but({p: 0, eps: "0.01"}),
            probability=likely,
            shows={"test error": test_error.at(fitted)},
            where="Theorem 3.2, at the setting of Section 5",
        ),
    ],
    steps=STEPS,
    displays=16,
    unchecked=UNCHECKED,
    misprints=MISPRINTS,
)
