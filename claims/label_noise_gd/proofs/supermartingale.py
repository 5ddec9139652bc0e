"""The step of Lemma E.4's proof that (iota - iota*)^2 is a supermartingale, checked three ways."""

from typing import Any

from sympy import Eq, Integer, Rational, Symbol, exp, sqrt, symbols

from theorycheck import ExpectedDrift, Inequality, ObservedDrift, Readings, Scan, at, define, expectation

from .. import symbols as observed
from ..settings import label_noise
from ..stages import T1, c2, followed
from ..stages import noisy_T2 as T2
from ..symbols import margins, p, tau

WHERE = "Appendix E.2, the supermartingale"

# The printed recursion. `a` stands for 2 eta |xi|^2 / (n m).
iota, iota_star, a = symbols("iota iota_star a")
kept = (1 + a / (1 + exp(iota**2))) ** 2 * iota
flipped = (1 - a / (1 + exp(-(iota**2)))) ** 2 * iota

_next = Symbol("next")
drift = expectation((_next - iota_star) ** 2, _next, [(kept, 1 - p), (flipped, p)]) - (iota - iota_star) ** 2
ranges = [iota > 0, a > 0, a < 1, p > 0, p < Rational(1, 2)]

# Where the mean of iota is still, the drift is its variance, whatever iota* is.
_state = {iota: Rational(3, 2), a: Rational(1, 100)}
at_rest = _state | {p: ((kept - iota) / (kept - flipped)).xreplace(_state)}

recursion = Inequality(
    "drift-recursion",
    drift <= 0,
    given=ranges,
    for_some={iota_star: iota_star > 0},
    against=at_rest,
    supports="i",
    finding="drift-exact",
    covers=[31, 36],
    scan=Scan(iota, step="0.01", count=400, at={p: "0.1", a: "0.01", iota_star: "2.197"}),
    where=f"{WHERE}, its conclusion for the printed recursion",
    note=(
        "Where the mean of iota does not move, the drift is the variance of the step, which is positive. "
        "The proof's condition on p leaves such states out, but the recursion settles at one: see "
        "drift-condition. The scan takes iota* = log(9), where the margins settle at p = 0.1."
    ),
)

condition = Inequality(
    "drift-condition",
    p < 1 / (1 + 2 * exp(iota**2)),
    for_some={p: (p > 0) & (p < Rational(1, 2)), iota: Eq(exp(iota**2), (1 - p) / p)},
    supports="i",
    finding="drift-exact",
    covers=[36],
    where=f"{WHERE}, the condition on p",
    note="iota is taken where the printed recursion rests when the step is small.",
)

# iota leaves out the initial weights, so each sample rests at a value of its own: where its margin is c2.
rest = define("rest", at((sqrt(observed.iota) + sqrt(c2) - sqrt(margins)) ** 2, T1))
_along_runs: dict[str, Any] = {
    "on": label_noise,
    "during": (T1, T2),
    "horizon": followed,
    "rest": rest,
    "unit": sqrt(2 / tau),
}

exact_expectation = ExpectedDrift(
    "drift-exact",
    observed.iota,
    changes=[(observed.iota_step_kept, 1 - p), (observed.iota_step_flipped, p)],
    supports="i",
    covers=[31, 36],
    where=WHERE,
    note=(
        "The proof of Lemma E.4 takes (iota - iota_star)^2 to be a supermartingale, and it is not one for "
        "any iota_star. Where iota settles, the proof's condition on p fails, and the square rises on "
        "average by the variance of a step. Further out iota is pulled back, so part (i) may still hold."
    ),
    fix=(
        "Show a negative drift only outside a band around log((1-p)/p), and bound the excursions from that "
        "band."
    ),
    **_along_runs,
)

observed_average = Readings(
    "drift-observed",
    [
        ObservedDrift("centre-at-rest", observed.iota, change=observed.iota_step, centre=rest, **_along_runs),
        ObservedDrift(
            "large-centre", observed.iota, change=observed.iota_step, centre=Integer(10), **_along_runs
        ),
    ],
    supports="i",
    finding="drift-exact",
    covers=[31, 36],
    settled_by="more runs at the deepest point, where a large iota* leaves the drift small beside its noise",
    where=f"{WHERE}, as the average along runs",
    note="The lemma puts iota* where iota stays, and the proof asks for a large one, so both are tried.",
)

STEPS = (recursion, condition, exact_expectation, observed_average)
