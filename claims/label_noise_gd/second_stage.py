"""The parts that Lemma 4.5 and its restatement, Lemma E.4, print alike."""

from typing import Any

from sympy import Abs, exp, log, sqrt

from theorycheck import (
    Check,
    Constant,
    Inequality,
    Limit,
    Probe,
    Scaling,
    Theta,
    at,
    define,
    exact,
    for_all,
    max_over,
    min_over,
    t,
)

from .ladders import in_eta
from .second_order import measured_rate, second_order_rate
from .settings import label_noise
from .stages import T1, followed, second_stage, surely
from .stages import noisy_T2 as T2
from .symbols import d, eta, gamma, gamma_max, i, iota, j, m, margins, mu, r, sigma_0, tau, w0_mu

SIGN_NOTE = "The paper writes f_i and takes y_i = 1 in the proof, so we read f_i as the margin y_i*f_i."

# Lemma B.2 puts the largest initial signal between these two.
least_start, largest_start = sigma_0 * mu / 2, sqrt(2 * log(8 * m * d)) * sigma_0 * mu

C_iota = Constant("C_iota", "the lemma says only that there is one; iota* is taken as iota at T1", value=1)


def throughout(name: str, relation: Any, **options: Any) -> Limit:
    """`relation` in the whole second stage. T2 is over 1e10 steps, so it is reached on the flow."""
    return Limit(name, for_all(relation, during=(T1, T2)), on=label_noise, probability=surely, **options)


def at_the_start(name: str, relation: Any, where: str, **options: Any) -> Probe:
    """`relation` in the second stage, as far as real runs follow it."""
    window, where = for_all(relation, during=(T1, followed)), f"{where}, at the start of the stage"
    return Probe(name, window, on=label_noise, probability=surely, horizon=followed, where=where, **options)


def both_ways(name: str, relation: Any, where: str, **options: Any) -> list[Check]:
    """The flow has no flips, so real runs are held to `relation` too."""
    on_runs = at_the_start(f"{name}-on-runs", relation, where, **options)
    return [throughout(name, relation, where=where, **options), on_runs]


def between(size: Any) -> Any:
    return for_all((margins >= size / 2) & (margins <= 2 * size), i)


signal = max_over(gamma + Abs(w0_mu), r)
late_rate = define(
    "rate", log(at(signal, followed) / at(signal, T1 + 2 * tau)) / (2 * tau) / (eta * mu**2 / m)
)
"""Its growth once memorisation has nearly settled, in the units in which the lemma has 1/16."""


def _promised(start: Any, time: Any) -> Any:
    return exp(eta * mu**2 / (16 * m) * (time - start)) * at(max_over(Abs(gamma + w0_mu), r), start)


def signal_grows(name: str, start: Any, **options: Any) -> Probe:
    """Part (iv), for a second stage that begins at `start`."""
    return Probe(
        name,
        for_all(signal >= _promised(start, t), j, during=(start, start + second_stage)),
        on=label_noise,
        probability=surely,
        horizon=start + 48 * tau,
        lasting=2 * tau,
        **options,
    )


def part_i(lemma: str) -> list[Check]:
    return both_ways("i", for_all(Abs(iota - iota.at(T1)) <= C_iota, i), f"{lemma} (i)")


def part_ii(lemma: str) -> list[Check]:
    return both_ways("ii", gamma_max <= exact("0.1"), f"{lemma} (ii)")


def part_iv_at_the_end(lemma: str) -> Check:
    return Limit(
        "iv-at-t2",
        for_all(at(signal, T2) >= _promised(T1, T2), j),
        on=label_noise,
        probability=surely,
        shows={"the signal at T2 over the signal at T1": max_over(at(signal, T2) / at(signal, T1), j)},
        finding="lem-4.5/iv",
        where=f"{lemma} (iv), at T2",
    )


def _at_the_second_order(lemma: str) -> list[Check]:
    """The rate that the signal does have, and whether the lemma could be used with it."""
    where = f"{lemma} (iv), at the second-order rate"
    reached = define("log_signal", second_order_rate * second_stage + log(2 * largest_start))
    return [
        Scaling(
            "iv-second-order",
            measured_rate,
            Theta(second_order_rate),
            on=label_noise,
            ladders=[in_eta],
            horizon=followed,
            seeds_factor=0.25,
            where=where,
            note=(
                "The rate is ours. We subtract from the signal's growth the part that comes with a change in "
                "memorisation, which is much the larger on a short run. By Eq (4) and (5) what is left is of "
                "second order on any run, so runs test only its size. It is the lasting rate as long as "
                "memorisation stays bounded, as part (i) claims."
            ),
        ),
        Probe(
            "iv-second-order-size",
            (measured_rate >= second_order_rate / 2) & (measured_rate <= 2 * second_order_rate),
            on=label_noise,
            probability=surely,
            horizon=followed + 1,
            shows={"measured over predicted": measured_rate / second_order_rate},
            where=f"{where}, to a factor of 2 at each depth",
        ),
        Inequality(
            "iv-second-order-by-t2",
            reached >= log(exact("0.01")),
            on=label_noise,
            where=f"{where}, against the 0.01 that the proof needs by T2, in logarithms",
            note=(
                "The signal at T1 is taken at its upper bound from Appendix E.1 and Lemma B.2. At this rate "
                "the second stage would have to be longer by a factor of order n*m/(eta*sigma_p^2*d)."
            ),
        ),
    ]


def part_iv(lemma: str) -> Check:
    return signal_grows(
        "iv",
        T1,
        shows={"the signal's rate over the stated one": 16 * min_over(late_rate, j)},
        where=f"{lemma} (iv)",
        finding="lem-4.5/iv",
        repair=_at_the_second_order(lemma),
        note=(
            "The signal is said to keep growing at the rate eta*mu^2/(16*m), but grows far more slowly. The "
            "proof needs 3*p/2 <= 1/(2*(1 + exp(c2))). But c2 bounds the margins, which settle at "
            "log((1-p)/p), so that forces 3*p <= p, whatever p is."
        ),
        fix="The lasting rate is of second order: p*(1-p)*eta^2*mu^2*sigma_p^2*d/(n*m^2).",
    )
