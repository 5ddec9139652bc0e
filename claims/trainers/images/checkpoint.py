"""The state of an unfinished run on disk. Losing one costs time and never changes a result."""

import json
import logging
import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from theorycheck.files import writing_whole

Readings = dict[int, dict[str, float]]

_log = logging.getLogger("theorycheck")


@dataclass(frozen=True)
class Checkpoint:
    step: int
    arrays: list[NDArray[np.float32]]
    readings: Readings
    """What was measured at earlier steps, so that a resumed run need not go back to them."""

    def save(self, path: Path) -> None:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with writing_whole(path) as file:
                np.savez(file, *self.arrays, progress=json.dumps([self.step, self.readings]))
        except OSError as error:
            _log.warning("cannot write the checkpoint %s: %s", path, error.strerror)

    @classmethod
    def load(cls, path: Path) -> "Checkpoint | None":
        try:
            with path.open("rb") as file, np.load(file, allow_pickle=False) as saved:
                step, readings = json.loads(saved["progress"].item())
                arrays = [saved[f"arr_{index}"] for index in range(len(saved.files) - 1)]
            return cls(int(step), arrays, {int(time): dict(values) for time, values in readings.items()})
        except (FileNotFoundError, NotADirectoryError):
            return None
        except (OSError, EOFError, KeyError, ValueError, TypeError, AttributeError, zipfile.BadZipFile):
            _log.warning("the checkpoint %s is damaged, so its run starts again", path)
            return None
