"""Proof of Lemma E.4: from the supermartingale to the band of part (i), by Azuma's inequality."""

from sympy import Abs, Eq, Max, Rational, exp, sqrt, symbols

from theorycheck import Asymptotic, Identity, Inequality, Ladder, O, Scaling, Theta, define, max_over

from ..assumption import assumption_3_1
from ..settings import label_noise
from ..stages import T1, c2
from ..symbols import d, eta, i, iota, iota_step, m, mu, n, sigma_0, sigma_p, tau

# The two values that one step of M can take, and the bound on both.
if_kept, if_flipped, largest_step, p = symbols("if_kept if_flipped c_k p")

now, before, iota_star = symbols("iota_k iota_before iota_star")
level, total, count, step, C_0, log_delta = symbols("level sum_of_squares count eta_C_2 C_0 log_1_over_delta")
STEP = "eta_C_2 stands for eta*C_2, and level for the paper's tau."

c_k = define("c_k", Abs(iota_step * (2 * iota + iota_step - 2 * c2), evaluate=False))
C_2 = define("C_2", sigma_p**2 * d / (n * m))
_watched = (T1, T1 + tau / 10)

# eta falls as d rises, as the assumption asks, and the start keeps its size.
in_dimension = Ladder(sigma_p**2 * d, [1, "5/4", "8/5", 2], moves={d: 2, eta: -2, sigma_0: -1})

STEPS = (
    Inequality(
        "azuma-form",
        (if_kept - if_flipped) ** 2 <= 2 * largest_step**2,
        given={
            "the step has mean 0": Eq((1 - p) * if_kept + p * if_flipped, 0),
            "c_k bounds the step": Max(Abs(if_kept), Abs(if_flipped)) <= largest_step,
            "item 5": (p >= 0) & (p <= Rational(1, 5)),
        },
        covers=[37],
        supports="i",
        where="Appendix E.2, the constant in Azuma's inequality, if M is a supermartingale",
        note=(
            "The usual form has 2*sum(c_k^2) in the denominator, but M does not need the 2: Hoeffding's "
            "form has half the sum of the steps' squared ranges, and a step of M has only two values. One "
            "with a negative mean can be raised to mean 0. We read c_k as a bound, as line 40 does."
        ),
    ),
    Identity(
        "increment-factored",
        Eq(
            Abs((now - iota_star) ** 2 - (before - iota_star) ** 2),
            Abs((now - before) * (now + before - 2 * iota_star)),
        ),
        covers=[38, 39],
        supports="i",
        where="Appendix E.2, c_k as a product",
    ),
    Scaling(
        "increment-size",
        max_over(c_k, i, during=_watched) / eta,
        Theta(C_2),
        on=label_noise,
        ladders=[in_dimension],
        horizon=_watched[1],
        seeds_factor=0.25,
        covers=[39],
        supports="i",
        where="Appendix E.2, c_k <= eta*C_2, as the smallest C_2 on the first steps after T1",
        note=(
            "The proof does not say what C_2 may depend on. We take it to be of this order rather than a "
            "constant, here and in band-constant. iota* is c2."
        ),
    ),
    Inequality(
        "azuma-applied",
        exp(-(level**2) / total) <= exp(-(level**2) / (count * step**2)),
        given={"c_k <= eta*C_2": total <= count * step**2, "some step moves": total > 0},
        covers=[40],
        supports="i",
        where="Appendix E.2, Azuma's inequality with the bound on c_k",
        note=f"{STEP} C_0 is defined at T, for which we read T1.",
    ),
    Identity(
        "band-level",
        Eq(exp(-(level**2) / (count * step**2)), exp(-log_delta)),
        given={
            "the level": Eq(level, sqrt(step**2 * count * log_delta)),
            "signs": (step > 0) & (count > 0) & (log_delta > 0),
        },
        covers=[41],
        supports="i",
        where="Appendix E.2, the level that has probability delta",
        note=STEP,
    ),
    Inequality(
        "band-root",
        Abs(now - iota_star) <= sqrt(C_0**2 + level),
        given={"line 40": (now - iota_star) ** 2 - C_0**2 <= level},
        covers=[41],
        supports="i",
        where="Appendix E.2, the first inequality of the band",
    ),
    # Near T2, and without logarithms.
    Asymptotic(
        "band-constant",
        O(1, tilde=True).contains(sqrt(eta**2 * define("t", m / (eta * mu**2)) * C_2**2)),
        given=assumption_3_1.as_orders(),
        covers=[41],
        supports="i",
        where="Appendix E.2, after Azuma's inequality",
        note=(
            "The proof of Lemma E.4 says that Azuma's bound stays constant up to T2, which Assumption 3.1 "
            "does not ensure. Each step moves iota by about eta*sigma_p^2*d/(n*m), so this needs "
            "eta*sigma_p^2*d to be at most about m*n^2*SNR^2. The assumption allows it to be larger by a "
            "power of d."
        ),
        fix=(
            "Assume that eta*sigma_p^2*d is at most of order m*n^2*SNR^2, or use the pull of iota back to "
            "its equilibrium."
        ),
    ),
)
