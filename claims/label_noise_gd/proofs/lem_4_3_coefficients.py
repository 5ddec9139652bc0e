"""The proof of Lemma 4.3, lines 11 to 16: the noise stays memorised and the signal stays small."""

from typing import Any

from sympy import Abs, Eq, Max, Rational, exp, log, sqrt, symbols

from theorycheck import (
    Asymptotic,
    Check,
    Identity,
    Inequality,
    O,
    Probe,
    define,
    for_all,
    snapshots,
    sum_over,
)

from ..assumption import assumption_3_1
from ..reference_weights import signal_slope, while_fitting
from ..scalars import loss_slope
from ..settings import plain_gd
from ..stages import DELTAS, T1
from ..symbols import (
    SNR,
    d,
    delta,
    eta,
    gamma,
    gamma_next,
    i,
    j,
    m,
    mu,
    n,
    r,
    sigma_0,
    tau,
    train_loss,
)
from .lem_4_3_loss import budget, gained, logistic_slope, norm2, slope_below_memorisation, z

beta_hat = define("beta_hat", sqrt(2 * log(8 * m / delta)) * sigma_0 * mu)
"""The bound that the proof of Lemma 4.2 puts on gamma."""

# One neuron and one sample: bar is rho_bar, and total is a sum over the second stage.
bar, total, b = symbols("rho_bar total beta_hat")
# One neuron, and the slopes of one sample of each label.
w_mu, start, one_gamma, l_plus, l_minus = symbols("w_mu w0_mu gamma l_plus l_minus")
_by_induction = {
    "Lemma B.2": (Abs(start) <= b) & (b <= Rational(1, 100)),
    "the induction": (one_gamma >= 0) & (one_gamma <= 2 * b),
    "a slope": (l_plus > -Rational(1, 2)) & (l_plus < 0),
}
factor = 2 * eta * b / (n * m) * mu**2
item_4 = assumption_3_1.as_orders("sigma_0-lower", "sigma_0-upper")


def _one_step(name: str, activation: Any, **options: Any) -> Probe:
    step = Eq(gamma_next, gamma - eta / (n * m) * sum_over(loss_slope * activation, i) * mu**2)
    return Probe(
        name, for_all(step, j, r, during=snapshots(T1, T1 + 1)), on=plain_gd, horizon=T1 + 1, **options
    )


def _by_memorisation(name: str) -> list[Check]:
    """The growth of gamma over all n samples, without Eq (9) and so for any m."""
    return [
        slope_below_memorisation(f"slope-{name}"),
        Asymptotic(
            f"growth-{name}",
            O(b / d ** Rational(3, 4), tilde=True).contains(n * factor * total),
            given={**item_4, "a sample's slopes": O(tau, tilde=True).contains(total)},
            where="Appendix D.2",
            note="So gamma grows by a vanishing share of beta_hat, and the induction closes.",
        ),
    ]


STEPS = [
    Inequality(
        "never-falls",
        bar + gained >= bar,
        given={"a norm": norm2 >= 0},
        covers=[11],
        supports="rho-bar",
        where="Appendix D.2, the update of rho_bar",
    ),
    Inequality(
        "slope-sign",
        logistic_slope >= 0,
        supports="rho-bar",
        where="Appendix D.2, the reason given for that update",
        note=(
            "The proof of Lemma 4.3 cites l' >= 0, but the logistic loss has l' < 0, as the argument needs."
        ),
        typo=True,
        repair=Inequality("slope-is-negative", logistic_slope <= 0, where="Appendix D.2"),
    ),
    Identity(
        "signal-update",
        Eq(l_plus * 2 * Max(0, w_mu) + l_minus * 2 * Max(0, -w_mu), (l_plus + l_minus) * 2 * Max(0, w_mu)),
        given={
            "both slopes": (l_plus > -Rational(1, 2)) & (l_plus < 0) & Eq(l_minus, l_plus),
            "the signal is small": Abs(w_mu) <= Rational(1, 100),
        },
        covers=[12],
        supports="gamma",
        finding="homogeneity",
        typo=True,
        where="Appendix D.2, the sum for gamma against Eq (4), for one sample of each label",
        repair=_one_step("signal-update-with-label", signal_slope, where="Appendix D.2"),
    ),
    Probe(
        "activation",
        for_all(
            gamma_next - gamma <= 2 * eta * beta_hat / (n * m) * mu**2 * sum_over(Abs(loss_slope), i),
            j,
            r,
            during=while_fitting,
        ),
        on=plain_gd,
        sweep={delta: DELTAS},
        probability=1 - delta,
        horizon=2 * T1,
        covers=[13],
        supports="gamma",
        where="Appendix D.2, inequality (a) for gamma, step by step",
        note=(
            "beta_hat is read as the bound of Lemma 4.2, which also bounds <w0, mu>. The largest gamma "
            "itself is far smaller, and would not do."
        ),
    ),
    Inequality(
        "activation-constant",
        -l_plus * 2 * Max(0, start + one_gamma) <= -2 * b * (l_plus + l_minus),
        given={**_by_induction, "like slopes": Eq(l_minus, l_plus)},
        covers=[13],
        supports="gamma",
        where="Appendix D.2, inequality (a) for gamma, for one sample of each label",
        note=(
            "Inequality (a) for gamma bounds sigma' by 2*beta_hat, but the induction gives only 6*beta_hat, "
            "even if beta_hat also bounds the initial weight. The next lines hide the constant."
        ),
        repair=Inequality(
            "activation-with-6",
            -l_plus * 2 * Max(0, start + one_gamma) <= -6 * b * l_plus,
            given=_by_induction,
            where="Appendix D.2, with 6*beta_hat",
        ),
    ),
    Probe(
        "slopes-and-loss",
        sum_over(Abs(loss_slope), i, during=(T1, T1 + 1)) <= sum_over(train_loss, during=(T1, T1 + 1)),
        on=plain_gd,
        horizon=T1 + 1,
        covers=[14],
        supports="gamma",
        where="Appendix D.2, inequality (b) for gamma, at T = T1 + 1 and less the common terms",
        note=(
            "In the bound on gamma, inequality (b) puts L_S, the mean of the n losses, where their sum is "
            "needed. The assumption on sigma_0 leaves room for the lost factor n."
        ),
        repair=[
            Inequality(
                "slope-below-loss",
                Abs(logistic_slope) <= log(1 + exp(-z)),
                where="Appendix D.2",
                note="Summed over i, this gives n*L_S.",
            ),
            *_by_memorisation("with-the-factor-n"),
        ],
    ),
    Asymptotic(
        "eq-9",
        O(factor * budget, tilde=True).contains(factor * total),
        given={"Eq (9)": O(budget, tilde=True).contains(total)},
        covers=[15],
        supports="gamma",
        where="Appendix D.2, inequality (c) for gamma",
    ),
    Asymptotic(
        "width",
        O(n * SNR**2, tilde=True).contains((factor * budget).subs(b, sigma_0 * mu)),
        covers=[16],
        supports="gamma",
        where="Appendix D.2, last line, first inequality",
        note=(
            "The last line of the bound on gamma drops a factor m^2 that comes from Eq (9). That needs m to "
            "be below a power of d, and Assumption 3.1 puts no upper bound on m. A different short argument, "
            "which bounds the summed slopes by the growth of rho_bar, works for every m."
        ),
        repair=_by_memorisation("for-any-width"),
    ),
    Asymptotic(
        "induction-closes",
        O(sigma_0 * mu / d ** Rational(1, 8), tilde=True).contains(n * SNR**2),
        given=item_4,
        covers=[16],
        supports="gamma",
        where="Appendix D.2, inequality (d) for gamma",
        note=(
            "n*SNR^2 must be below beta_hat. The condition on the SNR that the proof quotes is too weak for "
            "that, but item 4 of the assumption gives it with a power of d to spare."
        ),
    ),
]
