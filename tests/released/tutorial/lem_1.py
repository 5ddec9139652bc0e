from theorycheck import Claim, Inequality, MeanBound, Observable, Parameter, Setting, define

from .sgd import sgd

mu, noise, steps = Parameter("mu"), Parameter("noise"), Parameter("steps", whole=True)
w = Observable("w")
noisy = Setting("noisy", sgd, {mu: "0.5", noise: 2, steps: 1000})

G2 = define("G2", mu**2 + noise**2)
T = steps + 1  # The paper counts the start as w_1.
k = Parameter("k")

claim = Claim(
    "lem-1",
    "The expected distance falls as 1/t",
    statement=[
        MeanBound("rate", w.at(steps) ** 2 <= 4 * G2 / (mu**2 * T), on=noisy, sweep={steps: [10, 1000]}),
    ],
    steps=[
        Inequality("induction", (1 - 2 / k) * 4 / k + 1 / k**2 <= 4 / (k + 1), given=[k >= 2]),
    ],
)
