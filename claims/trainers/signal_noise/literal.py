"""The reference trainer: the network as the paper writes it, differentiated by PyTorch."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from theorycheck.errors import InputError
from theorycheck.runs.trainer import Stretch, Values

from .setting import PARAMETERS, TEST_BATCH, read_setting


@dataclass(frozen=True)
class LiteralTrainer:
    """Algorithm 1 on real d-vectors, in float64. `device` is "cpu", "cuda" or "cuda:N"."""

    device: str = "cpu"

    self_contained = True

    @property
    def parameters(self) -> tuple[str, ...]:
        return PARAMETERS

    def validate(self, values: Values) -> None:
        """Whether a CUDA device is present is known only when a run starts, since that needs torch."""
        read_setting(values)
        if not re.fullmatch(r"cpu|cuda(:(0|[1-9][0-9]?))?", self.device):
            raise InputError(f"unknown device {self.device!r}; choose from cpu, cuda, cuda:N")

    def memory(self, values: Values) -> int:
        """For a run that reads every series."""
        setting = read_setting(values)
        n, filters, d = setting.n, 2 * setting.m, setting.d
        stretch = 4 * (setting.longest_literal_stretch + 2) * filters * (d + n)
        data = 8 * n * d + 4 * n * n + 30 * filters * n
        test = 6 * TEST_BATCH * (d + filters)
        return 8 * (stretch + data + test)

    def step_cost(self, values: Values) -> float:
        """Two products of 2m filters with 2n patches: forward and backward."""
        setting = read_setting(values)
        return 16.0 * setting.m * setting.n * setting.d

    def run(self, values: Values, seed: int, series: frozenset[str]) -> Iterator[Stretch]:
        self.validate(values)
        from .literal_run import stretches
        from .network import present_device

        return stretches(read_setting(values), seed, series, present_device(self.device))
