"""Lemma D.4: under plain GD each sample's largest noise coefficient grows at least exponentially."""

from typing import Any

from sympy import Abs, Eq, Max, Rational, exp, log, symbols

from theorycheck import (
    Asymptotic,
    Claim,
    Constant,
    Inequality,
    Misprint,
    O,
    Omega,
    Probe,
    define,
    exact,
    for_all,
    indicator,
    max_over,
    min_over,
    snapshots,
    sum_over,
    t,
)

from .assumption import assumption_3_1
from .lem_d_2 import gain
from .lem_d_3 import clear_start, least_sigma_0
from .scalars import beta_bar, cross_bound, loss_slope
from .settings import plain_gd
from .stages import short_T1, surely
from .symbols import (
    d,
    delta,
    eta,
    i,
    j,
    m,
    n,
    r,
    rho_bar,
    rho_bar_max,
    rho_next,
    sigma_0,
    sigma_p,
    start_size,
    w0_xi,
    w_xi,
    xi_norm2,
    y,
)

C1 = Constant("C_1", "the least |l'| of the first stage; it starts near 1/2", value=Rational(1, 8))


def _own_class_max(quantity: Any) -> Any:
    return max_over(sum_over(quantity * indicator(Eq(y, j)), j), r)


def _at_snapshots(name: str, relation: Any, **options: Any) -> Probe:
    return Probe(
        name,
        for_all(relation, i, during=snapshots(0, short_T1)),
        on=clear_start,
        probability=1 - delta,
        horizon=short_T1,
        supports="bound",
        **options,
    )


largest_next = _own_class_max(rho_next)
B = define("B", rho_bar_max + exact("0.6") * beta_bar)

# One neuron and one sample of its class: start is <w0, xi> and now is <w, xi>. x is the rate of growth.
bar, start, now, norm2, cross = symbols("rho_bar start now xi_norm2 cross")
B_0, B_t, x, step, c, a, b = symbols("B_0 B_t x step C_1 alpha beta_bar")
H, size = symbols("H size")
OWN_CLASS = "The maximum is taken over j = y, the class for which rho_bar is defined."

claim = Claim(
    "lem-d.4",
    "Plain GD, lower bound on memorisation",
    assumes=assumption_3_1,
    uses=["eq-3", "prop-4.1/plain-sizes", "lem-b.1", "lem-b.2/largest-noise", "lem-c.1/noise", "lem-d.3"],
    note=(
        "The paper gives C_1 no value. Ours is 1/8 throughout, and T1 is the lemma's own. The proof of Lemma "
        "4.2 uses the lemma for four times as long; see lem-4.2/reaches-one."
    ),
    displays=4,
    statement=[
        Probe(
            "bound",
            for_all(
                rho_bar_max + beta_bar >= exp(C1 * gain / 2 * t) * start_size / 4, i, during=(0, short_T1)
            ),
            on=plain_gd,
            probability=surely,
            horizon=short_T1,
            where="Lemma D.4",
            note="The lemma states no probability. It takes that of Lemma 4.2.",
        ),
    ],
    steps=[
        Probe(
            "least-slope",
            min_over(Abs(loss_slope), i, during=(0, short_T1)) >= C1,
            on=plain_gd,
            probability=surely,
            horizon=short_T1,
            supports="bound",
            where="Proof of Lemma D.4, the reason for inequality (a)",
            note="The paper asserts this bound and does not prove it.",
        ),
        _at_snapshots(
            "largest-step",
            largest_next - rho_bar_max >= _own_class_max(eta * C1 / (n * m) * 2 * Max(0, w_xi) * xi_norm2),
            covers=[1],
            where="Proof of Lemma D.4, inequality (a)",
            note=f"{OWN_CLASS} Adding two maxima needs one neuron to lead in both, so this is measured.",
        ),
        Inequality(
            "activation",
            eta * c / (n * m) * 2 * Max(0, now) * norm2 >= gain * c / 2 * 2 * Max(0, start - 2 * cross + bar),
            given={
                "C_1 is positive": c > 0,
                "Lemma B.1": norm2 >= sigma_p**2 * d / 2,
                "Lemma C.1": Abs(now - start - bar) <= cross,
            },
            covers=[2],
            supports="bound",
            where="Proof of Lemma D.4, inequality (b)",
            note=f"One neuron. {OWN_CLASS}",
        ),
        Asymptotic(
            "condition-of-d.3",
            Omega(least_sigma_0(a), tilde=True).contains(sigma_0),
            given={
                **assumption_3_1.as_orders("sigma_0-lower"),
                "alpha is a logarithm": O(1, tilde=True).contains(a),
                "delta is a probability": delta < 1,
            },
            supports="bound",
            where="Proof of Lemma D.4, the use of Lemma D.3",
        ),
        _at_snapshots(
            "leading-neuron",
            _own_class_max(Max(0, w0_xi - 2 * cross_bound + rho_bar))
            >= rho_bar_max + Rational(2, 5) * beta_bar,
            covers=[3],
            where="Proof of Lemma D.4, inequality (c), less the common factor",
            note=OWN_CLASS,
        ),
        Inequality(
            "three-fifths",
            Max(0, start - 2 * cross + bar) >= bar + exact("0.6") * b,
            given={"the neuron that starts in the lead": start >= b, "Lemma D.3": b >= 5 * cross},
            supports="bound",
            where="Proof of Lemma D.4, the 0.6 in the definition of B",
            note=(
                "Inequality (c) has 2/5 of beta_bar, which is true but too little for B. Lemma D.3 gives the "
                "0.6 that B needs: 2/5 is the share that the cross term takes."
            ),
        ),
        _at_snapshots(
            "recursion",
            largest_next - rho_bar_max >= C1 * gain * B,
            covers=[4],
            where="Proof of Lemma D.4, first inequality for B, less B on both sides",
            note="It does not follow from (c) as printed, but from the step three-fifths.",
        ),
        Inequality(
            "power",
            (1 + x) * B_t >= (1 + x) ** step * B_0,
            given={"induction": B_t >= (1 + x) ** step * B_0, "x > 0": x > 0, "B starts above 0": B_0 > 0},
            covers=[4],
            supports="bound",
            where="Proof of Lemma D.4, second inequality for B",
        ),
        Inequality(
            "exponential",
            (1 + x) ** step >= exp(x * step / 2),
            given={"x > 0": x > 0, "x <= 2": x <= 2, "t >= 0": step >= 0},
            covers=[4],
            supports="bound",
            where="Proof of Lemma D.4, third inequality for B",
        ),
        Inequality(
            "rate-is-small",
            c * gain <= 2,
            given={"|l'| <= 1": c <= 1, "the learning rate": eta <= 1 / (sigma_p**2 * d)},
            supports="bound",
            where="Proof of Lemma D.4, the condition x <= 2",
        ),
        Inequality(
            "start-of-b",
            bar + b >= H**3 * size / 4,
            given={
                "line 4, before its last inequality": bar + exact("0.6") * b >= H**5 * exact("0.6") * b,
                "t >= 0": H >= 1,
                "Lemma B.2": (b >= size / 4) & (size > 0),
            },
            supports="bound",
            where="Proof of Lemma D.4, from the bound on B to the lemma",
            note=(
                "H is exp(x*t/6), and size is sigma_0*sigma_p*sqrt(d). Lemma B.2 starts B at only 0.15*size, "
                "where the lemma has a quarter. The power (1 + x)^t, which is at least H^5, makes up for it."
            ),
        ),
        Inequality(
            "power-has-room",
            log(1 + x) >= 5 * x / 6,
            given={"x > 0": x > 0, "x is small": x <= Rational(1, 3)},
            supports="bound",
            where="Proof of Lemma D.4, that (1 + x)^t is at least exp(5*x*t/6)",
            note="x is at most 1/(n*m).",
        ),
    ],
    misprints=[
        Misprint(
            "Proof of Lemma D.4, inequality (c)",
            "The factor 2/5 should be 3/5, which Lemma D.3 gives and the recursion for B needs.",
        ),
        Misprint(
            "Proof of Lemma D.4, last line",
            "It stops short of the lemma, since Lemma B.2 starts B at 0.15*sigma_0*sigma_p*sqrt(d) and the "
            "lemma has 1/4. Keeping the power in place of the exponential closes the distance.",
        ),
    ],
)
