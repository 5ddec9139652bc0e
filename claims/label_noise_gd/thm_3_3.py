"""Theorem 3.3: label noise GD generalises, although its training loss stays of constant order."""

from sympy import Rational, exp, log

from theorycheck import (
    Asymptotic,
    Claim,
    Constant,
    O,
    Probe,
    Scaling,
    Theta,
    define,
    mean_over,
)

from .assumption import assumption_3_1
from .ladders import in_eta, in_mu
from .settings import label_noise, sec_5
from .stages import T1, followed, noisy_T2
from .symbols import (
    SNR,
    d,
    eta,
    first_stage,
    flip,
    i,
    m,
    margins,
    mu,
    n,
    sigma_0,
    sigma_p,
    steps,
    tau,
    test_error,
    train_loss,
    xi_norm2,
)

T = define("T", first_stage + m * log(6 / (sigma_0 * mu)) / (eta * mu**2))
likely = 1 - d ** Rational(-1, 4)
C = Constant("C", "the theorem says only that there is one", value=1)
small = 2 * exp(-C * d / n**2)

# One step multiplies sample i's activations by 1 + a g, and the signal by about 1 + (eta mu^2 / m) mean(g).
# While memorisation is stationary log(1 + a g) averages to 0, so subtracting it removes only noise.
settled = (T1 + 2 * tau, followed)
g = define("g", flip / (1 + exp(flip * margins)))
a = define("a", 2 * eta * xi_norm2 / (n * m))
rate = define("rate", eta * mu**2 / m * mean_over(g - log(1 + a * g) / a, i, during=settled))

claim = Claim(
    "thm-3.3",
    "Label noise GD generalises",
    assumes=assumption_3_1,
    uses=["lem-4.5"],
    note="Inside the assumption the printed time is over 1e10 steps, and no run reaches it.",
    statement=[
        Scaling(
            "time",
            log(1 / SNR) / rate,
            O(T),
            on=label_noise,
            ladders=[in_eta],
            horizon=settled[1],
            seeds_factor=0.25,
            extrapolates=(
                "the signal must grow by a factor 1/SNR to match the noise on a test point, and we assume "
                "that it keeps the rate measured once memorisation is stationary"
            ),
            where="Theorem 3.3, its time",
        ),
        Scaling(
            "train-loss",
            mean_over(train_loss, during=settled),
            Theta(1),
            on=label_noise,
            ladders=[in_eta, in_mu],
            horizon=settled[1],
            seeds_factor=0.25,
            extrapolates="the loss is measured once memorisation is stationary, long before the printed time",
            where="Theorem 3.3, first part",
        ),
        Probe(
            "test-error",
            test_error.at(noisy_T2) <= small,
            on=label_noise,
            probability=likely,
            horizon=followed + 1,
            shows={"test error at the last step": test_error.at(followed)},
            where="Theorem 3.3, second part, at the T2 that its proof uses",
            note="The bound is also far below what test points can resolve, so only a proof could pass it.",
        ),
        Probe(
            "section-5",
            test_error.at(steps) <= small,
            on=sec_5,
            probability=likely,
            shows={"test error": test_error.at(steps), "training loss": train_loss.at(steps)},
            where="Theorem 3.3, at the setting and the last step of Section 5",
        ),
    ],
    steps=[
        Asymptotic(
            "weight-norm",
            O(n / (sigma_p**2 * d), tilde=True).contains(sigma_0**2 * d),
            given=assumption_3_1.as_orders(),
            supports="test-error",
            where="E.3, the bound on the squared norm of w",
            note=(
                "The proof expands w without its initial value. Training moves it in n + 1 directions of d, "
                "so its squared norm stays near sigma_0^2*d or above."
            ),
        ),
    ],
)
