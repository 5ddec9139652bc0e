import numpy as np


def sgd(mu, noise, steps, seed):
    """On mu w^2/2 over [-1, 1], from w = 1, with Gaussian noise in the gradient."""
    rng = np.random.default_rng(seed)
    w = [1.0]
    for t in range(1, steps + 1):
        gradient = mu * w[-1] + noise * rng.standard_normal()
        w.append(np.clip(w[-1] - gradient / (mu * t), -1, 1))
    return {"w": w}
