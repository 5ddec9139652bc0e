"""The paper's notation."""

import math

from sympy import log, sqrt

from theorycheck import Axis, Observable, Parameter, define

n = Parameter("n", "training samples", whole=True)
m = Parameter("m", "neurons of each class", whole=True)
d = Parameter("d", "dimension of a patch", whole=True)
mu = Parameter("mu", "norm of the signal")
sigma_p = Parameter("sigma_p", "standard deviation of the noise")
sigma_0 = Parameter("sigma_0", "standard deviation of the initial weights")
eta = Parameter("eta", "learning rate")
p = Parameter("p", "probability that a label is flipped; 0 is plain GD", between=(0, 1))
q = Parameter("q", "power of the ReLU", between=(1, 100))
eps = Parameter("eps", "target training loss")
delta = Parameter("delta", "probability of failure")
steps = Parameter("steps", "length of a run", whole=True, between=(0, math.inf))

PARAMETERS = (n, m, d, mu, sigma_p, sigma_0, eta, p, q, eps, delta, steps)

SNR = define("SNR", mu / (sigma_p * sqrt(d)))

# Two names of ours: the size of <w0, xi>, and the steps in which memorisation changes by a constant factor.
start_size = sigma_0 * sigma_p * sqrt(d)
tau = define("tau", n * m / (eta * sigma_p**2 * d))

first_stage = n * m * log(1 / start_size) / (eta * sigma_p**2 * d)
"""The first stage's length, without a constant, as Theorems 3.2 and 3.3 print it."""

j = Axis("j", values=(1, -1))
r = Axis("r")
i = Axis("i")
i2 = Axis("i2")
k = Axis("k")
s = Axis("s")

y = Observable("y", [i], "labels", fixed=True)
w0_mu = Observable("w0_mu", [j, r], "<w0, mu>", fixed=True)
w0_xi = Observable("w0_xi", [j, r, i], "<w0, xi_i>", fixed=True)
xi_gram = Observable("xi_gram", [i, i2], "<xi_i, xi_i2>", fixed=True)
xi_norm2 = Observable("xi_norm2", [i], "squared norms of the noise", fixed=True)
xi_norm2_i2 = Observable("xi_norm2", [i2], "the same, for a second sample", fixed=True)

flip = Observable("flip", [i], "epsilon: -1 where the label is flipped")
margins = Observable("margins", [i], "y f(x) on the training set")
margin = Observable("margin", about="the mean of the margins")
train_loss = Observable("train_loss", about="the loss on the clean labels", within=(0, math.inf))
test_error = Observable("test_error", about="Eq (1)", uncertainty="test_error_uncertainty", within=(0, 1))

gamma = Observable("gamma", [j, r], "signal coefficients of Eq (3)")
gamma_next = Observable("gamma_next", [j, r], "gamma one step later")
gamma_max = Observable("gamma_max", about="max over j, r of gamma")
rho = Observable("rho", [j, r, i], "noise coefficients of Eq (3)")
rho_i2 = Observable("rho", [j, r, i2], "the same, for a second sample")
rho_next = Observable("rho_next", [j, r, i], "rho one step later")
rho_bar = Observable("rho_bar", [j, r, i], "rho where y = j, else 0")
rho_bar_max = Observable("rho_bar_max", [i], "max over j, r of rho_bar")
rho_bar_min = Observable("rho_bar_min", about="min over j, r, i of rho_bar")
rho_bar_sum = Observable("rho_bar_sum", [i], "sum over r of rho_bar, for j = y")
rho_under_max = Observable("rho_under_max", about="max over j, r, i of rho_under")
rho_under_abs_max = Observable("rho_under_abs_max", about="max over j, r, i of |rho_under|")

w_xi = Observable("w_xi", [j, r, i], "<w, xi_i>")
w_test = Observable("w_test", [j, r, s], "<w, xi> for fresh noise vectors")
w_norm2 = Observable("w_norm2", [j, r], "squared norms of the filters")
grad_norm2 = Observable("grad_norm2", about="squared norm of the gradient of train_loss")
cross_term_max = Observable("cross_term_max", about="max over j, r, i of |<w - w0, xi_i> - rho|")

iota = Observable("iota", [i], "mean over r of rho_bar^2, for j = y")
iota_step = Observable("iota_step", [i], "the change of iota in the next update")
iota_step_kept = Observable("iota_step_kept", [i], "that change if the label is kept")
iota_step_flipped = Observable("iota_step_flipped", [i], "that change if the label is flipped")
