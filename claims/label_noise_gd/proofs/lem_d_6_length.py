"""Lines 1 to 4 of the proof of Lemma D.6: the length of v."""

from typing import Any

from sympy import Eq, log, sqrt, symbols

from theorycheck import Asymptotic, Identity, Inequality, Omega, exact

from ..assumption import assumption_3_1
from ..shift import delta, lam, on_runs, v_norm2
from ..symbols import d, n, sigma_p

L, x_1, x_2, z_1, z_2 = symbols("L x_1 x_2 z_1 z_2")


def double_count(sequel: str, **options: Any) -> Identity:
    """The squared norm of x + z in two coordinates, as Appendices D.3 and E.3 both expand it."""
    norm2 = (x_1 + z_1) ** 2 + (x_2 + z_2) ** 2
    squares = x_1**2 + x_2**2 + z_1**2 + z_2**2
    ordered_pairs = 2 * (x_1 * z_1 + x_2 * z_2)
    return Identity(
        "double-count",
        Eq(norm2, squares + 2 * ordered_pairs),
        given={"the two are nearly orthogonal": (x_1 >= 1) & (z_2 >= 1) & (100 * (x_2**2 + z_1**2) <= 1)},
        typo=True,
        note="The double sum already has each pair twice, so the factor 2 before it is one too many.",
        repair=Identity("single-count", Eq(norm2, squares + ordered_pairs), note=sequel),
        **options,
    )


def _norm_bound(logarithm: Any) -> Any:
    return lam**2 * n * sigma_p**2 * d + 4 * n**2 * lam**2 * sigma_p**2 * sqrt(2 * d * logarithm)


STEPS = [
    double_count(
        "The step norm-bound checks the next line on the true norm.",
        covers=[1, 2],
        where="Appendix D.3, the expansion of the squared norm of v, for two samples",
    ),
    on_runs(
        "norm-bound",
        v_norm2 <= _norm_bound(log(4 * n**2 / delta)),
        covers=[3],
        where="Appendix D.3, the norm of v by Lemma B.1",
    ),
    Inequality(
        "norm-cross-terms",
        _norm_bound(L) <= 4 * lam**2 * n * sigma_p**2 * d,
        given={"L is a logarithm": L >= 0, "d is large": 9 * d >= 32 * n**2 * L},
        covers=[4],
        where="Appendix D.3, the norm of v by the condition on d; L is log(4*n^2/delta)",
    ),
    Asymptotic(
        "norm-condition",
        Omega(n**2 * log(4 * n**2 / delta), tilde=True).contains(d),
        given=assumption_3_1.as_orders("dimension"),
        where="Appendix D.3, that condition from Assumption 3.1",
    ),
    Identity(
        "norm-value",
        Eq(4 * lam**2 * n * sigma_p**2 * d, exact("0.02") ** 2 * sigma_p**2),
        covers=[4],
        where="Appendix D.3, the norm of v by the value of lambda",
    ),
]
