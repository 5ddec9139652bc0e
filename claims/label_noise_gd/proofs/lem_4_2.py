"""The proof of Lemma 4.2, at the end of Appendix D.1."""

from sympy import Abs, Rational, exp, log, sqrt, symbols

from theorycheck import Asymptotic, Inequality, O, Probe, at, define, for_all, min_over

from ..assumption import assumption_3_1
from ..lem_d_1 import A, rate, signal_bound
from ..lem_d_2 import gain, summed_bound, summed_order
from ..lem_d_4 import C1
from ..scalars import loss_slope
from ..settings import plain_gd
from ..stages import T1, surely
from ..symbols import SNR, d, delta, i, j, m, mu, n, r, rho_bar_max, sigma_0, sigma_p, start_size, tau, w0_mu

c, b, x, g, start = symbols("C_1 beta_bar x gamma start")
z, L = symbols("z L")
largest_C1 = define("C_1", Rational(1, 2))
longer_T1 = 2 * tau / c * log(8 / x)
printed_exponent = rate * 4 * tau * log(1 / (sigma_0 * sigma_p * d))


STEPS = [
    Inequality(
        "reaches-one",
        exp(largest_C1 * gain / 2 * T1) * start_size / 4 >= 1,
        on=plain_gd,
        supports="i",
        where="Proof of Lemma 4.2, Lemma D.4's bound at T1",
        note=(
            "The proof of Lemma 4.2 takes Lemma D.4 to four times that lemma's T1, and even there its bound "
            "is at most 1/4, not 1, since C_1 is at most 1/2. A larger constant in T1, which the Theta "
            "allows, reaches 1. The slope does not stay above a constant that long, but it is needed only "
            "until a sample's coefficient reaches 1."
        ),
        repair=[
            Inequality(
                "reaches-one-later",
                exp(c * gain / 2 * longer_T1) * x / 4 - b >= 1,
                given={"C_1 is positive": c > 0, "x is positive": x > 0, "the start is small": b <= 1},
                where="Proof of Lemma 4.2, with T1 = 2*tau*log(8/x)/C_1",
                note="x is sigma_0*sigma_p*sqrt(d).",
            ),
            Inequality(
                "slope-before-memorised",
                1 / (1 + exp(z)) >= C1.value,
                given={
                    "rho_bar <= 1": z <= (1 + L) ** 2 + L**2,
                    "the start is small": Abs(L) <= Rational(1, 4),
                },
                where="Proof of Lemma 4.2, one value of C_1 for any T1",
                note="z is a sample's margin. L bounds the signal, the initial weights and the cross terms.",
            ),
            Probe(
                "slope-until-memorised",
                for_all((Abs(loss_slope) >= C1) | (rho_bar_max >= 1), i, during=(0, T1)),
                on=plain_gd,
                probability=surely,
                horizon=T1,
                shows={"least |l'| at T1": at(min_over(Abs(loss_slope), i), T1)},
                where="Proof of Lemma 4.2, Lemma D.4 past its own T1",
                note=(
                    "The slope falls once a sample is memorised. Lemma D.4's induction needs it only until "
                    "then, since rho_bar never falls."
                ),
            ),
            Asymptotic(
                "later-time-has-that-order",
                O(tau * log(1 / x)).contains(longer_T1),
                given={"C_1 is a constant": O(c).contains(1), "the start is small": x <= Rational(1, 2)},
                where="Proof of Lemma 4.2",
            ),
        ],
    ),
    summed_bound("noise-sum", T1, covers=[1], supports="ii", where="Proof of Lemma 4.2, the bound on rho"),
    summed_order("noise-order", T1, covers=[1], supports="ii", where="Proof of Lemma 4.2, its order"),
    Probe(
        "signal",
        for_all(at(A, T1) <= exp(printed_exponent) * Abs(w0_mu), j, r),
        on=plain_gd,
        probability=surely,
        horizon=T1,
        covers=[2],
        supports="iii",
        finding="lem-4.4/time",
        where="Proof of Lemma 4.2, first inequality for gamma",
        note="T1 is substituted with d for sqrt(d) in its logarithm, which makes the exponent negative.",
        typo=True,
        repair=[
            signal_bound("signal-with-sqrt-d", T1, where="Proof of Lemma 4.2, Lemma D.1 up to its T1"),
            Asymptotic(
                "exponent-is-small",
                O(d ** Rational(-3, 4), tilde=True).contains(8 * n * SNR**2 * log(1 / start_size)),
                given=assumption_3_1.as_orders("sigma_0-lower", "sigma_0-upper"),
                where="Proof of Lemma 4.2, second inequality for gamma, with sqrt(d)",
                note=(
                    "The factor 2 needs this exponent to be at most log(2). The condition on the SNR that "
                    "the proof quotes is too weak for that, but item 4 of the assumption gives it."
                ),
            ),
        ],
    ),
    Inequality(
        "signal-doubles",
        exp(printed_exponent) <= 2,
        given={"the logarithm in the condition on the SNR is positive": sigma_0 * sigma_p * d > 1},
        on=plain_gd,
        covers=[2],
        supports="iii",
        where="Proof of Lemma 4.2, second inequality for gamma",
        note="As printed the exponent is negative. With sqrt(d), see exponent-is-small.",
    ),
    Asymptotic(
        "signal-order",
        O(sigma_0 * mu, tilde=True).contains(g),
        given={
            "the line before": g + start <= 2 * start,
            "Lemma B.2": start <= sqrt(2 * log(8 * m / delta)) * sigma_0 * mu,
            "delta is a probability": delta < 1,
        },
        supports="iii",
        where="Proof of Lemma 4.2, last sentence",
    ),
]
