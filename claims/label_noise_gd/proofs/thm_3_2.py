"""The proof of Theorem 3.2, in Appendix D.3. A is the set of noise vectors at which |g| is large."""

from dataclasses import replace

from sympy import Abs, Le, Max, Rational, erf, sqrt, symbols

from theorycheck import Asymptotic, Inequality, Misprint, O, Unchecked, exact

from ..shift import sigma
from ..symbols import mu, sigma_0
from . import new_sample

own, own_2, other, start, gamma = symbols("own own_2 other start gamma")
g, threshold, signal_plus, signal_minus = symbols("g threshold signal_plus signal_minus")
g_1, g_2, g_3, g_4 = symbols("g_1 g_2 g_3 g_4")
error, P_A, P_shifted, shift, missed = symbols("error P_A P_shifted shift missed")

reached = {"half of A is misclassified": error >= exact("0.5") * P_A, "A is likely": P_A >= exact("0.24")}
_initial_size = O(sigma_0 * mu, tilde=True)

_STEPS = [
    Inequality(
        "signal-own-class",
        Le(sigma(own) - sigma(other), sigma(own), evaluate=False),
        covers=[7, 8],
        where="Appendix D.3, the signal's part without class -y, for one neuron",
    ),
    Inequality(
        "signal-largest",
        (sigma(own) + sigma(own_2)) / 2 <= Max(own**2, own_2**2),
        covers=[9],
        where="Appendix D.3, the mean over two neurons",
        note="The paper leaves r free on the right. We read the largest over r.",
    ),
    Asymptotic(
        "signal-order",
        O(sigma_0**2 * mu**2, tilde=True).contains((start + gamma) ** 2),
        given={"Lemma B.2": _initial_size.contains(start), "Lemma 4.3": _initial_size.contains(gamma)},
        covers=[10],
        where="Appendix D.3, the order of the signal's part",
    ),
    Inequality(
        "half-of-a",
        (-g >= signal_plus) | (g >= signal_minus),
        given={
            "xi is in A": Abs(g) >= threshold,
            "the signal's part is below the threshold": Max(signal_plus, signal_minus) <= threshold,
        },
        covers=[13],
        where="Appendix D.3, in A one of the two equally likely labels is misclassified",
        note="The logarithms that the threshold hides must be at least those of the line before.",
    ),
    Inequality(
        "one-of-four",
        Max(Abs(g_1), Abs(g_2), Abs(g_3), Abs(g_4)) >= threshold,
        given={"Lemma D.6": g_1 - g_2 + g_3 - g_4 >= 4 * threshold},
        where="Appendix D.3, one of xi + v, xi, -xi + v and -xi is in A",
    ),
    Inequality(
        "total-variation",
        erf(shift / (2 * sqrt(2))) <= shift / 2,
        given={"it is a length": shift >= 0},
        covers=[15, 16],
        where="Appendix D.3, the exact distance of the two Gaussians against its bound; shift is |v|/sigma_p",
    ),
    Inequality(
        "total-variation-value",
        shift / 2 <= exact("0.02"),
        given={"Lemma D.6": shift <= exact("0.02")},
        covers=[16],
        where="Appendix D.3, the value of that bound",
        note="The text quotes 0.01*sigma_p for the length of v. The lemma's 0.02*sigma_p is enough.",
    ),
    Inequality(
        "probability-of-a",
        P_A >= exact("0.24"),
        given={
            "the four sets cover all but delta": 2 * P_A + 2 * P_shifted >= 1 - missed,
            "total variation": Abs(P_A - P_shifted) <= exact("0.01"),
            "d is large": missed <= Rational(1, 50),
        },
        where="Appendix D.3, the probability of A, with P(A) = P(-A)",
        note=(
            "The proof of Lemma D.6 leaves out a share delta = d^(-1/4) of the noise vectors, here called "
            "missed. The text ignores it, and the room in the line before pays for it."
        ),
    ),
    Inequality(
        "error-constant",
        error >= exact("0.24"),
        given=reached,
        where="Appendix D.3, end of the proof",
        note=(
            "The proof gives a test error of at least 0.12, where the theorem states 0.24. It bounds the "
            "error from below by half of P(A), and P(A) by 0.24."
        ),
        fix="State 0.12 in Theorem 3.2, or prove that P(A) is at least 0.48.",
        repair=Inequality(
            "error-constant-halved",
            error >= exact("0.12"),
            given=reached,
            where="Appendix D.3",
            note="The repaired proof gives 0.12. That the error is at least 0.24 rests on the runs.",
        ),
    ),
]

STEPS = [
    *new_sample.steps("Appendix D.3", supports="test-error"),
    *(replace(step, supports="test-error") for step in _STEPS),
]
UNCHECKED = [
    *new_sample.UNCHECKED,
    Unchecked([11, 12], "They repeat lines 1 to 3."),
    Unchecked([14], "It repeats Lemma D.6, which lem-d.6/rise checks."),
]
MISPRINTS = [
    Misprint(
        "Proof of Theorem 3.2",
        "Lemma D.6 is quoted with 0.01*sigma_p for the length of v, and it states 0.02*sigma_p.",
    ),
]
