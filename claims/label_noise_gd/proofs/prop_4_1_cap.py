"""The proof of Proposition 4.1, lines 9 to 13 and its last sentence: rho_bar and gamma stay under alpha."""

from typing import Any

from sympy import Abs, Eq, Max, Rational, exp, symbols

from theorycheck import Check, Identity, Inequality, Readings, define

from ..symbols import eta, m, mu, n
from . import common_factor
from .induction import (
    alpha,
    beta,
    cross_bound,
    either_sign,
    flip,
    lemma_b_1,
    lemma_c_1,
    logistic,
    rho,
    slope,
    start,
    step,
    unit,
    w0_xi,
    w_xi,
    width,
    xi_norm2,
)

# rho and w_xi are at a late step, past alpha/2. These are at the last step before that.
rho_1, w_xi_1, slope_1, flip_1, rho_end = symbols("rho_1 w_xi_1 slope_1 flip_1 rho_end")
F_own, F_other, scale, gamma, w0_mu = symbols("F_own F_other scale gamma w0_mu")

T_star = define("T_star", exp(alpha / 4))
tiny = exp(-4 * alpha**2 + 1)
jump = 3 * unit / 2 * (alpha / 2 + width)
late = tiny * 3 * unit / 2 * (alpha + width)
weight = eta / (n * m) * xi_norm2

small = {"a small start": (beta >= 0) & (cross_bound >= 0) & (width <= 1)}
last_step_under_half = {
    "Lemma C.1 then": Abs(w_xi_1 - w0_xi - rho_1) <= cross_bound,
    "the choice of that step": (rho_1 >= 0) & (rho_1 <= alpha / 2),
}
late_step = {**lemma_c_1, "Eq (7)": (rho >= 0) & (rho <= alpha)}
to_the_end = {
    "the floor": (width >= 0) & (width <= 2 * alpha),
    "T* is large": alpha >= 1,
}


def other_output(rho_under_cap: Any) -> Any:
    """What F of the other class is at most, if gamma is not negative."""
    return (beta / 2) ** 2 + (beta / 2 + cross_bound + rho_under_cap) ** 2


def _line_a(name: str, printed_slope: Any) -> Check:
    """The whole line, with one term in its sum and both labels kept."""
    return Inequality(
        name,
        rho - scale * slope * 2 * w_xi <= alpha / 2 + scale * w_xi_1 + scale * printed_slope * w_xi,
        given={
            "Eq (5)": Eq(rho, rho_1 - scale * slope_1 * 2 * w_xi_1),
            **last_step_under_half,
            **late_step,
            "it has passed alpha/2": (rho > alpha / 2) & (alpha >= 4),
            "the margin is positive and grows": (slope_1 > -Rational(1, 2)) & (slope > slope_1) & (slope < 0),
            "scale is eta*xi_norm2/(n*m)": (scale > 0) & (scale <= Rational(1, 100)),
            **start,
            **small,
        },
    )


def _output_is_large(algorithm: str, **options: Any) -> Check:
    """The one line whose repair depends on the algorithm."""
    return Inequality(
        f"{algorithm}-output-is-large",
        exp(-F_own + 1) <= tiny,
        for_some={
            F_own: F_own <= (alpha + beta / 2) ** 2 + (alpha + beta / 2 + cross_bound) ** 2,
            alpha: alpha >= 4,
            beta: (beta >= 0) & (beta <= 1),
            cross_bound: (cross_bound >= 0) & (cross_bound <= 1),
        },
        supports=f"{algorithm}-sizes",
        where="Appendix C, the bound exp(-4*alpha^2 + 1)",
        **options,
    )


STEPS = [
    Identity(
        "cap-unrolled",
        Eq(rho_end, rho_1 - step(slope_1, w_xi_1, flip_1) - step(slope, w_xi, flip)),
        given={
            "Eq (5)": Eq(rho, rho_1 - step(slope_1, w_xi_1, flip_1)),
            "Eq (5) again": Eq(rho_end, rho - step(slope, w_xi, flip)),
        },
        covers=[9],
        where="Appendix C, rho_bar since it passed alpha/2",
        note="The sum is taken to one term.",
    ),
    Readings(
        "cap-a",
        [_line_a("as-printed", slope), _line_a("absolute-slope", -slope)],
        covers=[10],
        finding="floor-a",
        where="Appendix C, inequality (a) for rho_bar",
        note=(
            "The terms of the sum lose the 2 of sigma'(z) = 2z, and the minus sign of l'. The second reading "
            "restores the sign. The state is the one that the induction supposes, with rho_bar past alpha/2."
        ),
        repair=[
            Inequality(
                "cap-a-doubled",
                -step(slope, w_xi, flip) <= -2 * weight * slope * w_xi,
                given={"the neuron is active": w_xi > 0, "a norm": xi_norm2 >= 0, **logistic, **either_sign},
                where="Appendix C, inequality (a) for rho_bar",
            ),
            Inequality(
                "cap-follows",
                (2 * jump <= alpha / 4) & (T_star * 2 * late <= alpha / 4),
                given={**to_the_end, "eta is small": unit <= Rational(1, 30)},
                where="Appendix C, inequality (c) for rho_bar, with both terms of (b) doubled",
            ),
        ],
    ),
    Inequality(
        "slope-by-output",
        1 / (1 + exp(F_own - F_other)) <= exp(-F_own + 1),
        given={"Eq (7) and (8)": F_other <= other_output(0), **small},
        where="Appendix C, the first bound on -l' after inequality (c)",
        note="Taken for a label that is kept. A flipped label only lowers rho_bar.",
    ),
    _output_is_large(
        "plain",
        note=(
            "The proof of Proposition 4.1 takes the output F to be at least 4*alpha^2 once a coefficient "
            "passes alpha/2, which its own induction hypothesis rules out. One such neuron out of m gives "
            "only alpha^2/(4*m). Another argument restores the upper bounds for standard GD, but flipped "
            "labels break it."
        ),
        fix=(
            "For standard GD, use that all active neurons of a sample grow by one factor. Label noise needs "
            "a new argument."
        ),
        repair=common_factor.REPAIRS,
    ),
    _output_is_large(
        "noisy",
        finding="plain-output-is-large",
        note=(
            "The argument for plain GD does not carry over. A flipped label shrinks a sample's neurons, and "
            "the cross terms can then part them from their common factor."
        ),
    ),
    Inequality(
        "cap-b",
        (weight * w_xi_1 <= jump) & (-weight * slope * w_xi <= late),
        given={
            **lemma_b_1,
            **start,
            **last_step_under_half,
            **late_step,
            "the bound on -l'": (slope < 0) & (-slope <= tiny),
        },
        covers=[11, 12],
        where="Appendix C, inequality (b) for rho_bar, term by term",
        note="The sum's terms are taken with -l', which is the harder case.",
    ),
    Inequality(
        "cap-c",
        (jump <= alpha / 4) & (T_star * late <= alpha / 4),
        given={**to_the_end, "eta is small": unit <= Rational(1, 15)},
        covers=[13],
        where="Appendix C, inequality (c) for rho_bar",
        note="The paper leaves the constant in its condition on eta open.",
    ),
    Inequality(
        "gamma-jump",
        -eta / m * slope * 2 * Max(0, w0_mu + gamma) * mu**2 * flip <= alpha / 4,
        given={
            **logistic,
            **either_sign,
            "the last step under alpha/2": (gamma >= 0) & (gamma <= alpha / 2),
            "the floor": Abs(w0_mu) <= alpha / 2,
            "eta is small": eta * mu**2 / m <= Rational(1, 8),
        },
        where="Appendix C, last sentence: the step in which gamma passes alpha/2, with n like terms",
        note=(
            "Eq (4) sums over the samples, so this needs eta = O(m/mu^2), where the paper names "
            "O(n*m/mu^2). The assumption supplies both."
        ),
    ),
]
