"""Proof of Lemma E.4: the exponential growth of the signal, part (iv)."""

from typing import Any

from sympy import Abs, Eq, Max, Rational, exp, symbols

from theorycheck import (
    Asymptotic,
    Identity,
    Inequality,
    Omega,
    Probe,
    define,
    for_all,
    max_over,
    min_over,
)

from ..assumption import assumption_3_1
from ..second_stage import late_rate
from ..settings import label_noise
from ..stages import T1, followed, surely
from ..symbols import eta, i, j, m, margins, mu, n, p

c2, w_mu, kappa = symbols("c2 w_mu kappa")
kept_slope, flipped_slope = 1 / (1 + exp(c2)), 1 / (1 + exp(-c2))
ALONG_MU = {"the neuron points along mu": w_mu >= 0}

# Three samples: one kept and one flipped with y = 1, and one with y = -1.
l_kept, l_flipped, l_other, flip_other = symbols("l_kept l_flipped l_other flip_other")
_samples = [(l_kept, 1, 1), (l_flipped, 1, -1), (l_other, -1, flip_other)]
eq_4 = -eta / (n * m) * sum(slope * 2 * Max(0, y * w_mu) * mu**2 * flip for slope, y, flip in _samples)

f_kept, f_flipped, kept, flipped = symbols("f_kept f_flipped kept flipped")
drive = define("drive", 2 / n * (kept * kept_slope - flipped * flipped_slope))
counted = 2 * ((2 - 3 * p) / 4 * kept_slope - 3 * p / 4 * flipped_slope)
DRIVE = "The common factor eta*mu^2*<w, mu>/m is left out."


kept_other, flipped_other, slope, w0_r, gamma_r, side = symbols(
    "kept_other flipped_other slope w0_mu gamma side"
)


def _pull(kept_labels: Any, flipped_labels: Any) -> Any:
    return kept_labels * slope - flipped_labels * (1 - slope)


def _growth_condition(bound: Any) -> Any:
    return Rational(3, 2) * p <= 1 / (2 * (1 + exp(bound)))


# Two neurons of the class j = 1, in a step whose rate is at least kappa. Nothing says how large kappa is.
gamma_1, gamma_2, next_1, next_2, w0_1, w0_2, steps_made = symbols(
    "gamma_1 gamma_2 next_1 next_2 w0_1 w0_2 s"
)
one_step = {
    "Eq (4), first neuron": next_1 >= gamma_1 + kappa * Abs(w0_1 + gamma_1),
    "Eq (4), second neuron": next_2 >= gamma_2 + kappa * Abs(w0_2 + gamma_2),
    "the rate is small": (kappa > 0) & (kappa <= Rational(1, 100)),
}
KAPPA = "kappa stands for eta*mu^2/(2*m*(1 + exp(c2)))."


def _largest_grows(start_1: Any, start_2: Any) -> Any:
    return Max(next_1 + start_1, next_2 + start_2) >= Max(gamma_1 + start_1, gamma_2 + start_2) * (1 + kappa)


largest_margin = max_over(margins, i, during=(T1, followed))

STEPS = (
    Identity(
        "gamma-update",
        Eq(eq_4, -2 * eta / (n * m) * (l_kept - l_flipped) * w_mu * mu**2),
        given=ALONG_MU,
        covers=[13],
        supports="iv",
        where="Appendix E.2, the step of gamma, from Eq (4)",
        note=(
            "Three samples. The line is for a neuron with <w, mu> >= 0, which the proof does not say. "
            "Appendix E.1 gives the other case."
        ),
    ),
    Inequality(
        "gamma-slopes",
        1 / (1 + exp(f_kept)) - 1 / (1 + exp(-f_flipped)) >= kept_slope - flipped_slope,
        given={"a kept sample": f_kept <= c2, "a flipped sample": f_flipped <= c2},
        covers=[14],
        supports="iv",
        where="Appendix E.2, the loss's slopes at c2",
        note="Two samples.",
    ),
    Inequality(
        "gamma-one-class",
        _pull(kept, flipped) >= _pull(kept + kept_other, flipped + flipped_other),
        given={
            "the classes are about even": (kept >= 50)
            & (kept_other >= 50)
            & (kept <= 2 * kept_other)
            & (kept_other <= 2 * kept),
            "a few labels are flipped": (flipped >= 1)
            & (flipped_other >= 1)
            & (10 * (flipped + flipped_other) <= kept),
            "every margin is near c2": (slope >= Rational(1, 100)) & (slope <= Rational(1, 10)),
        },
        covers=[14],
        supports="iv",
        where="Appendix E.2, from slopes to counts",
        typo=True,
        note=(
            "The second line for the growth of gamma counts the labels of both classes, where the sums "
            "before it run over one. The next line has the counts of one class again. Here slope is 1/(1 + "
            "exp(c2))."
        ),
        repair=Inequality(
            "gamma-one-class-kept",
            -(l_kept - l_flipped) >= _pull(kept, flipped),
            given={
                "the kept slopes": -l_kept >= kept * slope,
                "the flipped slopes": -l_flipped <= flipped * (1 - slope),
            },
            where="Appendix E.2, with the counts of S_1",
            note="Each l is a sum of slopes over the class.",
        ),
    ),
    Inequality(
        "gamma-counts",
        drive >= counted,
        given={
            "Lemma B.3, kept": kept >= (2 - 3 * p) * n / 4,
            "Lemma B.3, flipped": flipped <= 3 * p * n / 4,
        },
        covers=[15],
        supports="iv",
        where="Appendix E.2, the counts of Lemma B.3",
        note=DRIVE,
    ),
    Asymptotic(
        "gamma-counts-condition",
        Omega(1, tilde=True).contains(n * p**2),
        given=assumption_3_1.as_orders(),
        covers=[15],
        where="Appendix E.2, the use of Lemma B.3",
        note=(
            "The proof of Lemma E.4 uses the counts of Lemma B.3, whose condition on n*p^2 does not follow "
            "from Assumption 3.1. Item 5 bounds only m*n*p^2 from below, so a wide network lets p fall to "
            "1/n. For a fixed p, item 2 does give the condition."
        ),
        fix="Add the condition n >= 8*log(8*T_star/delta)/p^2 to Assumption 3.1.",
    ),
    Identity(
        "gamma-collected",
        Eq(counted, kept_slope - 3 * p / 2),
        covers=[16],
        supports="iv",
        where="Appendix E.2, collecting the two slopes",
        note=DRIVE,
    ),
    Identity(
        "gamma-expanded",
        Eq(w_mu, w_mu + gamma_r, evaluate=False),
        given={
            "the signal has grown a little": (gamma_r > 0) & (gamma_r < w_mu) & (w_mu <= Rational(1, 100))
        },
        covers=[16],
        supports="iv",
        where="Appendix E.2, <w, mu> in terms of gamma, for j = 1",
        typo=True,
        note=(
            "The last two lines for the growth of gamma add gamma to <w, mu> at time T, which already "
            "contains it. The initial weight is meant."
        ),
        repair=Identity(
            "gamma-expanded-from-the-start",
            Eq(w_mu, w0_r + side * gamma_r),
            given={"Lemma C.1": Eq(side * (w_mu - w0_r), gamma_r), "j is 1 or -1": Eq(side**2, 1)},
            where="Appendix E.2, with w at time 0",
        ),
    ),
    Inequality(
        "gamma-half",
        kept_slope - 3 * p / 2 >= kept_slope / 2,
        given={"the proof's condition on p": _growth_condition(c2)},
        covers=[17],
        supports="iv",
        where="Appendix E.2, the growth of gamma, if its condition holds",
        note=DRIVE,
    ),
    Inequality(
        "growth-condition",
        _growth_condition(c2),
        for_some={p: (p > 0) & (p < Rational(1, 2)), c2: exp(c2) >= (1 - p) / p},
        covers=[17],
        supports="iv",
        finding="iv",
        where="Appendix E.2, the growth of gamma",
        note=(
            "The proof of Lemma E.4 needs 3*p/2 <= 1/(2*(1 + exp(c2))), which is false for every p. Here c2 "
            "bounds the margins, and label noise drives them to log((1-p)/p). So the condition asks for 3*p "
            "<= p."
        ),
        fix=(
            "No choice of p helps. The signal's growth must be derived from the terms of second order in eta."
        ),
    ),
    Probe(
        "growth-condition-measured",
        _growth_condition(largest_margin),
        on=label_noise,
        probability=surely,
        horizon=followed,
        shows={"largest margin": largest_margin},
        covers=[17],
        supports="iv",
        finding="iv",
        where="Appendix E.2, the growth of gamma, with c2 the largest margin of the run",
    ),
    Inequality(
        "b-recursion",
        _largest_grows(Abs(w0_1), Abs(w0_2)),
        given=one_step
        | {
            "Lemma B.2": w0_1 >= Abs(w0_2) / 2,
            "gamma is still small": (gamma_1 > 0) & (gamma_1 < w0_1) & (gamma_2 > 0) & (gamma_2 < Abs(w0_2)),
            "both have moved at one rate": Eq((w0_1 + gamma_1) * Abs(w0_2 + gamma_2), w0_1 * Abs(w0_2)),
            "the second points against its class": w0_2 < 0,
            "the first moves at the rate kappa": Eq(next_1, gamma_1 + kappa * (w0_1 + gamma_1)),
            "so does the second": Eq(next_2, gamma_2 - kappa * (w0_2 + gamma_2)),
            "the start is small": w0_1 <= Rational(1, 100),
        },
        covers=[18],
        supports="iv",
        where="Appendix E.2, from the growth of gamma to that of B",
        note=(
            "The recursion for B does not follow, because B takes the absolute value of the initial weight "
            "and its largest neuron may point against its class. That neuron's step is in proportion to "
            "|<w0, mu>| - gamma, which is less than B. The signed B of Appendix E.1 grows at whatever rate a "
            "step has."
        ),
        fix="Define B with j*<w0, mu> in place of |<w0, mu>|, as Appendix E.1 does.",
        repair=Inequality(
            "b-recursion-signed",
            _largest_grows(w0_1, w0_2),
            given=one_step,
            where="Appendix E.2, with the B of Appendix E.1",
            note=(
                "Two neurons of the class j = 1, for any small rate kappa. This does not say what the rate "
                "is."
            ),
        ),
    ),
    Inequality(
        "b-exponential",
        (1 + kappa) ** steps_made >= exp(kappa / 2 * steps_made),
        given={"the rate is small": (kappa >= 0) & (kappa <= 2), "steps since T1": steps_made >= 0},
        covers=[19],
        supports="iv",
        where="Appendix E.2, from the recursion of B to an exponential",
        note=KAPPA,
    ),
    Probe(
        "growth-rate",
        for_all(late_rate >= Rational(1, 16), j),
        on=label_noise,
        probability=surely,
        horizon=followed + 1,
        shows={"rate in units of eta*mu^2/m": min_over(late_rate, j)},
        covers=[18, 20],
        supports="iv",
        finding="iv",
        where="Appendix E.2, the growth of B",
        note=(
            "Line 18 claims its rate at every step, so it is measured once memorisation has nearly settled; "
            "the signal grows faster before. iv-second-order examines the rate that lasts."
        ),
    ),
    Inequality(
        "growth-constant",
        1 / (4 * (1 + exp(c2))) >= Rational(1, 16),
        for_some={p: (p > 0) & (p < Rational(1, 4)), c2: exp(c2) >= (1 - p) / p},
        covers=[20],
        supports="iv",
        finding="iv",
        where="Appendix E.2, the last step to the rate 1/16",
    ),
)
