"""Kingma and Ba (2015), Theorem 4.1 and Corollary 4.2: Adam's average regret on convex losses vanishes."""

from sympy import sqrt

from theorycheck import Assumption, Claim, Item, Ladder, O, Probe, Scaling, define, for_all, sum_over, t

from .symbols import C, D, T, adam_on_the_cycle, alpha, beta1, beta2, g_norm, i, lam, regret, v_hat

gamma = define("gamma", beta1**2 / sqrt(beta2))
G = define("G", C)

# In one dimension D and D_infinity are one number, and the last sum has one term.
bound = (
    D**2 / (2 * alpha * (1 - beta1)) * sum_over(sqrt(t * v_hat), i)
    + alpha * (1 + beta1) * G / ((1 - beta1) * sqrt(1 - beta2) * (1 - gamma) ** 2) * sum_over(g_norm, i)
    + D**2 * G * sqrt(1 - beta2) / (2 * alpha * (1 - beta1) * (1 - lam) ** 2)
)

claim = Claim(
    "adam-regret",
    "Adam's average regret is O(1/sqrt(T))",
    assumes=Assumption("adam-hypotheses", [Item("momentum", gamma < 1), Item("decay", lam < 1)]),
    note="The losses are linear, and their gradients and the iterates are bounded by construction.",
    statement=[
        Probe(
            "bound",
            for_all(regret <= bound, during=(1, T)),
            on=adam_on_the_cycle,
            where="Kingma and Ba, Theorem 4.1",
            note=(
                "Adam's regret grows linearly on the losses of Reddi, Kale and Kumar (2018), and so exceeds "
                "the printed bound. The large gradient comes once in three rounds and is scaled down at "
                "once, so the two small ones outweigh it, and the iterate stays by the worst point."
            ),
        ),
        Scaling(
            "rate",
            regret.at(T) / T,
            O(1 / sqrt(T)),
            on=adam_on_the_cycle,
            ladders=[Ladder(T, ["1/10", 1, 3, 10])],
            finding="bound",
            where="Kingma and Ba, Corollary 4.2",
        ),
    ],
)
