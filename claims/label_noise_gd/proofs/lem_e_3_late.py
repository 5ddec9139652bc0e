"""The proof of Lemma E.3, lines 12 to 16: the steps compounded, once item 2 of Lemma B.4 applies."""

from typing import Any

from sympy import Eq, Rational, log, symbols

from theorycheck import Inequality, Probe, define, exact, for_all, indicator

from ..least_slope import POSSIBLE, c0
from ..lem_e_2 import room
from ..scalars import beta_bar
from ..settings import label_noise
from ..stages import surely
from ..symbols import d, flip, i, j, r, rho_bar, rho_next, tau, w0_xi, y
from .lem_e_3_early import (
    A_NOTE,
    FLOOR,
    REAL_START,
    SMALL_STEP,
    G,
    Q,
    T,
    a,
    first,
    flips,
    later,
    now,
    step,
    z,
    zeta,
)

A_0 = define("A_0", w0_xi - exact("0.4") * beta_bar / room)
A = define("A", rho_bar + A_0)

share, L, size = symbols("p L nm")
PROOFS_P = {**POSSIBLE, **SMALL_STEP, "the proof's p": share <= c0 / 24}


def _largest_p(fall: Any) -> Any:
    lost = log(1 + c0 * a) - log(1 + c0 * a / 2)
    return Rational(2, 3) * lost / (log(1 + c0 * a) - log(1 - fall * a))


def _net_growth(fall: Any) -> Any:
    """The bound of lines 13 and 16, for one step and in logarithms."""
    flipping = 3 * share / 2
    return (1 - flipping) * log(1 + c0 * a) + flipping * log(1 - fall * a) >= log(1 + c0 * a / 2)


def growth_with_six(name: str, where: str) -> Inequality:
    """Line 13, with the factor that the induction gives to a flipped step."""
    return Inequality(
        name, _net_growth(6), given=PROOFS_P, where=f"{where}, for one step and in logarithms", note=A_NOTE
    )


def _with_six(name: str) -> list[Inequality]:
    """A flipped step keeps 1 - 6*a of A, and that is enough for the lemma."""
    return [
        Inequality(
            f"{name}-with-6",
            later >= (1 - 6 * a) * now,
            given={
                "line 5": later >= (1 - 3 * a) * now - 3 * a * z,
                "induction": now >= z,
                "a is positive": a > 0,
            },
            where="Proof of Lemma E.3, a flipped step with the factor 1 - 6*a",
        ),
        growth_with_six(f"{name}-still-grows", "Proof of Lemma E.3, lines 13 and 16 with that factor"),
    ]


STEPS = [
    Probe(
        "flip-factor",
        for_all(
            indicator(Eq(y, j) & (w0_xi >= beta_bar) & (flip < 0))
            * (rho_next + A_0 - (1 - 3 * zeta / tau) * A)
            >= 0,
            j,
            r,
            i,
            during=(0, 3),
        ),
        on=label_noise,
        probability=surely,
        horizon=3,
        supports="growth",
        where="Proof of Lemma E.3, a flipped step's factor, given before line 12, with s + 1 on the left",
        note=(
            "The factor by which a flipped step shrinks A is printed in three ways, and none follows from "
            "the recursion. With a = eta*sigma_p^2*d/(n*m), they are 1 - 3*a*zeta, 1 - 3*a and 1 - 2*a/3. "
            "The induction gives 1 - 6*a, and the proof's p = C_0/24 is small enough for that."
        ),
        repair=_with_six("flip-factor"),
    ),
    Inequality(
        "compounded",
        now >= G * Q * first,
        given={
            **FLOOR,
            **REAL_START,
            "t is at most T1": G**2 * first <= 1,
            "kept steps outweigh the flips": G * Q**2 > 1,
            "flipped steps lose": (Q > 0) & (Q < 1),
            "lines 4 and 5, each with equality": Eq(now, G * (Q * (first + z) - z)),
            "induction": Q * (first + z) - z >= z,
        },
        covers=[12],
        supports="growth",
        finding="flip-factor",
        where="Proof of Lemma E.3, the later steps, with the flips first and as many as Lemma B.4 allows",
        note=(
            "The line leaves out the term in zeta of line 5. This concerns the inference alone. G is (1 + "
            "C_0*a)^((1 - 1.5*p)*t), Q is (1 - 3*a)^(1.5*p*t), and a is eta*sigma_p^2*d/(n*m)."
        ),
        repair=_with_six("compounded"),
    ),
    Inequality(
        "net-growth",
        _net_growth(3),
        given={**POSSIBLE, **SMALL_STEP, "line 14": share <= _largest_p(3)},
        covers=[13, 14],
        supports="growth",
        where="Proof of Lemma E.3, first inequality of line 13, for one step and in logarithms",
        note=A_NOTE,
    ),
    Inequality(
        "floor-is-kept",
        (1 + c0 * a / 2) ** step * first >= z,
        given={
            "C_0 is positive": c0 > 0,
            "a is positive": a > 0,
            "t >= 0": step >= 0,
            **FLOOR,
        },
        covers=[13],
        supports="growth",
        where="Proof of Lemma E.3, second inequality of line 13",
    ),
    Inequality(
        "choice-of-p",
        c0 / 24 <= _largest_p(3),
        given={**POSSIBLE, **SMALL_STEP},
        covers=[14],
        supports="growth",
        where="Proof of Lemma E.3, p = C_0/24",
        note=A_NOTE,
    ),
    Inequality(
        "compounded-again",
        now >= G * (1 - 2 * a / 3) ** flips * first,
        given={
            **SMALL_STEP,
            **FLOOR,
            **REAL_START,
            "t is at most T1": G**2 * first <= 1,
            "kept steps gain": G > 1,
            "there are flips": flips >= 1,
            "line 12": now >= G * (1 - 3 * a) ** flips * first,
            "line 13, with room to spare": now >= G ** Rational(2, 3) * first,
        },
        covers=[15],
        supports="growth",
        finding="flip-factor",
        where="Proof of Lemma E.3, first inequality of the conclusion",
        note=(
            "It repeats line 12 with 2/3 for 3. This concerns the inference alone. G is (1 + C_0*a)^((1 - "
            "1.5*p)*t), N is 1.5*p*t, and a is eta*sigma_p^2*d/(n*m)."
        ),
        repair=_with_six("compounded-again"),
    ),
    Inequality(
        "net-growth-again",
        _net_growth(Rational(2, 3)),
        given=PROOFS_P,
        covers=[16],
        supports="growth",
        where="Proof of Lemma E.3, second inequality of the conclusion, for one step and in logarithms",
        note=A_NOTE,
    ),
    Inequality(
        "stage-is-long-enough",
        T * share**2 >= 2 * L,
        given={
            "item 3, for a start under 1/e": T >= size,
            "item 5": share**2 * size >= log(d) ** 2,
            "nm is positive": size > 0,
            "delta = 1/(d*T1)": L <= 3 * log(d) + log(T / size),
            "d is large": log(d) >= 6,
        },
        supports="growth",
        where="Proof of Lemma E.3, item 2 of Lemma B.4 applies at T1",
        note=(
            "L is log(4*n/delta), bounded here for 4*n^2*m <= d^2. A wider network needs a logarithm that "
            "item 3 may hide."
        ),
    ),
]
