"""A way in which a suite's trainers could be wrong."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from theorycheck.errors import InputError
from theorycheck.runs.trainer import Trainer, traits_of


@dataclass(frozen=True, eq=False)
class Fault:
    """A mistake that a trainer could have, which `about` describes.

    `theorycheck selftest` swaps each key of `trainers` for its value, and judges `checks` again. `checks` has
    ids or globs, of claims or of checks. The fault is caught if one that passed now fails.
    """

    about: str
    _: KW_ONLY
    trainers: Mapping[Any, Any]
    checks: Sequence[str]

    def __post_init__(self) -> None:
        if isinstance(self.checks, str) or not self.checks:
            raise InputError(f"the fault {self.about!r} needs a list of the checks that should notice it")
        if not self.trainers or any(sound == faulty for sound, faulty in self.trainers.items()):
            raise InputError(f"the fault {self.about!r} must swap a trainer for a different one")

    def instead_of(self, trainer: Trainer) -> Any:
        """None if it is not one that this fault is in. A function is listed as itself."""
        return self.trainers.get(traits_of(trainer).given)
