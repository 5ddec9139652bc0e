"""Descents whose flows have closed forms, so that every right answer is known."""

import numpy as np

from tests.toys import judge
from theorycheck import Assumption, Flow, Item, Limit, Motion, Observable, Parameter, Setting

eta, steps = Parameter("eta"), Parameter("steps", whole=True)
x = Observable("x")
small_steps = Assumption("asm", [Item("step", eta <= 1)])


def descent(eta, steps):
    """On x^2 / 2, from 1. Its flow is exp(-s)."""
    return {"x": (1 - eta) ** np.arange(steps + 1)}


def noisy_descent(eta, steps, seed):
    """On (x - 1)^2 / 2, from 0. Its flow is 1 - exp(-s), about which it scatters by sqrt(eta / 2)."""
    from scipy.signal import lfilter

    pulls = 1 + np.random.default_rng(seed).standard_normal(steps)
    return {"x": np.concatenate([[0], lfilter([eta], [1, eta - 1], pulls)])}


def moving(start, velocity, rest=None):
    return lambda: Motion(start, velocity, lambda state: {"x": np.ravel(state)[0]}, rest)


decay, rise = moving(1.0, lambda state: -state), moving(0.0, lambda state: 1 - state)


def on(trainer=descent, function=decay, *, unit=1 / eta, rate=1, size="0.1"):
    return Setting(
        "toy", trainer, {eta: size, steps: 10}, flow=Flow(function, falls=eta, unit=unit, rate=rate)
    )


def judged(relation, setting=None, assumes=small_steps, **options):
    return judge(Limit("it", relation, on=setting or on(), **options), assumes, profile="quick")
