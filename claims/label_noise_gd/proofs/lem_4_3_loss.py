"""The proof of Lemma 4.3, lines 1 to 10: the loss falls below eps."""

from typing import Any

from sympy import Abs, Eq, Max, Rational, exp, log, sqrt, symbols

from theorycheck import Asymptotic, Identity, Inequality, O, Probe, at, for_all, mean_over, snapshots

from ..reference_weights import T2, alignment, distance2, star_output
from ..scalars import loss_slope
from ..settings import plain_gd
from ..stages import T1, TARGETS, surely
from ..symbols import d, eps, eta, grad_norm2, i, m, margins, n, sigma_p, tau, train_loss, y

# One coordinate of W, of the next W, of W* and of the gradient.
w, w_next, w_star, g = symbols("w w_next w_star g")
# One sample: z is its margin, slope is l', and u is y <grad f, W*>.
z, slope, u = symbols("z slope u")
# The loss, its sum over N steps, and the squares of the gradient's norm and of the distance at T1.
L, total, N, G, D, C = symbols("L total N G D C")
# One neuron of that sample's class: now is <w, xi>.
now, norm2, alpha = symbols("now xi_norm2 alpha")

logistic_slope = -1 / (1 + exp(z))
gained = -eta / (n * m) * logistic_slope * 2 * Max(0, now) * norm2
"""What one step adds to rho_bar."""

c_summed = {"(c) summed, with eta*G <= L": 3 * eta * total <= D + 2 * eta * eps * N}

budget = m**3 * n / (eta * sigma_p**2 * d)
"""The order that Eq (9) gives the sum of the losses."""

steps_taken = T2 - T1 + 1
first_distance = at(distance2, T1)


def _as_the_stage_opens(name: str, relation: Any, **options: Any) -> Probe:
    return Probe(
        name,
        for_all(relation, during=snapshots(T1, T1 + 1)),
        on=plain_gd.but({eps: "0.05"}),
        probability=surely,
        horizon=T1 + 1,
        **options,
    )


def _with_the_distance(name: str, relation: Any, **options: Any) -> Probe:
    return Probe(name, relation, on=plain_gd, probability=surely, horizon=T1, sweep={eps: TARGETS}, **options)


def _homogeneity(label: Any) -> Any:
    return Eq(alignment, mean_over(loss_slope * (2 * margins - label * star_output), i))


def slope_below_memorisation(name: str) -> Inequality:
    """Our bound on a sample's summed slopes. Unlike Eq (9) it does not go through W*."""
    return Inequality(
        name,
        Abs(logistic_slope) <= 2 * tau * gained,
        given={
            "Lemma 4.2 (i) and Lemma C.1": now >= Rational(1, 2),
            "Lemma B.1": norm2 >= sigma_p**2 * d / 2,
        },
        where="Appendix D.2, for a sample's leading neuron",
        note="rho_bar stays below alpha (Proposition 4.1), so a sample's slopes sum to at most 2*tau*alpha.",
    )


STEPS = [
    Identity(
        "expansion",
        Eq((w - w_star) ** 2 - (w_next - w_star) ** 2, 2 * eta * g * (w - w_star) - eta**2 * g**2),
        given={"one step of GD": Eq(w_next, w - eta * g)},
        covers=range(1, 4),
        supports="loss",
        where="Appendix D.2, the first two equalities",
        note="One coordinate.",
    ),
    _as_the_stage_opens(
        "homogeneity",
        _homogeneity(1),
        covers=[4],
        supports="loss",
        where="Appendix D.2, equality (a), less the common terms",
        note=(
            "The proof of Lemma 4.3 leaves the label y_i off <grad f, W*>, in (a) and in the reason for (b), "
            "and off the signal in the sum for gamma. Lemma D.5 and Eq (4) have it, and with it each of "
            "these lines holds."
        ),
        typo=True,
        repair=_as_the_stage_opens("homogeneity-with-label", _homogeneity(y), where="Appendix D.2"),
    ),
    _as_the_stage_opens(
        "reference-margin",
        for_all(star_output >= 2 * log(2 / eps), i),
        covers=[5],
        supports="loss",
        finding="homogeneity",
        where="Appendix D.2, inequality (b), term by term as the text gives it",
        typo=True,
        repair=Inequality(
            "reference-margin-with-label",
            slope * (2 * z - u) >= slope * (2 * z - 2 * log(2 / eps)),
            given={"Lemma D.5": u >= 2 * log(2 / eps), "the loss falls": slope <= 0},
            where="Appendix D.2",
        ),
    ),
    Inequality(
        "convexity",
        2 * logistic_slope * (2 * z - 2 * log(2 / eps)) >= 4 * (log(1 + exp(-z)) - eps / 2),
        covers=[6],
        supports="loss",
        where="Appendix D.2, inequality (c)",
        note="One term of the sum over i.",
    ),
    Inequality(
        "descent",
        4 * eta * (L - eps / 2) - eta**2 * G >= 2 * eta * (L - eps),
        given={
            "Lemma D.5": G <= C * sigma_p**2 * d * L,
            "the learning rate": eta * C * sigma_p**2 * d <= 2,
            "a loss": L >= 0,
        },
        covers=[7],
        supports="loss",
        where="Appendix D.2, inequality (d)",
    ),
    _as_the_stage_opens(
        "learning-rate",
        eta * grad_norm2 <= train_loss,
        supports="loss",
        where="Appendix D.2, what (d) and the sum need of the learning rate",
    ),
    Inequality(
        "sum",
        total <= (D + eta * eps * N) / (2 * eta),
        given={**c_summed, "the step distance-dominates": eta * eps * N <= D},
        covers=[8],
        supports="loss",
        where="Appendix D.2, the sum from T1 to T2",
        note=(
            "Summing (d) gives 2*eta*eps for each step, where eta*eps is printed. The printed line is true "
            "all the same: it follows from (c), with half the learning rate that (d) allows."
        ),
    ),
    _with_the_distance(
        "distance-dominates",
        (first_distance + eta * eps * steps_taken) / (2 * eta) <= first_distance / eta,
        covers=[9],
        supports="loss",
        where="Appendix D.2, second inequality of Eq (9)",
        note="This needs the distance to be large. Lemma D.5, which is cited, bounds it from above.",
    ),
    Asymptotic(
        "sum-order",
        O(budget, tilde=True).contains(D / eta),
        given={"Lemma D.5": O(sqrt(m**3 * n / (sigma_p**2 * d)), tilde=True).contains(sqrt(D))},
        covers=[10],
        supports="loss",
        where="Appendix D.2, last line of Eq (9)",
    ),
    _with_the_distance(
        "average",
        first_distance / (eta * steps_taken) <= eps,
        supports="loss",
        where="Appendix D.2, from Eq (9) to a loss below eps",
        note=(
            "Eq (9) hides a factor of order log(2/eps)^2, from W*, so over the printed T2 it bounds the mean "
            "loss only by eps times that factor. The paper's argument works with T2, and the time of Theorem "
            "3.2, longer by that factor. The printed times follow from a different short argument, which "
            "bounds the summed losses by the growth of rho_bar."
        ),
        repair=[
            Inequality(
                "average-over-longer",
                total / N <= eps,
                given={**c_summed, "a longer stage": N >= D / (eta * eps), "a distance": D > 0},
                where="Appendix D.2, the paper's argument with a longer T2",
            ),
            slope_below_memorisation("slopes-are-summable"),
            Inequality(
                "loss-below-slope",
                log(1 + exp(-z)) <= 2 * Abs(logistic_slope),
                given={"the other class's output is at most 1": z >= -1},
                where="Appendix D.2",
            ),
            Inequality(
                "average-over-printed",
                total / N <= eps,
                given={
                    "slopes-are-summable and loss-below-slope": total <= 4 * tau * alpha,
                    "half the second term of T2": N >= budget / (2 * eps),
                    "m is at least a logarithm": m**2 >= 8 * alpha,
                },
                where="Appendix D.2, with the printed T2",
                note=(
                    "Item 2 of the assumption gives this width if its tilde may hide alpha, and so "
                    "log(1/eps). Proposition 4.1 asks the same of the tilde in item 1."
                ),
            ),
        ],
    ),
]
