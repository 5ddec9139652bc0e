"""Lemma B.4: over time, each sample's label is flipped about as often as p says."""

from dataclasses import replace
from typing import Any

from sympy import Abs, And, Eq, Rational, ceiling, log, sqrt, symbols

from theorycheck import (
    Claim,
    Inequality,
    Misprint,
    Probe,
    Readings,
    TailBound,
    define,
    for_all,
    indicator,
    sum_over,
    union_bound,
)

from .concentration import RATES, hoeffding, mean_counts, strays
from .settings import sec_5
from .stages import DELTAS
from .symbols import d, delta, flip, i, m, n, p, steps

small = replace(sec_5.but({n: 16, m: 1, d: 281, p: "0.2"}), name="n = 16, p = 0.2")
"""The flips depend on n and p alone."""

long_enough = 2 * log(4 * n / delta) / p**2
earliest = define("t_min", ceiling(long_enough))


def _radius(time: Any) -> Any:
    return sqrt(time / 2 * log(4 * n / delta))


def _counts(first: int, last: Any) -> tuple[Any, Any]:
    """How often a label is kept, and flipped, at the steps from `first` to `last`."""
    return (
        define("S_plus", sum_over(indicator(Eq(flip, 1)), during=(first, last))),
        define("S_minus", sum_over(indicator(Eq(flip, -1)), during=(first, last))),
    )


def _item_1(plus: Any, minus: Any, time: Any) -> Any:
    return (Abs(plus - (1 - p) * time) <= _radius(time)) & (Abs(minus - p * time) <= _radius(time))


def _item_2(plus: Any, minus: Any, time: Any) -> Any:
    return And(
        plus >= (2 - 3 * p) * time / 2,
        plus <= (2 - p) * time / 2,
        minus >= p * time / 2,
        minus <= 3 * p * time / 2,
    )


def _item_1_on_runs(name: str, *, first: int) -> Probe:
    return Probe(
        name,
        for_all(_item_1(*_counts(first, steps), steps), i),
        on=small,
        probability=1 - delta,
        sweep={delta: DELTAS, steps: [1, 10, 400]},
    )


def _all_samples_within(radius: Any) -> Any:
    """A union of Hoeffding's bounds, over two counts for each of n samples, stays within delta."""
    return n * 2 * hoeffding(steps, define("tau", radius)) <= delta


plus, minus = symbols("S_plus S_minus")
printed_tau = sqrt(steps / 2 * log(4 / delta))
proper = {"t is positive": steps > 0, "delta is a probability": delta <= 1}

claim = Claim(
    "lem-b.4",
    "The flips of one sample",
    cites=["lem-b.3"],
    displays=2,
    note=(
        "Algorithm 1 starts at step 0, so there are t + 1 steps s <= t. The proof counts t of them, and so "
        "do we, apart from one reading of item 1. The probability is for one t, which our formulas call "
        "steps, and for all samples at once. The lemma does not give one event for every t."
    ),
    statement=[
        Readings(
            "i",
            [_item_1_on_runs("t-steps", first=1), _item_1_on_runs("steps-0-to-t", first=0)],
            where="Lemma B.4, item 1",
            note="A step more can add 1 to a count, which matters only for a very small t.",
        ),
        Probe(
            "ii",
            for_all(_item_2(*_counts(1, earliest), earliest), i),
            on=small,
            probability=1 - delta,
            horizon=earliest,
            sweep={delta: DELTAS},
            where="Lemma B.4, item 2, at the least t that it allows",
        ),
        TailBound(
            "both-items",
            union_bound(n, strays(earliest, p, _radius(earliest))) <= delta,
            on=small,
            sweep={delta: DELTAS, p: RATES},
            where="Lemma B.4, at the least t that item 2 allows, by exact tails",
            note="The two bounds of item 1 are the same event, and item 2 follows from it.",
        ),
    ],
    steps=[
        mean_counts(where="Proof of Lemma B.4, the expected sizes, over t steps"),
        TailBound(
            "hoeffding",
            strays(steps, p, printed_tau) <= hoeffding(steps, printed_tau),
            on=small,
            sweep={delta: DELTAS, p: RATES, steps: [10, 400]},
            covers=[1],
            supports="i",
            where="Proof of Lemma B.4, Hoeffding's inequality, at the tau that the proof sets",
            note="lem-b.3/hoeffding-exponent covers every tau.",
        ),
        Inequality(
            "union-bound",
            _all_samples_within(printed_tau),
            given={**proper, "there are many samples": n >= 100, "delta is small": delta <= Rational(1, 10)},
            covers=[2],
            supports="i",
            finding="lem-b.3/union-bound",
            where="Proof of Lemma B.4, the union bound over the samples",
            typo=True,
            note=(
                "The tau that the proof of Lemma B.4 sets lacks n in its logarithm, so it serves one sample "
                "only."
            ),
            repair=Inequality(
                "union-bound-as-displayed",
                _all_samples_within(_radius(steps)),
                given=proper,
                where="Proof of Lemma B.4, with the tau of the displayed bound",
            ),
        ),
        Inequality(
            "intervals-follow",
            _item_2(plus, minus, steps),
            given={"item 1": _item_1(plus, minus, steps), "t is large": steps >= long_enough},
            supports="ii",
            where="Proof of Lemma B.4, from item 1 to the intervals",
            note="The proof also supposes p <= 1/2, which this step does not need.",
        ),
    ],
    misprints=[
        Misprint(
            "Lemma B.4", "Training starts at step 0, so there are t + 1 steps s <= t, and the lemma counts t."
        ),
    ],
)
