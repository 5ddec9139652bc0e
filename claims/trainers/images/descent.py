"""Full-batch gradient descent on one device, where the images and the weights stay throughout."""

import importlib.util
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from theorycheck.runs.machine.equipment import Equipment

from . import network
from .inputs import draw_inputs, flipped
from .setting import VggSetting

TEST_BATCH = 500


@cache
def _loss_on(device: torch.device) -> Callable[..., Tensor]:
    """Compiling fuses batch norm, ReLU and pooling, whose memory traffic is most of an eager step."""
    compilable = device.type == "cuda" and torch.cuda.get_device_capability(device) >= (8, 0)
    if not (compilable and importlib.util.find_spec("triton")):
        return network.training_loss
    from torch._inductor import list_options

    # A kernel that is picked by timing may add in another order in the next process.
    options: dict[str, Any] = {"deterministic": True} if "deterministic" in list_options() else {}
    return torch.compile(network.training_loss, dynamic=False, options=options)


@cache
def _capturing_stream(device: torch.device) -> torch.cuda.Stream:
    return torch.cuda.Stream(device)


@contextmanager
def computing(equipment: Equipment, setting: VggSetting) -> Iterator[None]:
    """Repeatable arithmetic, and a plain error if the memory runs out."""
    cudnn = torch.backends.cudnn
    threads, flags = torch.get_num_threads(), (cudnn.benchmark, cudnn.deterministic)
    torch.set_num_threads(1)
    cudnn.benchmark, cudnn.deterministic = False, True
    try:
        yield
    except RuntimeError as error:
        if not isinstance(error, torch.cuda.OutOfMemoryError) and "allocate memory" not in str(error):
            raise
        raise MemoryError(
            f"{equipment.hardware} ran out of memory for a full batch of {setting.n:,} images at width "
            f"{setting.width}; free some, or choose another --device"
        ) from None
    finally:
        torch.set_num_threads(threads)
        cudnn.benchmark, cudnn.deterministic = flags


class VggDescent:
    """The state after `step` updates."""

    def __init__(self, equipment: Equipment, setting: VggSetting, seed: int) -> None:
        self.setting, self.seed, self.device = setting, seed, torch.device(equipment.device)
        self.inputs = draw_inputs(equipment.data, setting, seed)
        precision = torch.bfloat16 if equipment.on_gpu else torch.float32
        self.train, self.test, self.clean_test = (
            self._tensor(images).to(precision)
            for images in (self.inputs.train, self.inputs.test, self.inputs.clean_test)
        )
        self.labels = self._tensor(self.inputs.train_labels)
        self.restart()

    def _tensor(self, array: NDArray[Any]) -> Tensor:
        layout = torch.channels_last if array.ndim == 4 else torch.contiguous_format
        return torch.from_numpy(array).to(self.device, memory_format=layout, copy=True)

    def restart(self) -> None:
        weights, statistics = network.draw_start(self.setting.width, self.seed)
        self.weights = [self._tensor(array).requires_grad_() for array in weights]
        self.statistics = [self._tensor(array) for array in statistics]
        self.graph: torch.cuda.CUDAGraph | None = None
        self.step = 0

    def arrays(self) -> list[NDArray[np.float32]]:
        return [tensor.detach().cpu().numpy().copy() for tensor in (*self.weights, *self.statistics)]

    @torch.no_grad()
    def restore(self, step: int, arrays: list[NDArray[np.float32]]) -> None:
        for tensor, array in zip((*self.weights, *self.statistics), arrays, strict=True):
            tensor.copy_(torch.from_numpy(array))
        self.step = step

    def advance(self, until: int) -> None:
        if until <= self.step:
            return
        # One transfer for all the steps: one for each would make the processor wait for the GPU.
        drawn = [
            flipped(self.inputs.train_labels, self.setting.p, self.seed, t) for t in range(self.step, until)
        ]
        for labels in self._tensor(np.stack(drawn)):
            self.update(labels)
            self.step += 1

    def _gradients(self) -> tuple[Tensor, ...]:
        loss = _loss_on(self.device)(self.weights, self.statistics, self.train, self.labels)
        return torch.autograd.grad(loss, self.weights)

    def _descend(self) -> None:
        gradients = self._gradients()
        with torch.no_grad():
            torch._foreach_add_(self.weights, gradients, alpha=-self.setting.eta)

    def _captured(self) -> torch.cuda.CUDAGraph:
        """Launching a step's kernels one by one takes longer than running them."""
        before, graph = [each.clone() for each in self.statistics], torch.cuda.CUDAGraph()
        with torch.cuda.device(self.device):
            # Compiling cannot be captured, so it happens here. Its move of the statistics is undone.
            self._gradients()
            torch._foreach_copy_(self.statistics, before)
            with torch.cuda.graph(graph, stream=_capturing_stream(self.device)):
                self._descend()
        return graph

    def update(self, labels: Tensor) -> None:
        self.labels.copy_(labels)
        if self.device.type != "cuda":
            return self._descend()
        self.graph = self.graph or self._captured()
        return self.graph.replay()

    def finite(self) -> bool:
        return bool(torch.stack([each.isfinite().all() for each in (*self.weights, *self.statistics)]).all())

    @torch.no_grad()
    def _scores(self, images: Tensor, labels: NDArray[np.int64]) -> tuple[float, float]:
        """The loss and the accuracy. An output that is not finite predicts no class, so it gives neither."""
        batches = images.split(TEST_BATCH)
        outputs = torch.cat(
            [network.logits(self.weights, self.statistics, x, training=False) for x in batches]
        )
        if not outputs.isfinite().all():
            return np.nan, np.nan
        truth = self._tensor(labels)
        return float(functional.cross_entropy(outputs, truth)), int((outputs.argmax(1) == truth).sum()) / len(
            truth
        )

    def read(self) -> dict[str, float]:
        """Every observable, with batch norm's running statistics and the true labels."""
        train_loss, train_accuracy = self._scores(self.train, self.inputs.train_labels)
        _, noised = self._scores(self.test, self.inputs.test_labels)
        clean = self._scores(self.clean_test, self.inputs.test_labels)[1] if self.setting.noise else noised
        return {
            "train_loss": train_loss,
            "train_accuracy": train_accuracy,
            "test_accuracy": noised,
            "clean_test_accuracy": clean,
        }
