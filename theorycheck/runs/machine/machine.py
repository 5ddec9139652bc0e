"""Equipping trainers. Neither torch nor a data set is loaded until a run needs it."""

from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from theorycheck.runs.data.catalogue import source_named
from theorycheck.runs.data.dataset import MissingData
from theorycheck.runs.data.reading import read_dataset
from theorycheck.runs.machine.devices import Device, device_named
from theorycheck.runs.machine.equipment import Equipment, Equippable, equipment_of, equipped

if TYPE_CHECKING:
    from theorycheck.runs.store.entry import Origin

T = TypeVar("T")
Wanting = Generator[Any, Any, Any]
"""It yields requests, and is sent their results."""


class Lender(Protocol):
    """The store of runs, which is in a layer above."""

    @property
    def origins(self) -> list["Origin"]: ...

    def borrowable(self, trainer: Any) -> list[Equipment]:
        """What the stored runs of this unequipped trainer were made with, in a fixed order."""

    def same_runs(self, trainer: Any, other: Any) -> bool: ...

    def answers(self, asker: Wanting) -> bool:
        """Whether everything that it asks for is stored."""

    def warn(self, message: str) -> None: ...


@dataclass(frozen=True, eq=False)
class Machine:
    """`device` is "cpu", "cuda", "cuda:N", or "auto" for a GPU where there is one."""

    device: str = "auto"
    checkpoints: Path | None = None
    lender: Lender | None = None
    locate: Callable[[str], Device] = device_named
    """Finds the device, which on a cluster is a worker's."""
    consulted: set[str] = field(default_factory=set, repr=False)
    """The data sets that were asked for, present or not."""
    _lent: dict[str, Equipment] = field(default_factory=dict, repr=False)

    def equip(self, trainer: T, wanted: Callable[[T], Wanting] | None = None) -> T:
        """The trainer, ready to run here. Raises `MissingData` or `BadData`.

        `wanted` asks for a check's runs of an equipped trainer. If the store has every one of them from other
        equipment, the trainer borrows that. It is all or nothing, so that a check never mixes hardware.
        """
        if not isinstance(trainer, Equippable) or trainer.equipment is not None:
            return trainer
        self.consulted.add(trainer.dataset)
        try:
            own: T = equipped(trainer, self._own(trainer.dataset))
        except MissingData:
            if wanted and (found := self._stored(trainer, None, wanted)):
                return found
            raise
        return (wanted and self._stored(trainer, own, wanted)) or own

    def origins(self) -> list["Origin"]:
        """What the runs so far were made on and with."""
        return self.lender.origins if self.lender else []

    def _own(self, dataset: str) -> Equipment:
        if dataset not in self._lent:
            data, device = read_dataset(source_named(dataset)), self.locate(self.device)
            self._lent[dataset] = Equipment(
                data, device.hardware, device.name, self.checkpoints, device.software
            )
        return self._lent[dataset]

    def _allowed(self, other: Equipment, own: Equipment | None) -> bool:
        """A device that was asked for by name is what the runs are from, and a GPU here beats a CPU there.

        Runs from the hardware that is here were made with other libraries, and can be made again.
        """
        if own is not None and other.hardware == own.hardware:
            return False
        if self.device.startswith("cuda"):
            return own is not None and not own.on_gpu and not other.on_gpu
        if self.device == "cpu":
            return not other.on_gpu
        return other.on_gpu or own is None or not own.on_gpu

    def _candidates(self, lender: Lender, trainer: T, own: T | None) -> Iterator[T]:
        """Runs from a GPU come first, and then this machine's own before others'."""
        here = equipment_of(own)
        others = [each for each in lender.borrowable(trainer) if self._allowed(each, here)]
        found = [equipped(trainer, each) for each in others]
        found = [each for each in found if own is None or not lender.same_runs(each, own)]
        if found:
            yield from sorted([own, *found] if own else found, key=_without_gpu)

    def _stored(self, trainer: T, own: T | None, wanted: Callable[[T], Wanting]) -> T | None:
        if self.lender is None:
            return None
        here = equipment_of(own)
        for candidate in self._candidates(self.lender, trainer, own):
            there = equipment_of(candidate)
            assert there is not None
            if not self.lender.answers(wanted(candidate)):
                reason = "some that a check needs are missing"
            elif here and here.data.sha256 != there.data.sha256:
                reason = f"they are on other data than is here: {there.data.extent()}"
            else:
                return candidate
            if there.borrowed and there.on_gpu:
                self.lender.warn(f"the stored runs from {there.hardware} are not used, since {reason}")
        return None


def _without_gpu(trainer: object) -> bool:
    equipment = equipment_of(trainer)
    return not (equipment and equipment.on_gpu)
