"""Lines 12 to 15 of the proof of Lemma D.6: the size of <w, v>.

For one filter w, a stands for <w, xi> and b for <w, v>. L is sqrt(log(12*m*n/delta))*sigma_0*sigma_p*sqrt(d).
"""

from typing import Any

from sympy import Abs, Eq, Rational, sqrt, symbols

from theorycheck import Asymptotic, Inequality, O, Probe, Readings, at, exact, for_all, mean_over, sum_over

from ..assumption import assumption_3_1
from ..lem_4_3 import mean_from_the_loss
from ..shift import delta, fit, initial_bound, lam, of_class, on_runs, positive, small_start, w_v
from ..stages import T1, plain_T
from ..symbols import d, i, j, m, n, r, rho, start_size, w0_xi
from .lem_d_6_fresh import spanned

a, b, a_2, b_2, L, tau = symbols("a b a_2 b_2 L tau")
samples, n_plus, total = symbols("samples n_plus total")

_small = {"the start is small": L <= Rational(1, 4)}
own_w_v = of_class(1, w_v)


def _every_neuron(time: Any) -> Any:
    return for_all(at(Abs(own_w_v), time) >= lam * (n - n * initial_bound), r)


_MEAN_INSTEAD = [
    on_runs("mean-neuron", at(mean_over(own_w_v, r), fit) >= lam * sum_over(positive, i) / 2, on=small_start),
    mean_from_the_loss,
    Inequality(
        "mean-neuron-suffices",
        (Abs(a * b) + Abs(a_2 * b_2)) / 2 >= lam / 2 * tau,
        given={
            "anti-concentration": (Abs(a) >= tau) & (Abs(a_2) >= tau) & (tau >= 0),
            "the mean": (b + b_2) / 2 >= lam * n_plus / 2,
            "the class is not empty": n_plus >= 1,
        },
        note="The last line of the proof, for two neurons. g is itself a mean over neurons.",
    ),
]

_as_cited = {
    "Lemma 4.3": total >= n_plus,
    "the classes are about even": (3 * n_plus >= samples) & (3 * n_plus <= 2 * samples) & (samples >= 20),
    "the start is small": (L > 0) & (L <= Rational(1, 4)),
}

STEPS = [
    on_runs(
        "cross-terms",
        for_all(Eq(at(Abs(w_v), fit), at(lam * Abs(sum_over(positive * (rho + w0_xi), i)), fit)), j, r),
        covers=[12, 14],
        where="Appendix D.3, the two equations for <w, v>",
        note="The two equations for <w, v> leave out the inner products between different noise vectors.",
        repair=[
            on_runs(
                "cross-terms-kept",
                for_all(Eq(at(w_v / lam, fit), at(sum_over(positive * spanned, i), fit)), j, r),
                tolerance=exact("1e-9"),
            ),
            Asymptotic(
                "cross-terms-absorbed",
                O(start_size, tilde=True).contains(n / sqrt(d)),
                given=assumption_3_1.as_orders("sigma_0-lower"),
                note="Lemma C.1's bound on them, up to logarithms, against the next lines' error term.",
            ),
        ],
    ),
    on_runs(
        "other-class-small",
        for_all(at(Abs(of_class(-1, w_v)), fit) <= lam * n * initial_bound, r),
        on=small_start,
        covers=[13],
        where="Appendix D.3, the upper bound on <w, v> for class -1",
        note="This line and the lower bound have a bracket too many. We read both as the next steps need.",
    ),
    Readings(
        "every-neuron",
        [
            on_runs(
                "first-fit",
                _every_neuron(fit),
                on=small_start,
                shows={"mean over neurons of <w, v>/(lambda*n)": at(mean_over(own_w_v, r) / (lam * n), fit)},
            ),
            Probe("printed-time", _every_neuron(plain_T), on=small_start, probability=1 - delta, horizon=T1),
        ],
        covers=[15],
        finding="lem-4.3/rho-bar",
        where="Appendix D.3, the lower bound on <w, v> for class +1, at the first fit or the theorem's time",
        note=(
            "The line cites rho_bar >= 1 for every neuron, but a neuron learns only from the samples that "
            "activate it. By our rough estimate the sum is near 0.28*n*sqrt(margin) for large n, and the "
            "margin at the theorem's time grows as log(m^2/eps), so large n and m may make the line true "
            "there. The proof needs only the mean over neurons."
        ),
        settled_by="a proof, or runs to the time of Theorem 3.2 with n and m in the thousands",
        repair=_MEAN_INSTEAD,
    ),
    Inequality(
        "class-count",
        total - n_plus * L >= samples - samples * L,
        given=_as_cited,
        where="Appendix D.3, the reason for that bound; total is a neuron's sum of rho_bar over class +1",
        note=(
            "The sum in <w, v> runs over one class, so Lemma 4.3 bounds it by about n/2, and the proof "
            "writes n. Only a constant changes."
        ),
        repair=Inequality(
            "class-count-halved",
            total - n_plus * L >= samples / 4,
            given=_as_cited,
            note="The last line of the proof has a factor n to spare.",
        ),
    ),
    Inequality(
        "quarter-and-half",
        (lam * n * L <= lam * n / 4) & (lam * (n - n * L) >= lam * n / 2),
        given=_small,
        covers=[13, 15],
        where="Appendix D.3, both bounds by the condition on sigma_0",
        note="L is sqrt(log(12*m*n/delta))*sigma_0*sigma_p*sqrt(d).",
    ),
    Asymptotic(
        "start-condition",
        O(1, tilde=True).contains(initial_bound),
        given=assumption_3_1.as_orders("sigma_0-upper") | {"counts": (n >= 1) & (m >= 1)},
        where="Appendix D.3, that condition from Assumption 3.1",
    ),
]
