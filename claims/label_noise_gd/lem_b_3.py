"""Lemma B.3: at each step, the numbers of kept and of flipped labels are close to their means."""

from dataclasses import replace
from typing import Any

from sympy import Abs, And, Eq, Rational, Symbol, ceiling, log, sqrt, symbols

from theorycheck import (
    Claim,
    Inequality,
    Probe,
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
from .symbols import delta, flip, i, j, n, p, steps, y

T = define("T_star", steps)
radius_1 = sqrt(n / 2 * log(4 * T / delta))
radius_2 = sqrt(n / 2 * log(8 * T / delta))

kept, flipped, of_class = indicator(Eq(flip, 1)), indicator(Eq(flip, -1)), indicator(Eq(y, j))
S_plus, S_minus = define("S_plus", sum_over(kept, i)), define("S_minus", sum_over(flipped, i))
S_plus_j = define("S_plus_j", sum_over(kept * of_class, i))
S_minus_j = define("S_minus_j", sum_over(flipped * of_class, i))

short = replace(sec_5.but({steps: 15}), name="sec-5 for 15 steps")

large_enough = 8 * log(8 * T / delta) / p**2
fewest = define("n_min", ceiling(large_enough))


def _item_2(plus: Any, minus: Any) -> Any:
    return (Abs(plus - (1 - p) * n / 2) <= radius_2) & (Abs(minus - p * n / 2) <= radius_2)


def _either_class(samples: Any, radius: Any) -> Any:
    """Bounds the chance that one of the four counts of item 2 is `radius` or more from its mean."""
    return union_bound(2, strays(samples, (1 - p) / 2, radius) + strays(samples, p / 2, radius))


def _all_steps_within(radius: Any, counts: int) -> Any:
    """A union of Hoeffding's bounds, over `counts` counts at each of T* steps, stays within delta."""
    return T * counts * hoeffding(n, define("tau", radius)) <= delta


plus, minus = symbols("S_plus_j S_minus_j")
printed_tau = sqrt(n / 2 * log(4 / delta))
proper = {"there is a step": T >= 1, "delta is a probability": delta <= 1}
x = Symbol("x")

claim = Claim(
    "lem-b.3",
    "The flips of one step",
    uses=["def-2.1"],
    displays=2,
    note=(
        "The lemma puts 'for all t >= 0' before its probability, so it claims one step at a time. We check "
        "the stronger form that its proof aims at, one event for all t up to T*, which gives that because "
        "all steps have the same law. One event for infinitely many steps is neither claimed nor needed. "
        "A small T* makes the bounds tighter, so runs take 15."
    ),
    statement=[
        Probe(
            "i",
            for_all(
                (Abs(S_plus - n * (1 - p)) <= radius_1) & (Abs(S_minus - n * p) <= radius_1), during=(0, T)
            ),
            on=short,
            probability=1 - delta,
            sweep={delta: DELTAS},
            where="Lemma B.3, item 1",
        ),
        Probe(
            "ii",
            for_all(_item_2(S_plus_j, S_minus_j), j, during=(0, T)),
            on=short,
            probability=1 - delta,
            sweep={delta: DELTAS[:1]},
            where="Lemma B.3, item 2",
            note=(
                "Runs do break this bound now and then, and they resolve only the largest delta. The exact "
                "tails of both-items cover the others."
            ),
        ),
        TailBound(
            "both-items",
            union_bound(T + 1, strays(n, p, radius_1) + _either_class(n, radius_2)) <= delta,
            on=short,
            sweep={delta: DELTAS, p: RATES, steps: [15, 10**12]},
            where="Lemma B.3, both items as one event, by exact tails",
            note="The proof spends delta on each item. The two bounds of item 1 are the same event.",
        ),
        TailBound(
            "intervals",
            union_bound(T + 1, _either_class(fewest, p * fewest / 4)) <= delta,
            on=short,
            sweep={delta: DELTAS, p: RATES},
            where="Lemma B.3, last line, at the least n that it allows",
            note="Each interval reaches p*n/4 to either side of its count's mean.",
        ),
    ],
    steps=[
        mean_counts(where="Proof of Lemma B.3, the expected sizes"),
        TailBound(
            "hoeffding",
            strays(n, p, printed_tau) <= hoeffding(n, printed_tau),
            on=short,
            sweep={delta: DELTAS, p: RATES},
            covers=[1],
            supports="i",
            where="Proof of Lemma B.3, Hoeffding's inequality, at the tau that the proof sets",
            note="The two events of this line are the same.",
        ),
        Inequality(
            "hoeffding-exponent",
            x * log(x / p) + (1 - x) * log((1 - x) / (1 - p)) >= 2 * (x - p) ** 2,
            given={"x is a share": (x > 0) & (x < 1), "flips are random": (p > 0) & (p < 1)},
            covers=[1],
            supports="i",
            where="B.3 and B.4, the exponent of Hoeffding's inequality, for every tau",
            note="The left side is the exponent, per draw, of Chernoff's bound for a share x of flips.",
        ),
        Inequality(
            "union-bound",
            _all_steps_within(printed_tau, 2),
            given={**proper, "there are many steps": T >= 100, "delta is small": delta <= Rational(1, 10)},
            covers=[2],
            supports="i",
            where="Proof of Lemma B.3, the union bound over the steps",
            typo=True,
            note=(
                "The tau that the proofs of Lemmas B.3 and B.4 set is too small for their union bounds: its "
                "logarithm lacks T_star in one and n in the other. The displayed bounds have the right tau."
            ),
            repair=Inequality(
                "union-bound-as-displayed",
                _all_steps_within(radius_1, 2),
                given=proper,
                where="Proof of Lemma B.3, with the tau of the displayed bound",
            ),
        ),
        Inequality(
            "same-argument",
            _all_steps_within(radius_2, 4),
            given=proper,
            supports="ii",
            where="Proof of Lemma B.3, the same argument for the four counts of item 2",
        ),
        Inequality(
            "intervals-follow",
            And(
                plus >= (2 - 3 * p) * n / 4,
                plus <= (2 - p) * n / 4,
                minus >= p * n / 4,
                minus <= 3 * p * n / 4,
            ),
            given={"item 2": _item_2(plus, minus), "n is large": n >= large_enough},
            supports="intervals",
            where="Proof of Lemma B.3, from item 2 to the intervals",
        ),
    ],
)
