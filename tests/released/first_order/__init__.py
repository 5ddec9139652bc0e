"""Three results on first-order methods whose truth is known from the literature."""

from theorycheck import Fault, Headline, Suite

from . import adam_regret, amsgrad_regret, gd_rate
from .descent import huber_descent, overcautious_huber_descent
from .online import forgetful_periodic, periodic

suite = Suite(
    "first-order",
    "Known results on Adam, AMSGrad and gradient descent",
    claims=[adam_regret.claim, amsgrad_regret.claim, gd_rate.claim],
    headlines=[
        Headline("Adam: average regret", "adam-regret/rate", "O(1/sqrt(T))"),
        Headline("AMSGrad: average regret", "amsgrad-regret/rate", "O(sqrt(log T / T))"),
        Headline("Gradient descent: the rate is attained", "gd-rate/attained", "L R^2/(4N + 2)"),
    ],
    faults=[
        Fault(
            "AMSGrad forgets the largest second moment",
            trainers={periodic: forgetful_periodic},
            checks=["amsgrad-regret"],
        ),
        Fault(
            "the step is 1% shorter than 1/L",
            trainers={huber_descent: overcautious_huber_descent},
            checks=["gd-rate"],
        ),
    ],
    choices={
        "projection": (
            "Each step is followed by a projection onto the box [-1, 1]^d, as in Reddi, Kale and Kumar. "
            "Kingma and Ba assume bounded iterates and do not say how they are kept so."
        ),
        "eps": "The optimiser's eps is 0, as in both analyses.",
        "bias correction": (
            "AMSGrad is printed without it. torch.optim.Adam always applies it, so for the bound the "
            "learning rate cancels it. The rate is judged on the optimiser as it ships."
        ),
        "lambda": "With beta1 = 0 its schedule has no effect, and Adam's bound is read at lambda = 1/2.",
    },
)
