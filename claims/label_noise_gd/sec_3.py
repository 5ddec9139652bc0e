"""Section 3, last paragraph: the times of Theorems 3.2 and 3.3, compared."""

from typing import Any

from sympy import Eq, Rational, log, symbols

from theorycheck import Asymptotic, Claim, Identity, Inequality, O, Readings, Theta, define, o

from .assumption import assumption_3_1
from .stages import noisy_T, plain_T
from .symbols import SNR, d, eps, m, mu, n, sigma_0, start_size

t_plain, t_noisy = define("t_plain", plain_T.args[1]), define("t_noisy", noisy_T.args[1])

# The solver for orders needs each time divided by their common factor, and the two logarithms as symbols.
# A proof then covers any L1 <= L2. A counterexample must give them their real sizes.
L1, L2 = symbols("L1 L2")
logarithms = {L1: log(1 / start_size), L2: log(6 / (sigma_0 * mu))}
real_sizes = {f"the size of {name}": Theta(value).contains(name) for name, value in logarithms.items()}
inside = assumption_3_1.as_orders() | real_sizes | {"the start is small": start_size <= Rational(1, 3)}
ratio = (L1 + m**2 / eps) / (L1 + L2 / (n * SNR**2))

printed_width = {"the width as printed": Eq(m**2, L2 / eps)}
corrected_width = {"the width, corrected": Eq(m**2, L2 * eps)}
low_snr = {"the SNR is low": O(1).contains(n * SNR**2)}
very_low_snr = {"the SNR is very low": o(1).contains(n * SNR**2)}
small_target = {"eps is small": eps <= 1}
any_target = inside | printed_width | very_low_snr | small_target
fixed_target = {"eps is fixed": Theta(1).contains(eps)}


def _ratio_is(name: str, order: Any, given: dict[str, Any], **options: Any) -> Asymptotic:
    return Asymptotic(name, order.contains(ratio), given=given | {"L1 is the smaller": L1 <= L2}, **options)


claim = Claim(
    "sec-3",
    "Label noise GD takes longer than plain GD",
    assumes=assumption_3_1,
    cites=["thm-3.2", "thm-3.3"],
    note=(
        "These checks compare the two printed formulas, with L1 = log(1/(sigma_0*sigma_p*sqrt(d))) and "
        "L2 = log(6/(sigma_0*mu)). Whether training takes those times is a matter for thm-3.2/time and "
        "thm-3.3/time."
    ),
    statement=[
        _ratio_is(
            "ratio",
            Theta(n * SNR**2),
            any_target,
            typo=True,
            where="Section 3, the ratio of the stopping times",
            note=(
                "With the printed m^2, the ratio of the stopping times has the order n*SNR^2/eps^2 and not "
                "n*SNR^2. The two agree for a fixed eps, but the time of Theorem 3.2 keeps track of eps. For "
                "it to cancel, m^2 must be the logarithm times eps."
            ),
            repair=[
                _ratio_is(
                    "ratio-with-m-corrected",
                    Theta(n * SNR**2),
                    corrected_width | low_snr,
                    where="Section 3, the printed ratio from m^2 = eps*L2",
                ),
                _ratio_is(
                    "ratio-with-eps",
                    Theta(n * SNR**2 / eps**2),
                    printed_width | low_snr | small_target,
                    where="Section 3, the ratio that the printed m^2 gives",
                ),
            ],
        ),
        Asymptotic(
            "low-snr",
            O(1 / (n * d ** Rational(3, 4)), tilde=True).contains(n * SNR**2),
            given=assumption_3_1.as_orders("sigma_0-lower", "sigma_0-upper"),
            where="Section 3, that Assumption 3.1 makes n*SNR^2 much less than 1",
            note="Item 1 gives only O~(1). The rest comes from item 4, whose interval must not be empty.",
        ),
        Readings(
            "longer",
            [
                _ratio_is("fixed-eps", o(1), printed_width | very_low_snr | fixed_target),
                _ratio_is("every-eps", o(1), any_target),
            ],
            where="Section 3, the conclusion that label noise GD needs more steps",
            note="With the printed m^2, this needs eps^2 to stay far above n*SNR^2.",
        ),
    ],
    steps=[
        Identity(
            "ratio-of-the-times",
            Eq(t_plain / t_noisy, ratio.xreplace(logarithms)),
            given={"the first stage has a length": start_size < 1, "L2 is positive": sigma_0 * mu < 6},
            supports="ratio",
            where="Section 3, the two printed times, each divided by n*m/(eta*sigma_p^2*d)",
        ),
        Inequality(
            "order-of-the-logarithms",
            logarithms[L1] <= logarithms[L2],
            given={"the SNR is low": SNR <= 6},
            supports="ratio",
            where="Section 3, that the first stage does not decide the ratio",
        ),
    ],
)
