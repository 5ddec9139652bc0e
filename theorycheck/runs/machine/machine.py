"""Equipping trainers. Neither torch nor a data set is loaded until a run needs it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from theorycheck.runs.data.catalogue import source_named
from theorycheck.runs.data.dataset import MissingData
from theorycheck.runs.data.reading import read_dataset
from theorycheck.runs.machine.devices import Device, device_named
from theorycheck.runs.machine.equipment import Equipment, Equippable, equipped
from theorycheck.runs.request import Wanting
from theorycheck.runs.trainer import Trainer

if TYPE_CHECKING:
    from theorycheck.runs.store.entry import Origin
    from theorycheck.runs.store.stored import StoredRuns

_Wanted = Callable[[Trainer], Wanting]


@dataclass(frozen=True, eq=False)
class Machine:
    """`device` is "cpu", "cuda", "cuda:N", or "auto" for a GPU where there is one."""

    device: str = "auto"
    checkpoints: Path | None = None
    lender: "StoredRuns | None" = None
    locate: Callable[[str], Device] = device_named
    """Finds the device, which on a cluster is a worker's."""
    consulted: set[str] = field(default_factory=set, repr=False)
    """The data sets that were asked for, present or not."""
    _lent: dict[str, Equipment] = field(default_factory=dict, repr=False)

    def equip(self, trainer: Trainer, wanted: _Wanted | None = None) -> Trainer:
        """The trainer, ready to run here. Raises `MissingData` or `BadData`.

        `wanted` asks for a check's runs of an equipped trainer. If the store has every one of them from other
        equipment, the trainer borrows that. It is all or nothing, so that a check never mixes hardware.
        """
        if not isinstance(trainer, Equippable) or trainer.equipment is not None:
            return trainer
        self.consulted.add(trainer.dataset)
        try:
            own = self._own(trainer.dataset)
        except MissingData:
            if found := self._stored(trainer, None, wanted):
                return equipped(trainer, found)
            raise
        return equipped(trainer, self._stored(trainer, own, wanted) or own)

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

    def _stored(self, trainer: Trainer, own: Equipment | None, wanted: _Wanted | None) -> Equipment | None:
        """Runs from a GPU come first, and then this machine's own before others'."""
        if self.lender is None or wanted is None:
            return None
        others = [each for each in self.lender.borrowable(trainer) if self._allowed(each, own)]
        for each in sorted([own, *others] if own and others else others, key=lambda each: not each.on_gpu):
            if not self.lender.answers(wanted(equipped(trainer, each))):
                reason = "some that a check needs are missing"
            elif own and own.data.sha256 != each.data.sha256:
                reason = f"they are on other data than is here: {each.data.extent()}"
            else:
                return each
            if each.borrowed and each.on_gpu:
                self.lender.store.warn(f"the stored runs from {each.hardware} are not used, since {reason}")
        return None
