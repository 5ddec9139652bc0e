"""Reddi, Kale and Kumar (2018), Theorem 4: with the largest second moment kept, the regret is sublinear."""

from sympy import log, sqrt

from theorycheck import Assumption, Claim, Item, Ladder, O, Probe, Scaling, define, for_all, sum_over, t

from .symbols import (
    D,
    T,
    alpha,
    amsgrad_on_the_cycle,
    at_random,
    beta1,
    beta2,
    debias,
    g_norm,
    i,
    lam,
    momentum_sum,
    regret,
    v_hat,
    with_momentum,
)

gamma = define("gamma", beta1 / sqrt(beta2))

bound = (
    D**2 * sqrt(t) / (alpha * (1 - beta1)) * sum_over(sqrt(v_hat), i)
    + D**2 / (2 * (1 - beta1)) * sum_over(momentum_sum, i)
    + alpha * sqrt(1 + log(t)) / ((1 - beta1) ** 2 * (1 - gamma) * sqrt(1 - beta2)) * sum_over(g_norm, i)
)
at_every_round = for_all(regret <= bound, during=(1, T))

WHERE = "Reddi, Kale and Kumar, Theorem 4"

claim = Claim(
    "amsgrad-regret",
    "AMSGrad's average regret vanishes",
    assumes=Assumption("amsgrad-hypotheses", [Item("momentum", gamma < 1), Item("decay", lam <= 1)]),
    note=(
        "The proof is not encoded. Tran Thi Phuong and Le Trieu Phong (2019) found a gap in it for a "
        "momentum that changes, and proved the rate for the schedule that is used here."
    ),
    statement=[
        Probe(
            "bound", at_every_round, on=amsgrad_on_the_cycle.but({debias: 0}), where=f"{WHERE}, on the cycle"
        ),
        Probe("bound-at-random", at_every_round, on=at_random, where=f"{WHERE}, in a random order"),
        Probe("bound-with-momentum", at_every_round, on=with_momentum, where=f"{WHERE}, with momentum"),
        Scaling(
            "rate",
            regret.at(T) / T,
            O(sqrt(1 + log(T)) / sqrt(T)),
            on=amsgrad_on_the_cycle,
            ladders=[Ladder(T, ["1/10", 1, 3, 10])],
            where=f"{WHERE}, as an order",
        ),
    ],
)
