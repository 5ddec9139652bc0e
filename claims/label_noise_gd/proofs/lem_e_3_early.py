"""The proof of Lemma E.3, lines 6 to 11: the steps compounded, before item 2 of Lemma B.4 applies."""

from itertools import pairwise
from typing import Any

from sympy import Max, Rational, log, sqrt, symbols

from theorycheck import Asymptotic, Inequality, O, Probe, define, exact, for_all, t

from ..assumption import assumption_3_1
from ..least_slope import C_0, c0
from ..lem_e_2 import room
from ..scalars import beta_bar
from ..settings import label_noise
from ..stages import DELTAS
from ..symbols import d, delta, m, n, p, tau

zeta = define("zeta", exact("0.8") * beta_bar / room)

settled = define("t_0", 2 * log(4 * n / delta) / p**2)
"""The time from which Lemma B.4 has its second part."""

K = define("K", (1 - p) * t - sqrt(t / 2 * log(4 * n / delta)))
N = define("N", p * t + sqrt(t / 2 * log(4 * n / delta)))
K_without_n = (1 - p) * t - sqrt(t / 2 * log(4 / delta))
up, down = 1 + C_0 / tau, 1 - 3 / tau
# Lines 8 to 10 are hardest for the neuron that starts at beta_bar.
least_A_0 = beta_bar - zeta / 2

# For the solver: a is 1/tau, z is zeta, and kept and flips count steps.
a, z, now, later, first, kept, flips, step = symbols("a zeta A A_next A_0 K N step")
SMALL_STEP = {"a is positive": a > 0, "a is small": a <= Rational(1, 100)}
A_NOTE = "a is eta*sigma_p^2*d/(n*m), which the assumption keeps under 1/(n*m)."
FLOOR = {"zeta is positive": z > 0, "the start of the induction": first > z}
# A_0 is over d^(1/4)*zeta, which is 100*zeta from d = 1e8.
REAL_START = {"A_0 is small, and zeta far smaller": (first <= Rational(1, 10)) & (first >= 100 * z)}

# G is the product of the kept steps' factors, and Q that of the flipped steps'.
G, Q, T = symbols("G Q T1")
_flipped_only = [first, *symbols("A_1:5")]


def _early(name: str, relation: Any, **options: Any) -> Probe:
    return Probe(
        name,
        relation,
        on=label_noise,
        probability=1 - delta,
        horizon=settled,
        sweep={delta: DELTAS},
        supports="growth",
        **options,
    )


def _unrolled(growth: Any, fall: Any) -> Any:
    """Lines 6 and 7 with the factor of line 5, and the geometric sum in closed form."""
    return growth * (fall * first - (1 - (1 - 3 * a) * fall) * z)


STEPS = [
    Asymptotic(
        "every-step",
        O(1 / sqrt(n * m), tilde=True).contains(3 * log(4 * n * d * T) / (p * tau)),
        given={**assumption_3_1.as_orders("eta"), "item 5": p >= 1 / sqrt(n * m), "T1 >= 1": T >= 1},
        supports="growth",
        where=(
            "Proof of Lemma E.3, the early flips times the size of a step, with Lemma B.4 at every step up "
            "to T1"
        ),
        note=(
            "Lemma B.4 is for one t, and the induction needs every t. The proof leaves delta free, so it may "
            "take 1/(d*T1). That allows up to 3*log(4*n*d*T1)/p early flips, and the contradiction needs "
            "them to cost A little."
        ),
    ),
    Inequality(
        "unrolled",
        _flipped_only[-1] >= (1 - 3 * a) ** 4 * first - sum((1 - 3 * a) ** s for s in range(5)) * z * a / 3,
        given={
            **SMALL_STEP,
            **FLOOR,
            **REAL_START,
            **{
                f"line 5, for {after}": after >= (1 - 3 * a) * before - 3 * a * z
                for before, after in pairwise(_flipped_only)
            },
            "the floor holds": _flipped_only[-1] > z,
        },
        covers=[6, 7],
        supports="growth",
        where="Proof of Lemma E.3, the early steps, where Lemma B.4 allows four flips in four steps",
        note=(
            "The unrolled bound on A has zeta/3 where the recursion gives 3*zeta. The next line follows with "
            "3*zeta too. Here a is eta*sigma_p^2*d/(n*m)."
        ),
        typo=True,
        repair=[
            Inequality(
                "unrolled-with-3",
                ((1 + c0 * a) * now >= _unrolled((1 + c0 * a) * G, Q))
                & ((1 - 3 * a) * now - 3 * a * z >= _unrolled(G, (1 - 3 * a) * Q)),
                given={
                    **SMALL_STEP,
                    "C_0 is positive": c0 > 0,
                    "zeta is positive": z > 0,
                    "kept steps gain": G >= 1,
                    "induction": now >= _unrolled(G, Q),
                },
                where="Proof of Lemma E.3, lines 6 and 7 with 3*a*zeta, after one more step of either kind",
                note="G is (1 + C_0*a)^K and Q is (1 - 3*a)^N, for K kept and N flipped labels in any order.",
            ),
            Inequality(
                "geometric-sum-with-3",
                _unrolled(G, Q) >= G * (Q * first - z),
                given={
                    **SMALL_STEP,
                    "zeta is positive": z > 0,
                    "G is positive": G > 0,
                    "Q is positive": Q > 0,
                },
                where="Proof of Lemma E.3, line 8 from the corrected lines",
            ),
        ],
    ),
    Inequality(
        "geometric-sum",
        (1 - (1 - 3 * a) ** (flips + 1)) / (3 * a) * z * a / 3 <= z,
        given={**SMALL_STEP, "zeta is positive": z > 0},
        covers=[8],
        supports="growth",
        where="Proof of Lemma E.3, the geometric sum, in closed form",
        note=A_NOTE,
    ),
    _early(
        "above-the-floor",
        for_all(up**K * (down**N * least_A_0 - zeta) >= up**K_without_n * zeta, during=(1, settled)),
        covers=[9],
        where="Proof of Lemma E.3, first inequality of line 9, for the least A_0",
        note="The right side has log(4/delta) for log(4*n/delta), as has the text after it.",
    ),
    Inequality(
        "floor",
        define("exponent", K_without_n.subs(t, 1)) >= 0,
        on=label_noise.but({p: "0.01", delta: "0.05"}),
        covers=[9],
        supports="growth",
        where="Proof of Lemma E.3, second inequality of line 9, as the sign of its exponent at t = 1",
        note=(
            "The proof drops a power whose exponent, (1 - p)*t - sqrt(t*log(4/delta)/2), it takes to be at "
            "least 0, but at t = 1 that is negative for every p and every delta up to 1/2. The exponent "
            "stands for the number of kept labels, so it can be cut off at 0, and the floor on A follows."
        ),
        repair=Inequality(
            "floor-from-the-count",
            (1 + c0 * a) ** Max(0, kept) * z >= z,
            given={"C_0 is positive": c0 > 0, "a is positive": a > 0, "zeta is positive": z > 0},
            where="Proof of Lemma E.3, with the exponent cut off at 0",
        ),
    ),
    Inequality(
        "many-flips",
        flips >= log(room / 2) / log(1 / (1 - 3 * a)),
        given={
            **SMALL_STEP,
            "zeta is positive": z > 0,
            "d is large": d >= 16,
            "the neuron leads": first >= z * room / exact("0.8") - z / 2,
            "line 10": (1 - 3 * a) ** flips * first <= 2 * z,
        },
        covers=[10, 11],
        supports="growth",
        where="Proof of Lemma E.3, the flips that it takes to fall to 2*zeta",
        note=A_NOTE,
    ),
    _early(
        "too-few-flips",
        for_all(N < log(room / 2) / log(1 / down), during=(1, settled)),
        where="Proof of Lemma E.3, the contradiction",
    ),
]
