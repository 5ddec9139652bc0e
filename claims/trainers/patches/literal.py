"""The networks, the loss and the step word for word, under PyTorch autograd. This is the reference."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from ..shared.logistic import loss
from .data import Examples
from .setting import PatchSetting


def inputs(examples: Examples) -> Tensor:
    """(n, 2, d)."""
    return torch.from_numpy(np.stack([examples.signals[examples.signal_of], examples.noise], axis=1))


def output(weights: Sequence[Tensor], x: Tensor) -> Tensor:
    """f = F_{+1} - F_{-1}, of Section 2 for one trained layer, and of Appendix G.1 for two."""
    hidden = torch.relu(x @ weights[0].T)
    top = hidden**2 if len(weights) == 1 else torch.relu(hidden @ weights[1])
    plus, minus = top.sum(dim=1).chunk(2, dim=1)
    return plus.mean(dim=1) - minus.mean(dim=1)


def _gradient(weights: Sequence[Tensor], x: Tensor, labels: Tensor, smoothing: float) -> Sequence[Tensor]:
    weights = [layer.detach().requires_grad_() for layer in weights]
    margins = labels * output(weights, x)
    total = loss(margins)
    if smoothing:
        total = (1 - smoothing / 2) * total + smoothing / 2 * loss(-margins)
    return torch.autograd.grad(total, weights)


def step(weights: Sequence[Tensor], x: Tensor, labels: Tensor, setting: PatchSetting) -> list[Tensor]:
    """The next weights, for `labels` = eps * y."""
    gradient = _gradient(weights, x, labels, setting.labels.smoothing)
    if setting.radius and (norm := sum(float(each.square().sum()) for each in gradient) ** 0.5):
        uphill = [w.add(g, alpha=setting.radius / norm) for w, g in zip(weights, gradient, strict=True)]
        gradient = _gradient(uphill, x, labels, setting.labels.smoothing)
    return [w.add(g, alpha=-setting.eta) for w, g in zip(weights, gradient, strict=True)]
