"""The paper's algorithm. Replace this example with it; numpy and torch both work."""

import numpy as np


def train(d, mu, L, eta, steps, seed):
    """Gradient descent on a random quadratic whose curvatures lie between mu and L.

    The arguments are the setting's parameters, by name, and the seed. Each array has time first, from t = 0.
    """
    rng = np.random.default_rng(seed)
    curvatures = rng.uniform(mu, L, d)
    x = [rng.standard_normal(d)]
    for _ in range(steps):
        x.append(x[-1] - eta * curvatures * x[-1])
    return {"distance": np.linalg.norm(x, axis=1)}
