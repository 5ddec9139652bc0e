"""A VGG-16 run as stretches of time, which checkpoints as it goes and resumes where it stopped."""

import itertools
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from theorycheck.runs.machine.equipment import Equipment
from theorycheck.runs.trainer import Array, Diverged

from ..shared.stretches import require_observables
from .checkpoint import Checkpoint, Readings
from .descent import VggDescent, computing
from .setting import VggSetting

STRETCH = 50
SECONDS_BETWEEN_CHECKPOINTS = 60.0


class _VggRun:
    def __init__(self, equipment: Equipment, setting: VggSetting, seed: int, checkpoint: Path | None) -> None:
        self.equipment, self.setting, self.checkpoint = equipment, setting, checkpoint
        self.readings: Readings = {}
        self.saved_at = time.monotonic()
        with self._working():
            self.descent = VggDescent(equipment, setting, seed)
            if saved := checkpoint and Checkpoint.load(checkpoint):
                self.descent.restore(saved.step, saved.arrays)
                self.readings = saved.readings

    @contextmanager
    def _working(self) -> Iterator[None]:
        self.interrupted = True
        with computing(self.equipment, self.setting):
            yield
        self.interrupted = False

    def reach(self, step: int) -> bool:
        """Whether the state is finite there. A resumed run that is past `step` has been found so before."""
        with self._working():
            self.descent.advance(step)
            if not self.descent.finite():
                return False
            if self.checkpoint and time.monotonic() - self.saved_at >= SECONDS_BETWEEN_CHECKPOINTS:
                Checkpoint(self.descent.step, self.descent.arrays(), self.readings).save(self.checkpoint)
                self.saved_at = time.monotonic()
        return True

    def read(self, name: str, step: int) -> float:
        if step not in self.readings:
            with self._working():
                if step < self.descent.step:
                    self.descent.restart()
                self.descent.advance(step)
                self.readings[step] = self.descent.read()
        require_observables([name], self.readings[step])
        return self.readings[step][name]

    def close(self) -> None:
        if self.checkpoint and not self.interrupted:
            with suppress(OSError):
                self.checkpoint.unlink()


@dataclass(frozen=True)
class _VggStretch:
    """Its steps are taken on demand. Asking for a time before the last one asked for trains again from 0."""

    start: int
    stop: int
    run: _VggRun

    def series(self, name: str) -> Array:
        return np.array([self.run.read(name, t) for t in range(self.start, self.stop)])

    def at(self, name: str, t: int) -> Array:
        return np.array(self.run.read(name, t))


def stretches(
    equipment: Equipment, setting: VggSetting, seed: int, checkpoint: Path | None
) -> Iterator[_VggStretch]:
    """Divergence is raised at the start of the next stretch. Until then the observables are NaN."""
    run = _VggRun(equipment, setting, seed, checkpoint)
    try:
        for start in itertools.count(0, STRETCH):
            if not run.reach(start):
                raise Diverged(start)
            yield _VggStretch(start, start + STRETCH, run)
    finally:
        run.close()
