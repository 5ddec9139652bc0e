"""Online linear losses f_t(x) = <g_t, x> on the box [-1, 1]^d, played by torch.optim.Adam in float64."""

from typing import Any

import numpy as np

Arrays = dict[str, Any]


def play(
    gradients: Any,
    start: Any,
    *,
    alpha: float,
    beta1: float,
    beta2: float,
    lam: float,
    amsgrad: int,
    debias: int,
) -> Arrays:
    """Round t has the step alpha/sqrt(t) and the momentum beta1 lam^(t-1). Row t of an array is after it."""
    import torch

    x = torch.tensor(start, dtype=torch.float64, requires_grad=True)
    optimiser = torch.optim.Adam([x], betas=(beta1, beta2), eps=0.0, amsgrad=bool(amsgrad))
    (group,) = optimiser.param_groups
    rounds = np.arange(1, len(gradients) + 1)
    momenta = beta1 * lam ** (rounds - 1)
    played, v_hat = np.empty_like(gradients), np.empty_like(gradients)
    for row, (t, momentum) in enumerate(zip(rounds.tolist(), momenta.tolist(), strict=True)):
        played[row] = x.detach().numpy()
        x.grad = torch.from_numpy(gradients[row])
        cancelled = 1.0 if debias else (1 - momentum**t) / (1 - beta2**t) ** 0.5
        group.update(lr=cancelled * alpha / t**0.5, betas=(momentum, beta2))
        optimiser.step()
        x.detach().clamp_(-1, 1)
        second_moment = optimiser.state[x]["max_exp_avg_sq" if amsgrad else "exp_avg_sq"].numpy()
        v_hat[row] = second_moment / (1 - beta2**t if debias else 1)
    # The best fixed point is the corner opposite to the summed gradient.
    best = -np.abs(gradients.cumsum(axis=0)).sum(axis=1)
    arrays = {
        "regret": (gradients * played).sum(axis=1).cumsum() - best,
        "v_hat": v_hat,
        "g_norm": np.sqrt(np.square(gradients).cumsum(axis=0)),
        "momentum_sum": ((momenta * np.sqrt(rounds) / alpha)[:, None] * np.sqrt(v_hat)).cumsum(axis=0),
    }
    return {name: np.insert(array, 0, 0.0, axis=0) for name, array in arrays.items()}


def periodic(
    C: float, T: int, alpha: float, beta1: float, beta2: float, lam: float, amsgrad: int, debias: int
) -> Arrays:
    """Reddi, Kale and Kumar's Theorem 1: the loss is C x when t mod 3 = 1, and otherwise -x."""
    gradients = np.where(np.arange(1, T + 1) % 3 == 1, C, -1.0)[:, None]
    return play(
        gradients, [1.0], alpha=alpha, beta1=beta1, beta2=beta2, lam=lam, amsgrad=amsgrad, debias=debias
    )


def forgetful_periodic(
    C: float, T: int, alpha: float, beta1: float, beta2: float, lam: float, debias: int
) -> Arrays:
    """A fault for `selftest`."""
    return periodic(C, T, alpha, beta1, beta2, lam, amsgrad=0, debias=debias)


def rare_and_large(C: float, T: int, seed: int, **method: Any) -> Arrays:
    """The same losses in a random order: C x with probability 1/3."""
    gradients = np.where(np.random.default_rng(seed).random((T, 1)) < 1 / 3, C, -1.0)
    return play(gradients, [1.0], **method)


def drifting(C: float, T: int, d: int, seed: int, **method: Any) -> Arrays:
    """In d dimensions from a random start. Each coordinate's gradient is noise about a mean, within C."""
    rng = np.random.default_rng(seed)
    gradients = C / 2 * (rng.uniform(-1, 1, d) + rng.uniform(-1, 1, (T, d)))
    return play(gradients, rng.uniform(-1, 1, d), **method)
