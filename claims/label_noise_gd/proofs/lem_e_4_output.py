"""Proof of Lemma E.4: the output f lies between iota/2 and 2 iota, at T1 and again at T + 1."""

from typing import Any

from sympy import Abs, Eq, Matrix, Max, Rational, sqrt, symbols

from theorycheck import Asymptotic, Check, Identity, Inequality, O, define, exact, for_all

from .. import symbols as observed
from ..assumption import assumption_3_1
from ..second_stage import throughout
from ..symbols import d, i, mu, n, sigma_0, start_size


def sigma(z: Any) -> Any:
    return Max(0, z) ** 2


def _output(j: int, name: str) -> tuple[Any, Any]:
    """F_j for one neuron and a sample with y = 1: from the weights of Eq (3), and as the proof expands it."""
    gamma, rho_i, rho_k = symbols(f"gamma_{name} rho_i_{name} rho_k_{name}")
    w0 = Matrix(symbols(f"w0_{name}_1:4"))
    w = w0 + j * gamma * _mu / _mu.dot(_mu) + rho_i * _xi / _xi.dot(_xi) + rho_k * _xi_k / _xi_k.dot(_xi_k)
    noise = w0.dot(_xi) + rho_i + _xi.dot(_xi_k) / _xi_k.dot(_xi_k) * rho_k
    return sigma(w.dot(_mu)) + sigma(w.dot(_xi)), sigma(w0.dot(_mu) + j * gamma) + sigma(noise)


mu_1, xi_i_2, xi_k_2, xi_k_3 = symbols("mu_1 xi_i_2 xi_k_2 xi_k_3")
_mu, _xi, _xi_k = Matrix([mu_1, 0, 0]), Matrix([0, xi_i_2, 0]), Matrix([0, xi_k_2, xi_k_3])
(F_plus, expanded_plus), (F_minus, expanded_minus) = _output(1, "plus"), _output(-1, "minus")

# One neuron of each class: its inner products with the signal and with the noise of a sample with y = 1.
w0_plus, w0_minus, gamma_plus, gamma_minus = symbols("w0_plus w0_minus gamma_plus gamma_minus")
z_plus, z_minus, rho_bar, e = symbols("z_plus z_minus rho_bar e")
f_of_one = define(
    "f", sigma(w0_plus + gamma_plus) + sigma(z_plus) - sigma(w0_minus - gamma_minus) - sigma(z_minus)
)
ONE_NEURON = "One neuron of each class. e stands for beta + 16*sqrt(log(4*n^2/delta)/d)*n*alpha."

for_the_lower_bound = {
    "Lemma C.1, own class": z_plus >= rho_bar - e,
    "Lemma C.1, other class": z_minus <= e,
    "rho_bar is not negative": rho_bar >= 0,
    "gamma is not negative": gamma_minus >= 0,
}
for_the_upper_bound = {"Lemma C.1, own class": z_plus <= rho_bar + e}

# The same bounds averaged over the neurons, with all their other terms as `slack`.
f, slack, iota, rho_mean = symbols("f slack iota rho_mean")
from_below = {"the lower bound on f": f >= iota - 2 * e * rho_mean + e**2 - slack}
from_above = {"the upper bound on f": f <= iota + 2 * e * rho_mean + e**2 + slack}
small_e = {"Jensen": rho_mean**2 <= iota, "e is small": 64 * e**2 <= iota}
small_at_T1 = small_e | {"the other terms are small": slack <= iota / 4}
small_later = small_e | {
    "the other terms are within twice their 0.01": slack <= exact("0.02"),
    "iota stays up": iota >= exact("0.1"),
}
AVERAGED = (
    "The mean of the squares is multiplied out. The proof appeals to the assumption without numbers, so the "
    "thresholds for small are ours; the hidden constant in the upper bound on sigma_0 can meet them."
)


def at_any_time(name: str, **options: Any) -> Check:
    """Part (iii) from the bounds on f, which do not depend on the time."""
    return Inequality(
        name,
        (f >= iota / 2) & (f <= 2 * iota),
        given=from_below | from_above | small_later,
        where="Appendix E.2, part (iii) at a later time, from the bounds on f",
        note=f"{AVERAGED} It needs iota to stay up: see lem-e.4/iota-stays-up.",
        **options,
    )


iota_star, C_iota = symbols("iota_star C_iota")

STEPS = (
    Identity(
        "output-expansion",
        Eq(F_plus - F_minus, expanded_plus - expanded_minus),
        given=[mu_1 > 0, xi_i_2 > 0, xi_k_3 > 0],
        covers=[5, 6, 7, 10, 42, 43, 44, 47],
        supports="iii",
        where="Appendix E.2, f in the coefficients of Eq (3), at T1 and at T + 1",
        note="One neuron of each class and two samples, in coordinates along mu and their noise.",
    ),
    Inequality(
        "output-from-below",
        f_of_one >= -(w0_minus**2) - 2 * e**2 + (rho_bar - e) ** 2,
        given=for_the_lower_bound,
        covers=[8],
        supports="iii",
        where="Appendix E.2, the lower bound on f at T1",
        note=f"{ONE_NEURON} We read each subtracted Omega~ as O~; output-errors bounds the terms in them.",
    ),
    Asymptotic(
        "output-errors",
        O(start_size, tilde=True).contains((sigma_0 * mu + start_size + n / sqrt(d)) ** 2 + sigma_0 * mu),
        given=assumption_3_1.as_orders("snr", "samples", "sigma_0-lower", "sigma_0-upper", "dimension"),
        covers=[8, 11, 45, 48],
        supports="iii",
        where="Appendix E.2, the order of the error terms in the bounds on f",
        note="The square is e^2, by Lemma B.2 and without its logarithms.",
    ),
    Inequality(
        "output-half",
        f >= iota / 2,
        given=from_below | small_at_T1,
        covers=[9],
        supports="iii",
        where="Appendix E.2, from the lower bound on f at T1 to iota/2",
        note=AVERAGED,
    ),
    Inequality(
        "output-from-above",
        f_of_one <= 4 * w0_plus**2 + (rho_bar + e) ** 2,
        given=for_the_upper_bound | {"the proof of Lemma 4.4": gamma_plus <= Abs(w0_plus)},
        covers=[11],
        supports="iii",
        where="Appendix E.2, the upper bound on f at T1",
        note=ONE_NEURON,
    ),
    Inequality(
        "output-twice",
        f <= 2 * iota,
        given=from_above | small_at_T1,
        covers=[12],
        supports="iii",
        where="Appendix E.2, from the upper bound on f at T1 to 2*iota",
        note=AVERAGED,
    ),
    Inequality(
        "output-constants",
        (f >= (iota_star - C_iota) / 2) & (f <= 2 * (iota_star + C_iota)),
        given={"part (i)": Abs(iota - iota_star) <= C_iota, "part (iii)": (f >= iota / 2) & (f <= 2 * iota)},
        covers=[14],
        supports="iv",
        where="Appendix E.2, the constants c1 and c2, in the text before the growth of gamma",
    ),
    Inequality(
        "later-from-below",
        f_of_one >= -(w0_minus**2) - exact("0.01") + (rho_bar - e) ** 2,
        given=for_the_lower_bound | {"e is small": (e >= 0) & (e <= exact("0.07"))},
        covers=[45],
        supports="iii",
        where="Appendix E.2, the lower bound on f at T + 1",
        note=ONE_NEURON,
    ),
    at_any_time("later-output", covers=[46, 49], supports="iii"),
    Inequality(
        "later-half",
        iota - 2 * e * rho_mean + e**2 - exact("0.01") >= iota / 2,
        given={
            "part (i)": Abs(iota - iota_star) <= C_iota,
            "C_iota is large": (C_iota >= iota_star) & (iota_star >= 1),
            "Lemma 4.4 (i), for m >= 100": iota >= Rational(1, 10**4),
            "a mean and its error": (rho_mean > 0) & (e > 0),
            **small_e,
        },
        covers=[46],
        supports="iii",
        where="Appendix E.2, the lower bound on f at T + 1",
        note=(
            "The proof of Lemma E.4 absorbs a term -0.01 into iota/2, but never bounds iota from below. Part "
            "(i) does not, since its C_iota is large and may exceed iota_star. Lemma 4.4 bounds only the "
            "largest of m neurons, and only at T1."
        ),
        fix=(
            "Add a constant lower bound on iota to the induction, for instance by proving part (i) with "
            "C_iota at most iota_star/2."
        ),
        repair=throughout(
            "iota-stays-up",
            for_all(observed.iota >= exact("0.1"), i),
            where="Appendix E.2, the size of iota that absorbs the 0.01 in the bounds on f",
        ),
    ),
    Inequality(
        "later-from-above",
        f_of_one <= w0_plus**2 + exact("0.01") + Abs(w0_plus) / 5 + (rho_bar + e) ** 2,
        given=for_the_upper_bound | {"part (ii)": gamma_plus <= exact("0.1")},
        covers=[48],
        supports="iii",
        where="Appendix E.2, the upper bound on f at T + 1",
        note=ONE_NEURON,
    ),
)
