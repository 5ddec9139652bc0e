"""Named settings. Those inside Assumption 3.1 are derived from it, at any depth."""

from dataclasses import replace

from sympy import Rational

from theorycheck import Family, Flow, Setting
from theorycheck_claims.trainers.signal_noise.fast import FastTrainer
from theorycheck_claims.trainers.signal_noise.flow import small_steps
from theorycheck_claims.trainers.signal_noise.literal import LiteralTrainer

from .assumption import assumption_3_1
from .symbols import d, eps, eta, gamma, m, margins, mu, n, p, q, sigma_0, sigma_p, start_size, steps, tau

sec_5 = Setting(
    "sec-5",
    FastTrainer(),
    {n: 200, m: 20, d: 2000, mu: 2, sigma_p: "0.5", sigma_0: "0.01", eta: "0.5", p: "0.1", q: 2, steps: 2000},
    about="Section 5, with label noise. The paper gives no sigma_0.",
)


def _inside(name: str, flips: str, about: str, rate: float) -> Family:
    return Family(
        name,
        FastTrainer(),
        {sigma_p: 1, q: 2, p: flips},
        about=about,
        inside=assumption_3_1,
        # The printed first stage shrinks to nothing as this nears 1.
        given={"the first stage has a length": start_size <= Rational(1, 3)},
        logs=[start_size],
        flow=Flow(small_steps, falls=eta, unit=tau, rate=rate, compare=[gamma, margins]),
    )


label_noise = _inside("label-noise", "0.2", "The cheapest point of each depth, with label noise.", 0.5)
plain_gd = _inside("plain-gd", "0", "The cheapest point of each depth, with plain GD.", 1)

to_the_end = replace(plain_gd.but({eps: "0.65"}), name="plain-gd with eps = 0.65")
"""With eps just under the initial loss of log 2, runs can reach the printed end of the second stage."""

literal = Setting(
    "literal",
    LiteralTrainer(),
    {n: 6, m: 4, d: 24, mu: 2, sigma_p: "0.5", sigma_0: "0.1", eta: "0.5", p: "0.2", q: 2, steps: 200},
    about="A small network under PyTorch autograd, for the identities. They assume nothing.",
)
