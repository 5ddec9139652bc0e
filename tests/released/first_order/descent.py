"""torch.optim.SGD in float64 on convex functions that are L-smooth, from a distance R of the minimum 0."""

from collections.abc import Callable
from typing import Any

import numpy as np

Arrays = dict[str, Any]


def _descend(f: Callable[[Any], Any], start: Any, step: float, N: int) -> Arrays:
    """`f` has its least value, 0, at the origin."""
    import torch

    x = torch.tensor(start, dtype=torch.float64, requires_grad=True)
    optimiser, gaps = torch.optim.SGD([x], lr=step), []
    for _ in range(N + 1):
        optimiser.zero_grad()
        value = f(x)
        gaps.append(value.item())
        value.backward()
        optimiser.step()
    return {"gap": gaps}


def _huber(L: float, threshold: float) -> Callable[[Any], Any]:
    def f(x: Any) -> Any:
        quadratic_part = x.abs().clamp(max=threshold)
        return L * (quadratic_part * (x.abs() - quadratic_part / 2)).sum()

    return f


def huber_descent(L: float, R: float, N: int) -> Arrays:
    """Drori and Teboulle's worst case: the Huber loss with the threshold R/(2N + 1)."""
    return _descend(_huber(L, R / (2 * N + 1)), [R], 1 / L, N)


def overcautious_huber_descent(L: float, R: float, N: int) -> Arrays:
    """A fault for `selftest`."""
    return _descend(_huber(L, R / (2 * N + 1)), [R], 0.99 / L, N)


def regression_descent(L: float, R: float, N: int, d: int, seed: int) -> Arrays:
    """A Huber regression on a random design of norm 1, with a random threshold and a random start."""
    import torch

    rng = np.random.default_rng(seed)
    design, direction = rng.standard_normal((d, d)), rng.standard_normal(d)
    matrix = torch.from_numpy(design / np.linalg.norm(design, 2))
    loss = _huber(L, R * 10 ** rng.uniform(-3, 0))
    return _descend(lambda x: loss(matrix @ x), R * direction / np.linalg.norm(direction), 1 / L, N)
