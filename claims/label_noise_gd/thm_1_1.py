"""Theorem 1.1: the informal summary of Theorems 3.2 and 3.3.

The measurements are those of the two theorems, so these checks train nothing more.
"""

from dataclasses import replace

from sympy import And, Eq, log, sqrt

from theorycheck import Assumption, Asymptotic, Claim, Inequality, Item, O, Omega, Scaling, exact, mean_over

from .assumption import assumption_3_1
from .ladders import in_eta, in_mu
from .second_order import rate, settled
from .settings import label_noise, sec_5
from .stages import noisy_T, plain_T
from .symbols import SNR, d, eps, eta, m, mu, n, sigma_p, tau, train_loss
from .thm_3_2 import error_at_the_fit, time_to_fit
from .thm_3_3 import corrected_time

fitting_time = m**2 * tau / eps
signal_time = m / (eta * mu**2)

low_snr = Assumption("thm-1.1", [Item("low-snr", 1 / (n * SNR**2) >= 1, hidden=True)])
"""All that the theorem itself assumes."""

# sigma_0 is the algorithm's to choose, so the theorem needs only that item 4 allows some value.
item_4 = assumption_3_1.as_orders("sigma_0-lower", "sigma_0-upper")
least_sigma_0, largest_sigma_0 = (item.relation.rhs for item in assumption_3_1.items if item.id in item_4)
room_for_sigma_0 = O(largest_sigma_0, tilde=True).contains(least_sigma_0)

LONG_RUNS = "runs inside the assumption until the signal is learnt, which takes over 1e10 steps, or a proof"

claim = Claim(
    "thm-1.1",
    "Informal: plain GD overfits, and label noise GD generalises",
    assumes=assumption_3_1,
    uses=["thm-3.2", "thm-3.3"],
    note=(
        "The theorem names only the condition on the SNR. We judge it under Assumption 3.1, which it "
        "summarises. We read 'polynomial' as for T* in Proposition 4.1, with any power of 1/eta, and 'high "
        "probability' as in Theorem 3.2. Each algorithm has its own time."
    ),
    statement=[
        replace(
            time_to_fit,
            id="i-time",
            where="Theorem 1.1 (i), the loss reaches eps within the polynomial time of Theorem 3.2",
        ),
        replace(
            error_at_the_fit,
            id="i-test-error",
            where="Theorem 1.1 (i), the test error is Omega(1), with the constant of Theorem 3.2",
        ),
        Scaling(
            "ii-train-loss",
            mean_over(train_loss, during=settled),
            Omega(1),
            on=label_noise,
            ladders=[in_eta, in_mu],
            horizon=settled[1],
            seeds_factor=0.25,
            extrapolates="the loss is measured once memorisation is stationary, before the signal is learnt",
            settled_by=LONG_RUNS,
            where="Theorem 1.1 (ii), the training loss",
        ),
        Scaling(
            "ii-test-error",
            log(1 / SNR) / rate,
            O(signal_time * tau * log(1 / SNR)),
            on=label_noise,
            ladders=[in_eta],
            horizon=settled[1],
            seeds_factor=0.25,
            extrapolates=(
                "we take the test error to vanish once the signal has grown by a factor 1/SNR, at the rate "
                "measured once memorisation is stationary"
            ),
            settled_by=LONG_RUNS,
            where="Theorem 1.1 (ii), the test error is o(1) after polynomial time",
            note=(
                "Any polynomial will do here. Ours is of second order in 1/eta, so this part could hold even "
                "if the time of Theorem 3.3 does not."
            ),
        ),
        replace(
            corrected_time,
            id="ii-test-error-on-runs",
            weaker=False,
            where="Theorem 1.1 (ii), the test error of a small network, after polynomial time",
        ),
    ],
    steps=[
        Asymptotic(
            "regime",
            room_for_sigma_0,
            given={
                **low_snr.as_orders(),
                **assumption_3_1.as_orders("dimension"),
                "signal and noise have a fixed scale": Eq(mu, 1) & Eq(sigma_p, 1),
            },
            assumes=low_snr,
            where="Theorem 1.1, against item 4 of Assumption 3.1",
            note=(
                "Theorem 1.1, an informal summary, assumes only a low SNR, but is proved from Assumption "
                "3.1, which excludes most of that regime. Up to logarithms, item 4 needs d >= n^4 and "
                "n*SNR^2 <= 1/n^4. Section 5, with n = 200 and d = 2000, is far outside."
            ),
            fix=(
                "State Theorem 1.1 under Assumption 3.1, say that this needs d >= n^4, and say that Section "
                "5 lies outside it."
            ),
            repair=Asymptotic(
                "regime-narrowed",
                room_for_sigma_0,
                given={
                    "d is at least n^4": Omega(n**4, tilde=True).contains(d),
                    "the signal is weak": Omega((n * mu / sigma_p) ** 8, tilde=True).contains(d),
                },
                assumes=low_snr,
                weaker=True,
                where="Theorem 1.1, for d >= n^4 and d >= (n*mu/sigma_p)^8",
            ),
        ),
        Asymptotic(
            "regime-is-narrow",
            Omega(n**4, tilde=True).contains(d) & O(1 / n**4, tilde=True).contains(n * SNR**2),
            given=item_4,
            where="What item 4 of Assumption 3.1 asks of d and the SNR",
        ),
        Inequality(
            "section-5-is-outside",
            (d < n**2) & (least_sigma_0 >= 300 * largest_sigma_0),
            given={
                "Section 5": And(*(Eq(each, exact(str(sec_5.values[each]))) for each in (n, d, mu, sigma_p)))
            },
            assumes=low_snr,
            where="Section 5, against items 1 and 4 of Assumption 3.1",
            note=(
                "The hidden constants and logarithms are taken as 1. The paper does not claim that Section 5 "
                "meets the assumption, but offers it as a test of the theorems."
            ),
        ),
        Asymptotic(
            "plain-time-is-polynomial",
            O(fitting_time, tilde=True).contains(plain_T),
            given={"eps is small": eps <= 1},
            supports="i-time",
            where="The time of Theorem 3.2 is polynomial",
        ),
        Asymptotic(
            "noisy-time-is-polynomial",
            O(signal_time, tilde=True).contains(noisy_T),
            given=assumption_3_1.as_orders("snr"),
            supports="ii-test-error",
            where="The time of Theorem 3.3 is polynomial",
        ),
        Asymptotic(
            "error-vanishes",
            O(1 / sqrt(d), tilde=True).contains(n**2 / d),
            given=item_4,
            supports="ii-test-error",
            where="The bound 2*exp(-C*d/n^2) of Theorem 3.3 is o(1)",
            note="Item 1 alone lets d/n^2 stay bounded. Item 4 makes it grow with d.",
        ),
    ],
)
