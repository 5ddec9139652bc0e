"""The notation of online learning that the two regret bounds share, and their settings."""

from theorycheck import Axis, Observable, Parameter, Setting, define

from .online import drifting, periodic, rare_and_large

T = Parameter("T", "the number of rounds", whole=True)
d = Parameter("d", "the dimension", whole=True)
C = Parameter("C", "the largest entry of any gradient")
alpha = Parameter("alpha", "the first step size")
beta1 = Parameter("beta1", "the first momentum", between=(0, 1))
beta2 = Parameter("beta2", "the decay of the second moment", between=(0, 1))
lam = Parameter("lam", "the decay of the momentum", between=(0, 1))
amsgrad = Parameter("amsgrad", "1 to keep the largest second moment", whole=True, between=(0, 1))
debias = Parameter("debias", "1 to correct the moments' bias", whole=True, between=(0, 1))

D = define("D", 2)
"""The box's diameter in each coordinate."""

i = Axis("i")
regret = Observable("regret", about="against the best fixed point in the box")
v_hat = Observable("v_hat", [i], "the second moment that scales the step")
g_norm = Observable("g_norm", [i], "the norm of a coordinate's gradients so far")
momentum_sum = Observable("momentum_sum", [i], "the sum over rounds of beta1_t sqrt(v_hat_t) / alpha_t")

_rounds: dict[Parameter, int | str] = {C: 4, T: 3000, alpha: "0.5", beta1: 0, beta2: "1/17", lam: "0.5"}

adam_on_the_cycle = Setting(
    "periodic",
    periodic,
    _rounds | {amsgrad: 0, debias: 1},
    about="The counterexample of Reddi, Kale and Kumar, with beta2 = 1/(1 + C^2).",
)
amsgrad_on_the_cycle = adam_on_the_cycle.but({amsgrad: 1})

_as_printed = _rounds | {amsgrad: 1, debias: 0, T: 500}
at_random = Setting("rare-and-large", rare_and_large, _as_printed)
with_momentum = Setting("drifting", drifting, _as_printed | {d: 5, beta1: "0.5", beta2: "0.99", lam: "0.9"})
