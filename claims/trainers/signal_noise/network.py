"""Section 2 word for word: the data, the network, the loss and Algorithm 1."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from theorycheck.errors import InputError
from theorycheck.runs.trainer import Array
from theorycheck_claims.trainers.signal_noise.setting import Setting, Stream, signs


def present_device(name: str) -> torch.device:
    device = torch.device(name)
    if device.type == "cuda" and (device.index or 0) >= torch.cuda.device_count():
        raise InputError(f"device {name!r} was asked for, but PyTorch finds no such CUDA device")
    return device


@dataclass(frozen=True)
class Sample:
    y: Array  # (n,)
    xi: Array  # (n, d)
    x: Array  # (n, 2, d): y mu and xi, in random order


def draw_sample(rng: np.random.Generator, y: Array, mu: Array, sigma_p: float) -> Sample:
    """Definition 2.1, given the labels."""
    direction = mu / np.linalg.norm(mu)
    gaussian = rng.standard_normal((len(y), len(mu)))
    xi = sigma_p * (gaussian - np.outer(gaussian @ direction, direction))
    x = np.stack([np.outer(y, mu), xi], axis=1)
    swapped = rng.random(len(y)) < 0.5
    x[swapped] = x[swapped, ::-1]
    return Sample(y, xi, x)


def draw_vectors(setting: Setting, seed: int) -> tuple[Array, Sample, Array]:
    """The signal (d,), the training set, and the first filters (2, m, d)."""
    rng = Stream.START.of(seed)
    direction = rng.standard_normal(setting.d)
    mu = setting.mu * (direction / np.linalg.norm(direction))
    sample = draw_sample(rng, signs(Stream.LABELS.of(seed), setting.n), mu, setting.sigma_p)
    return mu, sample, setting.sigma_0 * rng.standard_normal((2, setting.m, setting.d))


def output(w: Tensor, x: Tensor, q: int) -> Tensor:
    """f(W, x) = F_{+1} - F_{-1} for filters (2, m, d) and inputs (n, 2, d)."""
    _, m, d = w.shape
    activations = torch.relu(w.reshape(-1, d) @ x.reshape(-1, d).T) ** q
    by_class = activations.reshape(2, m, len(x), 2).sum(dim=(1, 3)) / m
    return by_class[0] - by_class[1]


def loss(margins: Tensor) -> Tensor:
    """The mean of log(1 + exp(-z)). `softplus` will not do: it turns linear at 20, an error of 2e-9."""
    return -torch.nn.functional.logsigmoid(margins).mean()


def step(w: Tensor, x: Tensor, labels: Tensor, eta: float, q: int) -> tuple[Tensor, Tensor]:
    """Line 4 of Algorithm 1 with `labels` = eps * y: the next filters, and the present outputs."""
    w = w.detach().requires_grad_()
    f = output(w, x, q)
    (gradient,) = torch.autograd.grad(loss(labels * f), w)
    return torch.add(w.detach(), gradient, alpha=-eta), f.detach()
