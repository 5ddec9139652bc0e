"""A trainer whose observables are known functions, so that every right answer is known too."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from theorycheck import (
    Assumption,
    Axis,
    Claim,
    Family,
    Item,
    Observable,
    Options,
    Parameter,
    Setting,
    Suite,
    audit,
)
from theorycheck.runs.following.record import record
from theorycheck.runs.request import Measurement
from theorycheck.runs.trainer import Diverged

n = Parameter("n", whole=True)
steps = Parameter("steps", whole=True)
i = Axis("i")
x = Observable("x")
v = Observable("v", [i])
base = Observable("base", [i], fixed=True)

large_n = Assumption("asm", [Item("size", n >= 4, hidden=True)], cheapest=[n])


@dataclass(frozen=True)
class _Stretch:
    start: int
    stop: int
    read: Callable

    def series(self, name):
        return np.array([self.read(name, t) for t in range(self.start, self.stop)], dtype=float)

    def at(self, name, t):
        return np.array(self.read(name, t), dtype=float)


@dataclass(frozen=True)
class Toy:
    """`observe(t=, n=, seed=)` gives every observable by name."""

    observe: Callable
    stretch: int = 7
    diverges_at: int | None = None
    parameters = ("n",)

    def validate(self, values):
        pass

    def memory(self, values):
        return 1

    def step_cost(self, values):
        return 1.0

    def run(self, values, seed, series):
        def read(name, t):
            return self.observe(t=t, n=float(values["n"]), seed=seed)[name]

        for start in range(0, 10**9, self.stretch):
            stop = start + self.stretch
            if self.diverges_at is not None and stop > self.diverges_at:
                if start < self.diverges_at:
                    yield _Stretch(start, self.diverges_at, read)
                raise Diverged(self.diverges_at)
            yield _Stretch(start, stop, read)


def setting(observe, size=8, **options):
    return Setting("toy", Toy(observe, **options), {n: size, steps: 20})


def family(observe):
    """n is 4, 8 and 16 at depths 1, 2 and 4."""
    return Family("toy", Toy(observe), {steps: 20}, inside=large_n)


def measure(formula, observe, horizon=50, lasting=None, **options):
    (result,) = record(setting(observe, **options).run(0), [Measurement(formula, horizon, lasting)])
    return result


def uniform(*keys):
    """One number in [0, 1) for each tuple of keys."""
    return np.random.default_rng([int(key) for key in keys]).random()


def suite_of(*claims, **options):
    return Suite("toy", "A toy paper", claims=claims, parameters=[n, steps], **options)


def report_on(*claims, ids=(), **options):
    return audit(suite_of(*claims), ids, Options(**{"profile": "quick", "jobs": 1, **options}))


def judge(check, assumes=None, **options):
    """The result of one check, taken out of its claim."""
    check = replace(check, supports=None, finding=None, repair=())
    return report_on(Claim("thm", "A toy", assumes=assumes, statement=[check]), **options).claims[0].checks[0]
