"""The proof of Lemma E.3, lines 1 to 5: what one step does to one neuron."""

from sympy import Abs, Eq, Max, Rational, symbols

from theorycheck import Identity, Inequality, exact

from ..least_slope import c0
from ..lem_e_2 import room, spread
from ..symbols import d, delta, eta, m, n, sigma_p

# One neuron and one sample of its class: start is <w0, xi>, now is <w, xi>, and slope is l'.
bar, bar_next, start, now = symbols("rho_bar rho_bar_next start now")
slope, norm2, sign, b, a, cross = symbols("slope xi_norm2 flip beta_bar alpha cross_term")

unit = symbols("unit")

gain = eta * sigma_p**2 * d / (n * m)
slack = exact("0.4") * b / room
zeta = exact("0.8") * b / room
A, A_next = bar + start - slack, bar_next + start - slack

updated = bar - 2 * eta / (n * m) * slope * now * norm2 * sign
after_kept = bar + c0 * gain * (bar + start - slack)
after_flipped = bar - 3 * gain * (bar + start + slack)
ACTIVE = {"the neuron is active": now > 0, "Eq (10)": Abs(now - start - bar) <= slack}
LEMMA_E_2 = {"Lemma E.2": b / room >= 40 * spread * a, "alpha >= 1": a >= 1, "delta < 1": delta < 1}

STEPS = [
    Inequality(
        "cross-term",
        Abs(cross) <= 16 * unit,
        given={
            "Lemma C.1": Abs(cross) <= 8 * unit * a,
            "alpha is 4*log(T*)": (a >= 40) & (a <= 400),
            "d is large": (unit > 0) & (unit <= Rational(1, 10**6)),
        },
        covers=[1],
        supports="growth",
        where="Proof of Lemma E.3, first inequality of Eq (10), from the bound of Lemma C.1",
        note=(
            "Eq (10) leaves out the factor alpha = 4*log(T_star) of Lemma C.1's bound. With alpha restored, "
            "Lemma E.2 gives the same right end. Here unit is n*sqrt(log(4*n^2/delta)/d)."
        ),
        typo=True,
        repair=Inequality(
            "cross-term-with-alpha",
            (cross <= 16 * spread * a) & (16 * spread * a <= slack),
            given={"Lemma C.1": cross <= 8 * spread * a, **LEMMA_E_2},
            where="Proof of Lemma E.3, Eq (10) with alpha",
        ),
    ),
    Inequality(
        "cross-term-is-small",
        16 * spread <= slack,
        given=LEMMA_E_2,
        covers=[1],
        supports="growth",
        where="Proof of Lemma E.3, second inequality of Eq (10)",
        note="The paper cites Lemma D.3. It is Lemma E.2 that has the factor d^(1/4).",
    ),
    Identity(
        "update",
        Eq(bar - eta / (n * m) * slope * 2 * Max(0, now) * norm2 * sign, updated),
        given={"the neuron is active": now > 0},
        covers=[2, 3],
        supports="growth",
        where="Proof of Lemma E.3, Eq (5) for an active neuron",
    ),
    Inequality(
        "kept",
        updated.subs(sign, 1) >= after_kept,
        given={
            **ACTIVE,
            "C_0 is positive": c0 > 0,
            "|l'| >= C_0": -slope >= c0,
            "Lemma B.1": norm2 >= sigma_p**2 * d / 2,
        },
        covers=[2],
        supports="growth",
        where="Proof of Lemma E.3, a step on a kept label",
    ),
    Inequality(
        "flipped",
        updated.subs(sign, -1) >= after_flipped,
        given={
            **ACTIVE,
            "|l'| <= 1": -slope <= 1,
            "a norm": norm2 >= 0,
            "Lemma B.1": norm2 <= Rational(3, 2) * sigma_p**2 * d,
        },
        covers=[3],
        supports="growth",
        where="Proof of Lemma E.3, a step on a flipped label",
    ),
    Inequality(
        "kept-recursion",
        A_next >= (1 + c0 * gain) * A,
        given={"line 2": bar_next >= after_kept},
        covers=[4],
        supports="growth",
        where="Proof of Lemma E.3, A after a kept label",
    ),
    Inequality(
        "flipped-recursion",
        A_next >= (1 - 3 * gain) * A - 3 * gain * zeta,
        given={"line 3": bar_next >= after_flipped},
        covers=[5],
        supports="growth",
        where="Proof of Lemma E.3, A after a flipped label",
    ),
    Inequality(
        "base",
        start - zeta / 2 > zeta,
        given={"the neuron leads": start >= b, "Lemma B.2": b > 0, "d is large": d >= 3},
        supports="growth",
        where="Proof of Lemma E.3, the start of the induction",
    ),
]
