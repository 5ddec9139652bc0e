"""What a trainer on real data is handed before it runs."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from theorycheck.runs.data.dataset import Dataset
from theorycheck.runs.trainer import Trainer


@dataclass(frozen=True)
class Equipment:
    """The data's content, the hardware and the software identify a stored run. Where things lie does not."""

    data: Dataset
    hardware: str
    device: str = field(default="cpu", repr=False)
    checkpoints: Path | None = field(default=None, repr=False)
    software: tuple[tuple[str, str], ...] = ()
    """Versions that the trainer's imports do not tell, such as CUDA's. Of borrowed equipment, all of them."""
    borrowed: bool = False
    """It is what stored runs were made with. Those can be read, but nothing can be trained with it."""

    @property
    def on_gpu(self) -> bool:
        return self.device != "cpu"


@runtime_checkable
class Equippable(Protocol):
    """A trainer with a field `equipment`. A suite leaves it empty, so loading a suite reads no data."""

    @property
    def dataset(self) -> str:
        """As `theorycheck data fetch` spells it."""

    @property
    def equipment(self) -> Equipment | None: ...


def equipment_of(trainer: object) -> Equipment | None:
    return getattr(trainer, "equipment", None)


def equipped(trainer: Any, equipment: Equipment | None) -> Trainer:
    return replace(trainer, equipment=equipment)
