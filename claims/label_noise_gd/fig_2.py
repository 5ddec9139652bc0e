"""Figure 2: at Section 5, plain GD memorises the noise, and label noise goes on to learn the signal."""

import itertools
import math
from dataclasses import replace
from typing import Any

from sympy import Abs, Min, log

from theorycheck import Claim, Level, Misprint, Observable, at, mean_over, min_over

from .experiments.figures import (
    LARGE_START,
    ONE_POINT,
    STARTS,
    accuracy,
    comparison,
    memorisation,
    more_accurate,
    ratio,
    signal,
)
from .settings import sec_5
from .symbols import i, p, rho_bar_max, sigma_0, steps, test_error, train_loss

noisy_loss = Observable("noisy_loss", about="the loss on the flipped labels", within=(0, math.inf))

experiment = comparison(sec_5, seeds=6, left_out={sigma_0: (*STARTS, LARGE_START)})
plain = replace(sec_5.but({p: 0}), name="sec-5 with p = 0")

NEAR_ZERO = "0.01"
STEADY = ("0.8", "1.25")

second_stage = (steps / 4, steps)
"""T1 is under a quarter of the run at each of our starts."""

LOSSES = {"loss on the clean labels": train_loss, "loss on the flipped labels": noisy_loss}
settled = {name: mean_over(loss, during=second_stage) for name, loss in LOSSES.items()}
entropy = -p * log(p) - (1 - p) * log(1 - p)

MEMORISATIONS = {"largest": memorisation, "mean over samples": mean_over(rho_bar_max, i)}
quarters = [at(accuracy, k * steps / 4) for k in (1, 2, 3, 4)]


def _growth(quantity: Any) -> Any:
    return at(quantity, second_stage[1]) / at(quantity, second_stage[0])


def _level(name: str, outcomes: dict[str, Any], **options: Any) -> Level:
    usual: dict[str, Any] = {
        "on": sec_5,
        "left_out": experiment.left_out,
        "where": "Figure 2, Section 5",
        "needs": "standard",
    }
    return Level(name, outcomes, seeds=experiment.seeds, **usual | options)


AGGREGATE = ["how the coefficients are reduced to one number"]

claim = Claim(
    "fig-2",
    "Signal, memorisation, loss and accuracy at Section 5",
    cites=["thm-3.2", "thm-3.3"],
    note="Section 5 is outside Assumption 3.1, so this is no evidence for or against the theorems.",
    statement=[
        _level("gd-fits", {"training loss": train_loss.at(steps)}, on=plain, below=NEAR_ZERO),
        _level(
            "gd-memorises", {"memorisation / signal": at(ratio, steps)}, on=plain, above=2, untried=AGGREGATE
        ),
        _level("gd-test-error", {"test error": test_error.at(steps)}, on=plain, above="0.24"),
        _level(
            "loss-stays-up",
            {name: min_over(loss, during=second_stage) for name, loss in LOSSES.items()},
            above=NEAR_ZERO,
        ),
        _level(
            "loss-level",
            settled,
            above="0.4",
            below="0.6",
            untried=["the size of a large start"],
            settled_by="the authors' sigma_0, and the figure itself",
            note=(
                "The text has the loss under label noise oscillate around 0.5, and does not say on which "
                "labels. The band of 0.4 to 0.6 is ours, and one twice as wide would hold the entropy of a "
                "flip, 0.325. The figure itself was not available to us, so this judges the sentence alone. "
                "At p = 0.2 that entropy is 0.500, so the sentence would fit a run with that p, where the "
                "text gives 0.1. A start far larger than ours could also lift the flipped loss, at the cost "
                "of the accuracy that the text reports."
            ),
            repair=_level(
                "loss-level-entropy",
                {"distance from the entropy": Abs(settled["loss on the flipped labels"] - entropy)},
                below="0.1",
                note=(
                    "Margins that settle at log((1-p)/p) put the loss on the flipped labels at the entropy "
                    "of a flip, which is 0.325. The argument needs only that the loss stays away from 0."
                ),
            ),
        ),
        _level(
            "memorisation-constant",
            {f"last / first memorisation, {name}": _growth(each) for name, each in MEMORISATIONS.items()},
            above=STEADY[0],
            below=STEADY[1],
            untried=AGGREGATE,
        ),
        _level(
            "signal-grows",
            {"last / first signal": _growth(signal)},
            above=STEADY[1],
            untried=AGGREGATE,
            note="The text calls the growth rapid, with no rate. lem-e.4/growth-rate checks the proof's.",
        ),
        _level("accuracy-improves", {"gain in accuracy": quarters[-1] - quarters[0]}, above=ONE_POINT),
        _level(
            "accuracy-steady",
            {"least gain over a quarter of the run": Min(*(b - a for a, b in itertools.pairwise(quarters)))},
            above=f"-{ONE_POINT}",
        ),
        more_accurate(experiment, where="Figure 2, Section 5", needs="standard"),
    ],
    misprints=[
        Misprint(
            "Section 5", "The setup does not give sigma_0, on which the benefit of label noise depends."
        ),
    ],
)

CHOICES = {
    "the words of Figure 2": (
        f"Means over {experiment.seeds} seeds. A loss near zero is under {NEAR_ZERO}, and one around 0.5 has "
        "a mean within 0.1 of it. Memorisation far above the signal is over twice it. Poor is a test error "
        "over 0.24, as in Theorem 3.2. The second stage is the last three quarters of the run. Over it, a "
        f"constant changes by a factor between {STEADY[0]} and {STEADY[1]}, and what grows changes by more. "
        "A steady improvement gains a point of accuracy, and loses under a point in any quarter."
    ),
}
