"""The paper's notation, and the settings at which its claims are run."""

from theorycheck import Observable, Parameter, Setting

from .trainer import train

# A parameter is positive. Give between=(low, high) for one that may be 0 or negative.
d = Parameter("d", "the dimension", whole=True)
mu = Parameter("mu", "the least curvature")
L = Parameter("L", "the greatest curvature")
eta = Parameter("eta", "the step size")
steps = Parameter("steps", "the number of updates", whole=True)

# An observable has the name of one of the trainer's arrays.
distance = Observable("distance", about="from the minimum")

# Decimals are text, so that they are exact.
quadratic = Setting("quadratic", train, {d: 10, mu: 1, L: 4, eta: "0.25", steps: 40})
