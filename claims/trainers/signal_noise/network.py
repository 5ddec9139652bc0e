"""Section 2 word for word: the data, the network and Algorithm 1."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from theorycheck.errors import InputError
from theorycheck.runs.trainer import Array

from ..shared.law import StartLaw
from ..shared.logistic import loss
from ..shared.streams import RandomStream, signs


def present_device(name: str) -> torch.device:
    device = torch.device(name)
    if device.type == "cuda" and (device.index or 0) >= torch.cuda.device_count():
        raise InputError(f"device {name!r} was asked for, but PyTorch finds no such CUDA device")
    return device


@dataclass(frozen=True)
class VectorSample:
    y: Array  # (n,)
    xi: Array  # (n, d)
    x: Array  # (n, 2, d): y mu and xi, in random order


def draw_sample(rng: np.random.Generator, y: Array, mu: Array, sigma_p: float) -> VectorSample:
    """Definition 2.1, given the labels."""
    direction = mu / np.linalg.norm(mu)
    gaussian = rng.standard_normal((len(y), len(mu)))
    xi = sigma_p * (gaussian - np.outer(gaussian @ direction, direction))
    x = np.stack([np.outer(y, mu), xi], axis=1)
    swapped = rng.random(len(y)) < 0.5
    x[swapped] = x[swapped, ::-1]
    return VectorSample(y, xi, x)


def draw_vectors(law: StartLaw, seed: int) -> tuple[Array, VectorSample, Array]:
    """The signal (d,), the training set, and the first filters (2, m, d)."""
    rng = RandomStream.START.of(seed)
    direction = rng.standard_normal(law.d)
    mu = law.mu * (direction / np.linalg.norm(direction))
    sample = draw_sample(rng, signs(RandomStream.LABELS.of(seed), law.n), mu, law.sigma_p)
    return mu, sample, law.sigma_0 * rng.standard_normal((2, law.m, law.d))


def output(w: Tensor, x: Tensor, q: int) -> Tensor:
    """f(W, x) = F_{+1} - F_{-1} for filters (2, m, d) and inputs (n, 2, d)."""
    _, m, d = w.shape
    activations = torch.relu(w.reshape(-1, d) @ x.reshape(-1, d).T) ** q
    by_class = activations.reshape(2, m, len(x), 2).sum(dim=(1, 3)) / m
    return by_class[0] - by_class[1]


def step(w: Tensor, x: Tensor, labels: Tensor, eta: float, q: int) -> tuple[Tensor, Tensor]:
    """Line 4 of Algorithm 1 with `labels` = eps * y: the next filters, and the present outputs."""
    w = w.detach().requires_grad_()
    f = output(w, x, q)
    (gradient,) = torch.autograd.grad(loss(labels * f), w)
    return torch.add(w.detach(), gradient, alpha=-eta), f.detach()
