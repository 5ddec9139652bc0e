"""The proof of Lemma 4.4, lines 5 to 8, on the signal."""

from typing import Any

from sympy import Abs, Eq, Rational, exp, log, sqrt, symbols

from theorycheck import Asymptotic, Identity, Inequality, O, Probe, for_all

from ..assumption import assumption_3_1
from ..least_slope import POSSIBLE, c0, proofs_T1
from ..settings import label_noise
from ..stages import T1, surely
from ..symbols import SNR, d, delta, eta, gamma, j, m, mu, n, r, sigma_0, start_size, w0_mu

# For the solver: start is the largest |<w0, mu>|, unit is sigma_0*mu, and E is the exponent of line 8.
g, start, unit, E = symbols("gamma start unit E")
# log_growth is log((gamma + |<w0, mu>|)/|<w0, mu>|) at T1, n_SNR2 is n*SNR^2, and x is the start's size.
log_growth, n_snr2, x = symbols("log_growth n_SNR2 x")
rate = 2 * eta * mu**2 / m
exponent = n * SNR**2 * log(20 / start_size)
LEMMA_B_2 = {"Lemma B.2": start >= unit / 2, "sigma_0*mu is positive": unit > 0}


def _tends_to_zero(name: str, time: Any, given: dict[str, Any], **options: Any) -> Asymptotic:
    """Lemma D.1's exponent at `time` is polynomially small."""
    return Asymptotic(
        name,
        O(d ** Rational(-3, 4), tilde=True).contains(rate * time),
        given={**assumption_3_1.as_orders("sigma_0-lower", "sigma_0-upper"), **given},
        **options,
    )


STEPS = [
    Probe(
        "signal",
        for_all(gamma.at(T1) + Abs(w0_mu) <= exp(rate * T1) * Abs(w0_mu), j, r),
        on=label_noise,
        probability=surely,
        horizon=T1,
        covers=[5],
        supports="iii",
        where="Proof of Lemma 4.4, first inequality for gamma, at the T1 that it substitutes",
        note="Lemma D.1 is proved for plain GD, so its bound is measured here with label noise.",
    ),
    Inequality(
        "signal-time",
        log_growth <= 8 * n_snr2 * log(1 / x),
        given={
            "Lemma D.1 at the T1 just derived": log_growth <= 8 * n_snr2 * log(20 / x) / c0,
            **POSSIBLE,
            "the SNR is low": (n_snr2 > 0) & (n_snr2 <= Rational(1, 10**6)),
            "the start is small": (x > 0) & (x <= Rational(1, 10)),
            "C_0 is not small": c0 >= Rational(1, 3),
        },
        covers=[5],
        supports="iii",
        where="Proof of Lemma 4.4, first inequality for gamma, in logarithms",
        note=(
            "The upper bound on gamma substitutes the T1 of Lemma 4.2's proof, but the T1 just derived is "
            "more than twice as long. So Lemma D.1 does not give the line. With the longer T1 the exponent "
            "still tends to 0. Here x is sigma_0*sigma_p*sqrt(d)."
        ),
        typo=True,
        repair=_tends_to_zero(
            "signal-doubles-at-its-own-t1",
            proofs_T1(c0),
            {"C_0 is a constant": O(c0).contains(1)},
            where="Proof of Lemma 4.4, the exponent of line 5 with the derived T1",
        ),
    ),
    _tends_to_zero(
        "signal-doubles",
        T1,
        {},
        covers=[5],
        supports="iii",
        where="Proof of Lemma 4.4, the exponent in the second inequality for gamma",
        note=(
            "The factor 2 needs this exponent to be at most log(2). The condition on the SNR that the "
            "proof quotes gives only 8, but item 4 of the assumption gives this."
        ),
    ),
    Asymptotic(
        "signal-order",
        O(sigma_0 * mu, tilde=True).contains(g),
        given={
            "line 5": g + start <= 2 * start,
            "Lemma B.2": start <= sqrt(2 * log(8 * m / delta)) * sigma_0 * mu,
            "delta is a probability": delta < 1,
        },
        supports="iii",
        where="Proof of Lemma 4.4, the order of gamma",
    ),
    Identity(
        "signal-exponent",
        Eq(c0 * eta * mu**2 / (8 * m) * proofs_T1(c0), exponent / 2),
        given={"C_0 is positive": c0 > 0},
        covers=[7],
        supports="iii",
        where="Proof of Lemma 4.4, the exponent of the lower bound at T1, in terms of the SNR",
    ),
    Inequality(
        "signal-start",
        exp(E / 2) * start >= exp(E) * unit,
        given={**LEMMA_B_2, "the exponent is small": (E > 0) & (E <= Rational(1, 1000))},
        covers=[8],
        supports="iii",
        where="Proof of Lemma 4.4, first inequality of the last line, with E for its exponent",
        note=(
            "The proof's last line drops two factors 1/2: the exponent before it is half of the printed one, "
            "and Lemma B.2 gives only sigma_0*mu/2. That bound follows, and has the same order."
        ),
        repair=Inequality(
            "signal-start-halved",
            exp(E / 2) * start >= unit / 2,
            given={**LEMMA_B_2, "the exponent is positive": E > 0},
            where="Proof of Lemma 4.4, the last line with sigma_0*mu/2",
            note="unit is sigma_0*mu. iii-carries-lemma-e.4 needs no more.",
        ),
    ),
    Inequality(
        "signal-floor",
        exp(exponent) * sigma_0 * mu >= sigma_0 * mu,
        given={"the start is small": start_size <= 1},
        covers=[8],
        supports="iii",
        where="Proof of Lemma 4.4, last inequality",
    ),
]
