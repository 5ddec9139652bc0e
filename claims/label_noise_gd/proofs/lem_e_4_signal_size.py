"""Proof of Lemma E.4: the signal stays under 0.01 before T2, and is over it at T2."""

from sympy import Abs, Eq, exp, log, symbols

from theorycheck import Identity, Inequality, Limit, Probe, at, define, exact, for_all, max_over

from ..second_stage import largest_start, least_start
from ..settings import label_noise
from ..stages import T1, second_stage, surely
from ..stages import noisy_T2 as T2
from ..symbols import eta, gamma, gamma_max, j, m, mu, r, sigma_0, w0_mu

gamma_r, next_r, w0_r, kappa, c2, elapsed = symbols("gamma_r next_r w0_r kappa c2 elapsed")
C_0 = define("C_0", 6)
_at_T1 = {"on": label_noise, "probability": surely, "horizon": T1}

closing = C_0 / (sigma_0 * mu) * gamma_max.at(T1)
closing_with_the_start = C_0 / (sigma_0 * mu) * at(max_over(gamma + j * w0_mu, r), T1)

STEPS = (
    Inequality(
        "ii-against-iv",
        define("log_signal", eta * mu**2 / (16 * m) * second_stage + log(least_start))
        <= log(exact("0.1") + largest_start),
        on=label_noise,
        covers=[20],
        supports="iv",
        finding="iv",
        where="Lemma E.4 at T2, the bound of (iv) against that of (ii), in logarithms",
        note="The two parts cannot both hold. This takes no runs, and a larger c2 makes it worse.",
    ),
    Probe(
        "signal-from-above",
        for_all(gamma.at(T1 + 1) + Abs(w0_mu) <= exp(2 * eta * mu**2 / m) * Abs(gamma.at(T1) + w0_mu), j, r),
        on=label_noise,
        probability=surely,
        horizon=T1 + 1,
        covers=[21],
        supports="ii",
        where="Appendix E.2, the upper bound on the signal, its first inequality at T = T1 + 1",
        note=(
            "The upper bound on the signal has gamma inside the absolute value on its right, which makes it "
            "false for a negative initial weight. With |gamma| + |<w0, mu>| on both sides the bound follows."
        ),
        typo=True,
        repair=Inequality(
            "signal-from-above-outside",
            Abs(next_r) + Abs(w0_r) <= exp(kappa) * (Abs(gamma_r) + Abs(w0_r)),
            given={
                "Eq (4), with slopes of at most 1": Abs(next_r - gamma_r) <= kappa * Abs(w0_r + gamma_r),
                "the rate": kappa >= 0,
            },
            where="Appendix E.2, with |gamma| + |<w0, mu>| on both sides",
            note="One step of one neuron, with gamma of either sign. kappa stands for 2*eta*mu^2/m.",
        ),
    ),
    # In logarithms, at T = T2 - 1, from the least start that Lemma B.2 allows the largest neuron.
    Inequality(
        "signal-cap",
        define("log_bound", 2 * eta * mu**2 / m * (second_stage - 1) + log(least_start))
        <= log(exact("0.01")),
        on=label_noise,
        covers=[21],
        supports="ii",
        where="Appendix E.2, the upper bound on the signal",
        note=(
            "The proof of Lemma E.4 says that growth at the rate 2*eta*mu^2/m keeps the signal under 0.01 "
            "until T2, and it does not. T2 is chosen so that even a slower rate takes the signal past 0.01. "
            "So part (ii), gamma <= 0.1, is left unproved."
        ),
        fix="End the second stage when gamma first reaches 0.1, and bound that time separately.",
    ),
    Inequality(
        "closing-growth",
        next_r >= exp(kappa / 2) * gamma_r,
        given={
            "line 17": next_r >= gamma_r + kappa * (w0_r + gamma_r),
            "the neuron points along its class": w0_r >= 0,
            "gamma is not negative": gamma_r >= 0,
            "the rate is small": (kappa >= 0) & (kappa <= 2),
        },
        covers=[50],
        supports="iv",
        where="Appendix E.2, the growth of gamma up to T2, if line 17 holds",
        note="One step of one neuron. kappa stands for eta*mu^2/(2*m*(1 + exp(c2))).",
    ),
    Identity(
        "closing-factor",
        Eq(exp(eta * mu**2 / (4 * m * (1 + exp(c2))) * elapsed), C_0 / (sigma_0 * mu)),
        given={"T2 - T1": Eq(elapsed, log(6 / (sigma_0 * mu)) * 4 * m * (1 + exp(c2)) / (eta * mu**2))},
        covers=[51, 52],
        supports="iv",
        where="Appendix E.2, the factor of growth at T2",
        note="We read the t of line 50 as T2 - T1. This C_0 is not that of line 40 or of Appendix E.1.",
    ),
    Probe(
        "closing-size",
        closing >= exact("0.01"),
        **_at_T1,
        shows={"left side": closing},
        covers=[53],
        supports="iv",
        finding="lem-4.4/iii",
        where="Appendix E.2, the last inequality, for the largest gamma",
        note=(
            "It needs gamma at T1 to be of order sigma_0*mu, as Lemma 4.4 (iii) says. Only gamma together "
            "with the initial weight is. The repair concerns this line alone, and not the growth before it."
        ),
        repair=Probe(
            "closing-size-with-the-start",
            for_all(closing_with_the_start >= exact("0.01") + max_over(Abs(w0_mu), r), j),
            **_at_T1,
            where="Appendix E.2, with the B of Appendix E.1 for gamma, less the initial weight at the end",
        ),
    ),
    Limit(
        "closing-gamma",
        gamma_max.at(T2) >= exact("0.01"),
        on=label_noise,
        probability=surely,
        shows={"largest gamma at T2": gamma_max.at(T2), "largest gamma at T1": gamma_max.at(T1)},
        covers=range(50, 54),
        supports="iv",
        finding="iv",
        where="Appendix E.2, the closing bound on gamma at T2, for the largest gamma",
        note=(
            "It cannot be meant for every neuron: one that points against its class keeps gamma under its "
            "initial weight."
        ),
    ),
)
