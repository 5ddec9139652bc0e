"""The value of a stored entry of a run: the measurements that one training took, and what data it was on."""

from dataclasses import fields
from typing import Annotated, Any

import numpy as np
from pydantic import (
    BaseModel,
    ConfigDict,
    NonNegativeInt,
    PlainSerializer,
    PlainValidator,
    create_model,
)

from theorycheck.runs.data.dataset import Dataset, Split
from theorycheck.runs.request import Measured
from theorycheck.runs.store.fingerprint import Printable
from theorycheck.runs.store.reads.seal import Seal

# By repr, since NaN is not equal to itself, and 0.0 must not come back as 0.
_DEFAULTS = {name: repr(value) for name, value in vars(Measured(0)).items() if name != "steps"}
_FIELDS: dict[str, Any] = {
    each.name: (each.type, None if each.name in _DEFAULTS else ...) for each in fields(Measured)
}
_SHAPE = create_model("Measured", __config__=ConfigDict(strict=True, extra="forbid"), **_FIELDS)


def _without_defaults(result: Measured) -> dict[str, Any]:
    return {
        name: value
        for name, value in vars(result).items()
        if (isinstance(value, list) and value) or repr(value) != _DEFAULTS.get(name)
    }


def _all_numbers(value: object) -> bool:
    return all(map(_all_numbers, value)) if isinstance(value, list) else isinstance(value, float | int)


def _as_measured(written: Any) -> Measured:
    """Checked but not converted, so that it is exactly what was measured."""
    if isinstance(written, Measured):
        return written
    _SHAPE.model_validate(written)
    if not _all_numbers(written.get("value", 0)):
        raise ValueError("a value is made of numbers")
    return Measured(**written)


class DataUsed(BaseModel):
    name: Printable
    sha256: Printable
    sizes: tuple[NonNegativeInt, NonNegativeInt]
    official_sizes: tuple[NonNegativeInt, NonNegativeInt]

    @classmethod
    def of(cls, data: Dataset) -> "DataUsed":
        sizes = len(data.train), len(data.test)
        return cls(name=data.name, sha256=data.sha256, sizes=sizes, official_sizes=data.official_sizes)

    def without_pixels(self) -> Dataset:
        nothing = np.empty((0, 0, 0, 0), np.uint8)
        blank = Split(nothing, np.empty(0, np.uint8))
        data = Dataset(self.name, blank, blank, self.official_sizes)
        # A broadcast array has a length and takes no memory.
        train, test = (Split(nothing, np.broadcast_to(np.uint8(0), count)) for count in self.sizes)
        vars(data).update(train=train, test=test, sha256=self.sha256)
        return data


class StoredBatch(BaseModel):
    measured: dict[str, Annotated[Measured, PlainValidator(_as_measured), PlainSerializer(_without_defaults)]]
    """By the measurement's key."""
    inputs: Seal | None = None
    """Without it, nothing says what the run read, so it is never used."""
    data: DataUsed | None = None
